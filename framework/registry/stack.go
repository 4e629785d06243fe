// Package registry is the host's side of package framework: it makes a
// framework's components, applies the list and the priorities, and takes them
// through their life cycle.
package registry

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/params"
	"github.com/ompi-go/ompi-go/params/mca"
)

// Status is what has become of a component in one instance.
type Status struct {
	Framework      string
	framework.Info        // with the priority that is in force
	Excluded       bool   // by the framework's list
	Open           bool   // it can run here
	Taken          bool   // it has been chosen, for the job or for some peer, communicator or window
	Reason         string // why it is not open
	Note           string // what a Describer says of itself
}

// Entry is a component with its status.
type Entry[C framework.Component] struct {
	Status
	Component C
	Log       *slog.Logger
}

// Stack holds one instance's components of one framework, best first.
type Stack[C framework.Component] struct {
	name      string
	entries   []*Entry[C]
	open      []*Entry[C]
	selection mca.Selection
	log       *slog.Logger
}

// ValidName reports whether name is lower-case letters, digits and underscores, and starts with a letter.
func ValidName(name string) bool {
	return name != "" && name[0] >= 'a' && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
}

// Register makes those of the factories' components that belong to f, and
// declares their parameters and f's own in set. Logs go to the writer.
func Register[C framework.Component](f framework.Framework[C], factories []framework.Factory, set *mca.Set, logs io.Writer) (*Stack[C], error) {
	factories = slices.DeleteFunc(slices.Clone(factories), func(c framework.Factory) bool { return c.Framework() != f.Name })
	known, err := knownNames(factories)
	if err != nil {
		return nil, err
	}
	verbosity := set.Scope(f.Name, "base").Verbosity("verbose",
		"How much the "+f.Name+" framework logs: from 1, which components are taken and why others are not", mca.Level(8))
	s := &Stack[C]{name: f.Name, log: newLogger(logs, verbosity).With("framework", f.Name)}
	s.selection = set.Scope(f.Name, "").Components("", known,
		f.Help+": a,b for only these components, ^a,b for all but these, empty for all", mca.Level(2))

	if namesOnlyWrappers(s.selection, factories) {
		s.selection = mca.Selection{}
	}

	for _, factory := range factories {
		info := factory.Info()
		scope := set.Scope(f.Name, info.Name, info.Aliases...)
		info.Priority = scope.Int("priority", info.Priority,
			"Priority of this component: the highest is asked first, and a negative one turns it off",
			mca.Level(6), mca.Synonyms(f.PrioritySynonyms...))
		component, ok := factory.New((*params.Scope)(scope)).(C)
		if !ok {
			return nil, fmt.Errorf("the factory of %s %s made no %s component", f.Name, info.Name, f.Name)
		}
		s.entries = append(s.entries, s.newEntry(info, component))
	}
	slices.SortFunc(s.entries, func(a, b *Entry[C]) int {
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.Name, b.Name))
	})
	return s, nil
}

func namesOnlyWrappers(list mca.Selection, factories []framework.Factory) (only bool) {
	for _, f := range factories {
		if list.Names(f.Info().Name) {
			if only = f.Info().Wraps; !only {
				break
			}
		}
	}
	return only
}

func knownNames(factories []framework.Factory) ([]mca.KnownComponent, error) {
	var known []mca.KnownComponent
	taken := map[string]bool{"base": true}
	for _, f := range factories {
		for _, name := range append([]string{f.Info().Name}, f.Info().Aliases...) {
			if !ValidName(name) {
				return nil, fmt.Errorf("%q cannot name a %s component: use lower-case letters, digits and underscores", name, f.Framework())
			}
			if taken[name] {
				return nil, fmt.Errorf("the name %q is taken in the %s framework: give the component another", name, f.Framework())
			}
			taken[name] = true
		}
		known = append(known, mca.KnownComponent{Name: f.Info().Name, Aliases: f.Info().Aliases})
	}
	return known, nil
}

func (s *Stack[C]) newEntry(info framework.Info, component C) *Entry[C] {
	e := &Entry[C]{Status: Status{Framework: s.name, Info: info}, Component: component, Log: s.log.With("component", info.Name)}
	switch {
	case info.Always:
	case !s.selection.Allows(info.Name):
		e.Excluded = true
		e.Reason = fmt.Sprintf("excluded by %s = %s", s.name, s.selection)
	case info.Priority < 0:
		e.Excluded = true
		e.Reason = fmt.Sprintf("turned off by %s_%s_priority = %d", s.name, info.Name, info.Priority)
	}
	return e
}

// Open calls open for each component that is not excluded, with that
// component's own copy of host. It keeps each Refusal and goes on; any other
// error ends it.
func (s *Stack[C]) Open(host framework.Host, open func(*Entry[C], *framework.Host) error) error {
	s.log = s.log.With("rank", host.Rank)
	for _, e := range s.entries {
		e.Log = e.Log.With("rank", host.Rank)
		if e.Excluded {
			e.Log.Info("not taken", "reason", e.Reason)
			continue
		}
		own := host
		own.Log, own.Named = e.Log, s.selection.Names(e.Name)
		if err := open(e, &own); err != nil {
			e.Reason = err.Error()
			if _, declined := errors.AsType[*framework.Refusal](err); !declined {
				return fmt.Errorf("%s %s: %w", s.name, e.Name, err)
			}
			e.Log.Info("not taken", "reason", e.Reason)
			continue
		}
		e.Open = true
		s.open = append(s.open, e)
		if d, ok := framework.Component(e.Component).(framework.Describer); ok {
			e.Note = d.Describe()
			e.Log.Info(e.Note)
		}
		e.Log.Info("usable", "priority", e.Priority)
	}
	return nil
}

// Start starts the open components that are Starters. They may wait for each
// other across ranks, so they go by name: priorities can differ between ranks.
func (s *Stack[C]) Start() error {
	byName := slices.SortedFunc(slices.Values(s.open), func(a, b *Entry[C]) int { return cmp.Compare(a.Name, b.Name) })
	for _, e := range byName {
		if starter, ok := framework.Component(e.Component).(framework.Starter); ok {
			if err := starter.Start(); err != nil {
				return fmt.Errorf("%s %s: %w", s.name, e.Name, err)
			}
		}
	}
	return nil
}

// Grow tells the open components that are Growers of the process table's new length.
func (s *Stack[C]) Grow(procs int) {
	for _, e := range s.open {
		if grower, ok := framework.Component(e.Component).(framework.Grower); ok {
			grower.Grow(procs)
		}
	}
}

// Entries returns all the components, best first. The caller must not change the slice.
func (s *Stack[C]) Entries() []*Entry[C] { return s.entries }

// Usable returns the open components, best first. The caller must not change the slice.
func (s *Stack[C]) Usable() []*Entry[C] { return s.open }

// Statuses returns the status of every component, best first.
func (s *Stack[C]) Statuses() []Status {
	statuses := make([]Status, len(s.entries))
	for i, e := range s.entries {
		statuses[i] = e.Status
	}
	return statuses
}

// Explain tells why no component serves: asked holds what the open ones
// answered, each as "name: reason", and Explain adds those that are not open.
func (s *Stack[C]) Explain(asked ...string) string {
	reasons := slices.Clone(asked)
	for _, e := range s.entries {
		if !e.Open {
			reasons = append(reasons, e.Name+": "+e.Reason)
		}
	}
	return strings.Join(reasons, "; ")
}

// Log returns the framework's own logger.
func (s *Stack[C]) Log() *slog.Logger { return s.log }

// Close closes the open components. It may be called again, or before Open.
func (s *Stack[C]) Close() error {
	var errs []error
	for _, e := range slices.Backward(s.open) {
		if err := e.Component.Close(); err != nil {
			errs = append(errs, fmt.Errorf("%s %s: %w", s.name, e.Name, err))
		}
	}
	s.open = nil
	return errors.Join(errs...)
}
