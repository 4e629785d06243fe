package metrics

import (
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
)

// sample is one value of a metric, with its labels in the catalog's order.
type sample struct {
	Name   string
	Labels []string `json:",omitempty"`
	Value  float64
}

// collector turns one rank's samples into metrics. The rank is a constant label,
// so that the collectors of several ranks can join one registry.
type collector struct {
	read     func() []sample
	families map[string]described
}

type described struct {
	desc *prometheus.Desc
	kind prometheus.ValueType
}

func newCollector(rank int, read func() []sample) *collector {
	c := &collector{read: read, families: map[string]described{}}
	own := prometheus.Labels{"rank": strconv.Itoa(rank)}
	for _, f := range catalog() {
		c.families[f.name] = described{prometheus.NewDesc(f.name, f.help, f.labels, own), f.kind}
	}
	return c
}

func (c *collector) Describe(descs chan<- *prometheus.Desc) {
	for _, f := range c.families {
		descs <- f.desc
	}
}

func (c *collector) Collect(metrics chan<- prometheus.Metric) {
	for _, s := range c.read() {
		f, known := c.families[s.Name]
		if !known {
			continue // the rank has a newer library than its launcher
		}
		metric, err := prometheus.NewConstMetric(f.desc, f.kind, s.Value, s.Labels...)
		if err != nil {
			metric = prometheus.NewInvalidMetric(f.desc, err)
		}
		metrics <- metric
	}
}
