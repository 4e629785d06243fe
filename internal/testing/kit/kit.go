// Package kit runs the checks of pmltest and osctest, each as a job inside this
// process, and watches that none hangs.
package kit

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/ompi-go/ompi-go/components"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/params"
)

// Ranks is the size of every job.
const Ranks = 3

// First is a priority above that of any component.
const First = 1 << 30

// Kit is what all the jobs for one component share.
type Kit struct {
	title    string
	options  []mpi.Option
	names    []string // of the parameters that are set
	patience time.Duration
	findings []error
}

// New returns the kit for a component of the named framework.
func New(of string, factory framework.Factory, settings []params.Setting) (*Kit, error) {
	if factory.Framework() != of {
		return nil, fmt.Errorf("%stest: the factory was not made by %[1]s.Framework.Factory", of)
	}
	k := &Kit{title: of + " " + factory.Info().Name, patience: 20 * time.Second}
	if !slices.ContainsFunc(components.Builtin(), func(f framework.Factory) bool {
		return f.Framework() == of && reflect.DeepEqual(f.Info(), factory.Info())
	}) {
		k.options = append(k.options, mpi.WithComponents(factory))
	}
	for _, s := range settings {
		if s.Name != of+"test_patience" {
			k.options, k.names = append(k.options, mpi.WithParam(s.Name, s.Value)), append(k.names, s.Name)
		} else if k.patience, _ = time.ParseDuration(s.Value); k.patience < time.Millisecond {
			return nil, fmt.Errorf("%s must be a time of at least 1ms, such as 5s, not %q", s.Name, s.Value)
		}
	}
	return k, nil
}

// Check is one job.
type Check struct {
	Name  string
	Nodes int
	// Rank is called for each rank before it starts, and returns its options and what it does.
	Rank func(r *Rank) (options []mpi.Option, body func())
}

// Run makes a check, and keeps what it finds. After one has stalled it does
// nothing, since the others would only wait as long for the same reason.
func (k *Kit) Run(c Check) {
	if errors.Is(k.Err(), errStalled) {
		return
	}
	err := newJob(k).run(c)
	if err == nil || slices.ContainsFunc(k.findings, func(known error) bool { return strings.HasSuffix(known.Error(), err.Error()) }) {
		return
	}
	k.findings = append(k.findings, fmt.Errorf("%s: %s, on %d node(s): %w", k.title, c.Name, c.Nodes, err))
}

// Err returns the findings.
func (k *Kit) Err() error { return errors.Join(k.findings...) }
