package mca

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/ompi-go/ompi-go/params/openmpi"
)

// KnownComponent is a component that a list may name.
type KnownComponent struct {
	Name    string
	Aliases []string
}

// Selection is a framework's list of components: those to use ("a,b"), or those
// to leave out ("^a,b"). The zero Selection allows all.
type Selection struct{ list string }

// Allows reports whether the component may be used. name is its own, not an alias.
func (s Selection) Allows(name string) bool {
	list, excluding := strings.CutPrefix(s.list, "^")
	return list == "" || slices.Contains(strings.Split(list, ","), name) != excluding
}

// Names reports whether the component was asked for by name.
func (s Selection) Names(name string) bool {
	return s.list != "" && s.list[0] != '^' && s.Allows(name)
}

// String returns the list with aliases resolved. It is empty if all are allowed.
func (s Selection) String() string { return s.list }

// Components declares a framework's list of components. With an empty name, the
// parameter is named after the framework.
//
// A component that only Open MPI has is dropped from the list with a warning,
// and leaving one out is no fault. Any other unknown name is an error, unless
// it is being left out and resembles none of known.
func (s *Scope) Components(name string, known []KnownComponent, help string, opts ...Option) Selection {
	return Selection{s.declare(&declaration{kind: componentsKind, known: known}, name, help, opts).text}
}

func (d *declaration) componentNames() []string {
	names := make([]string, len(d.known))
	for i, c := range d.known {
		names[i] = c.Name
	}
	slices.Sort(names)
	return names
}

// component returns the own name of the component that goes by name.
func (d *declaration) component(name string) (string, bool) {
	for _, c := range d.known {
		if strings.EqualFold(c.Name, name) || slices.Contains(c.Aliases, name) {
			return c.Name, true
		}
	}
	return name, false
}

func (d *declaration) parseComponents(text string) (value, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	excluding := strings.HasPrefix(text, "^")
	text = strings.TrimLeft(text, "^")
	if strings.Contains(text, "^") {
		return value{}, errors.New(`^ may only start the list, and then applies to all of it; allowed: "a,b" for only these, or "^a,b" for all but these`)
	}
	var names, lacking []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		name, known := d.component(unquote(word))
		switch {
		case known:
		case !openmpi.HasComponent(d.name, name):
			if err := d.unknownComponent(name, excluding); err != nil {
				return value{}, err
			}
		case !excluding:
			lacking = append(lacking, name)
			continue
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	list := strings.Join(names, ",")
	if lacking != nil {
		list = d.dropLacking(list, lacking)
	}
	if excluding && list != "" {
		list = "^" + list
	}
	return value{text: list}, nil
}

// dropLacking warns of Open MPI's components, and returns the list to use without them.
func (d *declaration) dropLacking(list string, lacking []string) string {
	outcome := "using " + list
	if list == "" || list == "self" { // self alone reaches no other rank
		list, outcome = "", "choosing among all of its own"
	}
	d.scope.set.warn(*d.winner, fmt.Sprintf("ompi-go lacks Open MPI's %s; %s", strings.Join(lacking, ", "), outcome))
	return list
}

func (d *declaration) unknownComponent(name string, excluding bool) error {
	if d.scope.set.launcher {
		return nil
	}
	candidates := d.componentNames()
	for _, c := range d.known {
		candidates = append(candidates, c.Aliases...)
	}
	hint := ""
	if near := nearest(name, candidates); near != "" {
		hint = fmt.Sprintf(" (did you mean %q?)", near)
	} else if excluding {
		return nil
	}
	return fmt.Errorf("there is no %s component %.60q%s; allowed: %s", d.name, name, hint, d.allowed())
}
