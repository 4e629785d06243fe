// Package mpiprom adds a rank's metrics to an application's Prometheus registry.
//
// It is apart from package mpi because Prometheus's client imports expvar, which
// publishes the command line at /debug/vars on [net/http.DefaultServeMux].
package mpiprom

import (
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"

	"github.com/ompi-go/ompi-go/internal/metrics"
	"github.com/ompi-go/ompi-go/mpi"
)

// Collector returns a collector of [mpi.Session.Metrics]. Those of several
// sessions can join one registry if their ranks differ. Registering the collector
// of a nil s fails.
func Collector(s *mpi.Session) prometheus.Collector {
	c := &collector{session: s, descs: map[string]*prometheus.Desc{}}
	if s == nil {
		_, err := s.Metrics()
		c.descs[""] = prometheus.NewInvalidDesc(err)
		return c
	}
	own := prometheus.Labels{metrics.RankLabel: strconv.Itoa(s.World().Rank())}
	for _, f := range metrics.Catalog() {
		c.descs[f.Name] = prometheus.NewDesc(f.Name, f.Help, f.Labels, own)
	}
	return c
}

type collector struct {
	session *mpi.Session
	descs   map[string]*prometheus.Desc // by name
}

func (c *collector) Describe(descs chan<- *prometheus.Desc) {
	for _, desc := range c.descs {
		descs <- desc
	}
}

func (c *collector) Collect(all chan<- prometheus.Metric) {
	families, _ := c.session.Metrics() // Describe has reported a nil session
	for _, family := range families {
		for _, m := range family.GetMetric() {
			all <- series{c.descs[family.GetName()], m}
		}
	}
}

// series is a prometheus.Metric.
type series struct {
	desc  *prometheus.Desc
	value *dto.Metric
}

func (s series) Desc() *prometheus.Desc { return s.desc }

func (s series) Write(out *dto.Metric) error {
	out.Label, out.Counter, out.Gauge = s.value.GetLabel(), s.value.GetCounter(), s.value.GetGauge()
	return nil
}
