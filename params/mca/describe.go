package mca

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Parameter describes a declared parameter. Values are spelt as in a file.
type Parameter struct {
	Name      string
	Framework string
	Component string   // "base" for the framework's own
	Synonyms  []string // in full
	Type      string   // int, size, bool, auto_bool, string, duration, list, enum, verbosity or components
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

// Number returns the value of a parameter that is no text or list: nanoseconds for a
// duration, a choice's Value, and for a switch 0 or 1, or -1 for auto.
func (p Parameter) Number() (int, bool) {
	d := declaration{kind: kind(p.Type), choices: p.Choices}
	if d.kind == stringKind || d.kind == listKind || d.kind == componentsKind {
		return 0, false
	}
	n, err := d.parseScalar(strings.ToLower(p.Value))
	return n, err == nil
}

// Parameters returns all that is declared, sorted by framework, then by
// component with "base" first, and then in the order of declaration.
func (s *Set) Parameters() []Parameter {
	all := make([]Parameter, len(s.declared))
	for i, d := range s.declared {
		all[i] = d.describe()
	}
	order := func(p Parameter) string {
		if p.Component == "base" {
			return ""
		}
		return p.Component
	}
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
	return Parameter{}, fmt.Errorf("%s: %s", name, index.classify(Assignment{Name: name}).Reason)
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
