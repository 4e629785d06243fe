package mpi

import (
	"slices"
	"strings"

	dto "github.com/prometheus/client_model/go"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/metrics"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/params/mca"
)

// The variables of the tool interface, MPI_T.

// ControlVar is an MCA parameter, with its value and where that comes from.
// To set one, give [WithParam] to Init; after that none changes.
type ControlVar = mca.Parameter

// ControlVars returns every parameter as Init would find it with these options. It
// starts nothing, and involves no other rank. If only values are bad, it returns the
// parameters together with the error that Init would give; those have their defaults.
func ControlVars(opts ...Option) ([]ControlVar, error) {
	config, err := core.Preview(gather(opts))
	if err != nil {
		err = mpierr.In("ControlVars", mpierr.New(ErrArg, "%w", err))
	}
	if config == nil {
		return nil, err
	}
	return config.Params.Parameters(), err
}

// ControlVars returns the parameters that s runs with, or none if s is nil.
func (s *Session) ControlVars() []ControlVar {
	if s == nil {
		return nil
	}
	return s.instance.Params.Parameters()
}

// PerfClass says how a performance variable behaves.
type PerfClass int

// The classes. All but PerfLevel only grow, from 0 at Init.
const (
	PerfCounter   PerfClass = iota + 1 // a number of events
	PerfAggregate                      // a sum of bytes
	PerfTimer                          // a sum of seconds
	PerfLevel                          // how many there are now
)

// PerfVar describes a metric.
type PerfVar struct {
	Name, Help string
	Class      PerfClass
	Labels     []string // by which it is broken down
}

// PerfVars describes every metric. It needs no session.
func PerfVars() (all []PerfVar) {
	for _, f := range metrics.Catalog() {
		v := PerfVar{Name: f.Name, Help: f.Help, Class: PerfCounter, Labels: f.Labels}
		switch { // by Prometheus's rules for names
		case !strings.HasSuffix(f.Name, "_total"):
			v.Class = PerfLevel
		case strings.HasSuffix(f.Name, "_seconds_total"):
			v.Class = PerfTimer
		case strings.HasSuffix(f.Name, "_bytes_total"):
			v.Class = PerfAggregate
		}
		all = append(all, v)
	}
	return all
}

// ReadPerfVar returns the sum of those series of a metric that have the given labels;
// with none, of all. To measure a part of the program, subtract two readings. Like
// Metrics it works after Finalize, and must not be called by an operator.
func (s *Session) ReadPerfVar(name string, labels map[string]string) (float64, error) {
	const call = "ReadPerfVar"
	if s == nil {
		return 0, mpierr.In(call, errNilSession)
	}
	all := PerfVars()
	i := slices.IndexFunc(all, func(v PerfVar) bool { return v.Name == name })
	if i < 0 {
		return 0, s.report(call, mpierr.New(ErrArg, "there is no metric %q; PerfVars lists them", name))
	}
	for label := range labels {
		if !slices.Contains(all[i].Labels, label) {
			return 0, s.report(call, mpierr.New(ErrArg, "%s has no label %q, only %q", name, label, all[i].Labels))
		}
	}
	if name == metrics.RankUp { // a rank that can ask is up
		return 1, nil
	}
	sum := 0.0
	for _, family := range s.instance.Metrics.Families() {
		for _, series := range family.GetMetric() {
			if family.GetName() == name && hasLabels(series, labels) {
				sum += series.GetCounter().GetValue() + series.GetGauge().GetValue()
			}
		}
	}
	return sum, nil
}

func hasLabels(series *dto.Metric, labels map[string]string) bool {
	return !slices.ContainsFunc(series.GetLabel(), func(l *dto.LabelPair) bool {
		want, asked := labels[l.GetName()]
		return asked && want != l.GetValue()
	})
}
