package mpi

import (
	dto "github.com/prometheus/client_model/go"

	"github.com/ompi-go/ompi-go/mpierr"
)

// Metrics returns the rank's metrics as of one moment, in Prometheus's model.
// After Finalize it gives the last values. Package mpiprom makes a collector of it.
//
// It takes the session's lock, so an operator's function must not call it.
func (s *Session) Metrics() ([]*dto.MetricFamily, error) {
	if s == nil {
		return nil, mpierr.In("Metrics", errNilSession)
	}
	return s.instance.Metrics.Families(), nil
}
