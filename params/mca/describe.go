package mca

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/params/openmpi"
)

// Parameter describes a declared parameter. Values are spelt as in a file.
type Parameter struct {
	Name      string
	Framework string
	Component string   // "base" for the framework's own
	Synonyms  []string // in full
	Type      string   // int, size, bool, string, duration, list, enum, verbosity or components
	Allowed   string   // the values that it takes, in words
	Choices   []Choice // of an enum or a verbosity
	Lowest    int      // of an int, a size or (in nanoseconds) a duration
	Highest   int
	Level     int
	Help      string
	Uniform   bool
	Default   string
	Value     string
	Origin    Origin
	Given     []Assignment // by every source, strongest first
}

// Parameters returns all that is declared, sorted by framework, then by
// component with "base" first, and then in the order of declaration.
func (s *Set) Parameters() []Parameter {
	all := make([]Parameter, len(s.declared))
	for i, d := range s.declared {
		all[i] = d.describe()
	}
	order := func(p Parameter) string { return strings.TrimPrefix(p.Component, "base") }
	slices.SortStableFunc(all, func(a, b Parameter) int {
		return cmp.Or(cmp.Compare(a.Framework, b.Framework), cmp.Compare(order(a), order(b)))
	})
	return all
}

// Lookup returns the parameter that a source could set by that name. Its error
// suggests a name that is close.
func (s *Set) Lookup(name string) (Parameter, error) {
	index := s.index()
	if d := index.byKey[key(name)]; d != nil {
		return d.describe(), nil
	}
	return Parameter{}, fmt.Errorf("%s: %s", name, index.judge(Assignment{Name: name}).Reason)
}

func (d *declaration) describe() Parameter {
	framework, _, _ := strings.Cut(d.name, "_")
	p := Parameter{
		Name: d.name, Framework: cmp.Or(d.scope.framework, framework), Component: cmp.Or(d.scope.component, "base"),
		Synonyms: d.names()[1:], Type: string(d.kind), Allowed: d.allowed(), Choices: slices.Clone(d.choices),
		Lowest: d.lowest, Highest: d.highest,
		Level: d.level, Help: d.help, Uniform: d.uniform, Default: d.format(d.def), Value: d.format(d.value),
	}
	if d.winner != nil {
		p.Origin, p.Given = d.winner.Origin, d.scope.set.stack.matching(d.keys())
	}
	return p
}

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
			unused = append(unused, index.judgeAllNames(a))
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
			unknown = append(unknown, names.judgeAllNames(a))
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

// judge tells Open MPI's parameters and other components' from mistakes.
func (x *index) judge(a Assignment) Unused {
	name := key(a.Name)
	if u, theirs := x.judgeOpenMPIs(a); theirs {
		return u
	}
	// A file may serve programs with other components; an option is for this one.
	u := Unused{Assignment: a, Reason: "there is no such parameter"}
	u.Suspect = x.hasComponent(name) || a.Origin.Layer == CommandLine || a.Origin.Layer == Program
	if near := nearest(name, x.keys); near != "" {
		u.Reason += fmt.Sprintf(" (did you mean %q?)", near)
		u.Suspect = true
	}
	// Open MPI's own mpirun tells its ranks much through such names.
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
