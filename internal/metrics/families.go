package metrics

import (
	"cmp"
	"slices"
	"strconv"

	dto "github.com/prometheus/client_model/go"
)

// sample is one value of a metric, with its labels in the catalog's order.
type sample struct {
	Name   string
	Labels []string `json:",omitempty"`
	Value  float64
}

// families sorts the samples of the ranks from first on into Prometheus's model.
// It leaves out those that the catalog does not describe, as from a rank with a
// newer library than its launcher, and repeats: either would make Prometheus reject the whole page.
func families(first int, ranks ...[]sample) (all []*dto.MetricFamily) {
	for _, f := range Catalog() {
		var series []*dto.Metric
		for i, samples := range ranks {
			for _, s := range samples {
				if s.Name == f.Name && len(s.Labels) == len(f.Labels) {
					series = append(series, f.series(first+i, s))
				}
			}
		}
		slices.SortStableFunc(series, compareSeries)
		series = slices.CompactFunc(series, func(a, b *dto.Metric) bool { return compareSeries(a, b) == 0 })
		if len(series) > 0 {
			all = append(all, &dto.MetricFamily{Name: new(f.Name), Help: new(f.Help), Type: new(f.kind), Metric: series})
		}
	}
	slices.SortFunc(all, func(a, b *dto.MetricFamily) int { return cmp.Compare(a.GetName(), b.GetName()) })
	return all
}

func (f Family) series(rank int, s sample) *dto.Metric {
	m := &dto.Metric{Label: []*dto.LabelPair{{Name: new(RankLabel), Value: new(strconv.Itoa(rank))}}}
	for i, name := range f.Labels {
		m.Label = append(m.Label, &dto.LabelPair{Name: new(name), Value: new(s.Labels[i])})
	}
	slices.SortFunc(m.Label, func(a, b *dto.LabelPair) int { return cmp.Compare(a.GetName(), b.GetName()) })
	if f.kind == dto.MetricType_COUNTER {
		m.Counter = &dto.Counter{Value: new(s.Value)}
	} else {
		m.Gauge = &dto.Gauge{Value: new(s.Value)}
	}
	return m
}

func compareSeries(a, b *dto.Metric) int {
	return slices.CompareFunc(a.GetLabel(), b.GetLabel(), func(x, y *dto.LabelPair) int { return cmp.Compare(x.GetValue(), y.GetValue()) })
}
