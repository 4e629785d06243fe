package mpi

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/ompi-go/ompi-go/mpierr"
)

// Collector returns the rank's metrics, for the application's own Prometheus
// registry. Those of several sessions can join one registry if their ranks
// differ. After Finalize it gives the last values.
//
// Collecting takes the session's lock, so an operator's function must not do it.
// Registering the collector of a nil s fails.
func (s *Session) Collector() prometheus.Collector {
	if s == nil {
		return invalidCollector{mpierr.In("Collector", errNilSession)}
	}
	return s.job.Metrics.Collector()
}

type invalidCollector struct{ err error }

func (c invalidCollector) Describe(descs chan<- *prometheus.Desc) {
	descs <- prometheus.NewInvalidDesc(c.err)
}

func (invalidCollector) Collect(chan<- prometheus.Metric) {}
