package mca

import (
	"fmt"
	"math"
	"slices"
)

// declaration is one parameter and its resolved value.
type declaration struct {
	scope           *Scope
	name            string // in full
	short           string // within the scope
	help            string
	kind            kind
	level           int
	lowest, highest int
	choices         []Choice
	known           []KnownComponent
	synonyms        []string // within the scope
	sharers         []string // components
	otherNames      []string // in full
	uniform         bool

	def, value value
	winner     *Assignment // nil for the default
}

func (d *declaration) assignment() Assignment {
	if d.winner != nil {
		return *d.winner
	}
	return Assignment{Name: d.name, Value: d.format(d.def)}
}

// names returns the parameter's name and then its synonyms, in full.
func (d *declaration) names() []string {
	names := []string{d.name}
	for i, component := range slices.Concat([]string{d.scope.component}, d.scope.aliases, d.sharers) {
		if i > 0 {
			names = append(names, d.scope.fullName(component, d.short))
		}
		for _, synonym := range d.synonyms {
			names = append(names, d.scope.fullName(component, synonym))
		}
	}
	return append(names, d.otherNames...)
}

func (d *declaration) keys() []string {
	keys := d.names()
	for i, name := range keys {
		keys[i] = key(name)
	}
	return keys
}

// declare resolves d. Two components may declare one parameter, if they do so alike.
func (s *Scope) declare(d *declaration, name, help string, opts []Option) value {
	d.scope, d.name, d.short, d.help = s, s.fullName(s.component, name), name, help
	d.level, d.highest, d.value = 4, math.MaxInt, d.def
	for _, opt := range opts {
		opt(d)
	}
	set := s.set
	if first := set.byName[d.name]; first != nil {
		if first.kind != d.kind || first.format(first.def) != d.format(d.def) {
			set.problems = append(set.problems, fmt.Errorf("parameter %s is declared twice, with different types or defaults", d.name))
			return d.def
		}
		return first.value
	}
	set.byName[d.name] = d
	set.declared = append(set.declared, d)
	if len(set.stack.all) > 0 {
		set.resolve(d)
	}
	return d.value
}

// resolve parses the strongest assignment to d. A bad value that lost does no harm.
func (s *Set) resolve(d *declaration) {
	keys := d.keys()
	at := s.stack.strongest(keys...)
	if at < 0 {
		return
	}
	d.winner = &s.stack.all[at]
	v, err := d.parse(d.winner.Value)
	if err != nil {
		s.fail(*d.winner, err)
		return
	}
	d.value = v
	for _, loser := range s.stack.matching(keys)[1:] {
		s.compare(d, loser)
	}
}

// compare fails or warns where a losing assignment would surprise its author.
func (s *Set) compare(d *declaration, loser Assignment) {
	winner := *d.winner
	layer, tied := winner.Origin.Layer, winner.Origin.Layer == loser.Origin.Layer
	if loser.Value == winner.Value {
		return
	}
	if d.kind != componentsKind { // parsing a list of components warns
		if v, err := d.parse(loser.Value); err == nil && d.format(v) == d.format(d.value) {
			return
		}
	}
	switch {
	case layer == CommandLine && tied:
		s.fail(loser, fmt.Errorf("%v sets the same parameter; give it once", winner))
	case layer == Environment && tied:
		s.warn(loser, fmt.Sprintf("ignored, because %v sets the same parameter", winner))
	case loser.short && loser.Origin.File == winner.Origin.File:
		s.warn(loser, fmt.Sprintf("ignored, because %v sets the same parameter; a heading does not keep settings apart", winner))
	case layer == OverrideFile && !tied && !s.quietOverride && d.name != "mca_base_suppress_override_warning":
		s.warn(loser, fmt.Sprintf("ignored, because the override file says otherwise (%v)", winner))
	}
}
