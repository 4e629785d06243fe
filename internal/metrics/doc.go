// Package metrics shows a job's counters to Prometheus.
//
// The layers count in plain fields under the instance's lock, and know nothing of
// this package. Only when somebody asks does a rank read them into samples. Those
// go to the application's registry, to the rank's own endpoint, to a file, or over
// the control channel to mpirun-go, which serves all ranks at once.
//
// Every program links this package, so it must not import Prometheus's client,
// which would publish the command line on http.DefaultServeMux.
package metrics
