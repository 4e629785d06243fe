package mca

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/params/openmpi"
)

// Unused is an assignment that has no effect.
type Unused struct {
	Assignment Assignment
	Reason     string
	Suspect    bool // it is probably a mistake, and Warnings has it too
}

// Unused returns the assignments that lost to another or name no parameter,
// weakest first. Call it after all declarations.
func (s *Set) Unused() []Unused {
	var unused []Unused
	index := s.index()
	for i, written := range s.stack.all {
		if written.short {
			continue
		}
		if a, d := index.meaning(written); d == nil {
			unused = append(unused, index.classifyAllNames(a))
		} else if d.winner != &s.stack.all[i] && (!a.short || *d.winner != a) {
			unused = append(unused, Unused{Assignment: a, Reason: fmt.Sprintf("replaced by %v", d.assignment())})
		}
	}
	return unused
}

// unknown returns the assignments that name no parameter.
func (s *Set) unknown() []Unused {
	won := map[string]bool{}
	for _, d := range s.declared {
		if d.winner != nil {
			for _, k := range d.keys() {
				won[k] = true
			}
		}
	}
	var unknown []Unused
	var names *index // most jobs set no unknown name, and never pay for it
	for _, a := range s.stack.all {
		if a.short || won[key(a.Name)] {
			continue
		}
		if names == nil {
			names = s.index()
		}
		if _, d := names.meaning(a); d == nil {
			unknown = append(unknown, names.classifyAllNames(a))
		}
	}
	return unknown
}

// index is every name that is declared, synonyms included.
type index struct {
	set   *Set
	keys  []string
	byKey map[string]*declaration
}

func (s *Set) index() *index {
	x := &index{set: s, byKey: make(map[string]*declaration, len(s.declared))}
	for _, d := range s.declared {
		for _, k := range d.keys() {
			x.keys = append(x.keys, k)
			x.byKey[k] = d
		}
	}
	return x
}

func (x *index) hasPrefix(prefix string) bool {
	return slices.ContainsFunc(x.keys, func(k string) bool { return strings.HasPrefix(k, prefix) })
}

// classify says why a names no parameter: it is Open MPI's, another component's, or a mistake.
func (x *index) classify(a Assignment) Unused {
	name := key(a.Name)
	if u, theirs := x.classifyOpenMPI(a); theirs {
		return u
	}
	// A file may serve programs with other components; an option is for this one.
	u := Unused{Assignment: a, Reason: "there is no such parameter"}
	u.Suspect = x.hasComponent(name) || a.isOption()
	if near := nearest(name, x.keys); near != "" {
		u.Reason += fmt.Sprintf(" (did you mean %q?)", near)
		u.Suspect = true
	}
	// Open MPI's mpirun leaves many of its own parameters in a rank's environment, so a rank ignores those.
	u.Suspect = u.Suspect && !x.leftToRanks(name) && (x.set.Launches() || a.Origin.Layer != Environment || !openmpi.IsLaunchers(name))
	return u
}

// hasComponent reports whether name starts as the parameters of a known component do.
func (x *index) hasComponent(name string) bool {
	framework, rest, _ := strings.Cut(name, "_")
	component, _, _ := strings.Cut(rest, "_")
	return x.hasPrefix(framework + "_" + component + "_")
}

// leftToRanks reports whether, in a launcher, name may be of a component that only the program has.
func (x *index) leftToRanks(name string) bool {
	framework, _, _ := strings.Cut(name, "_")
	list := x.byKey[framework]
	return x.set.launcher && list != nil && list.kind == componentsKind && !x.hasComponent(name)
}

// classifyOpenMPI is classify for a parameter that only Open MPI has, and reports whether a names one.
// It is suspect if it would change placement, output or safety, or if it is an option that asks for something.
func (x *index) classifyOpenMPI(a Assignment) (Unused, bool) {
	name, value, boolean := key(a.Name), strings.ToLower(a.Value), ""
	if on, err := parseBool(value); err == nil {
		boolean = map[bool]string{true: "on", false: "off"}[on]
	}
	u := Unused{Assignment: a, Reason: "a parameter of Open MPI that ompi-go does not have"}
	if effect, listed, asked := openmpi.EffectOf(name, value, boolean); listed {
		if u.Suspect = asked && (x.set.Launches() || !effect.Launcher); u.Suspect {
			u.Reason = "this has no effect in ompi-go: " + effect.Advice
		}
		return u, true
	}
	if !openmpi.HasParameter(name, x.hasPrefix) {
		return u, false
	}
	u.Suspect = a.isOption() && value != "" && value[0] != '^' && boolean != "off" && !openmpi.IsMoot(name) &&
		!strings.Contains(name, "warn_") && !x.leftToRanks(name)
	return u, true
}
