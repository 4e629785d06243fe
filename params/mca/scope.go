package mca

import (
	"math"
	"slices"
	"strings"
	"time"
)

// Scope declares the parameters of one component or framework. A component gets
// it as a params.Scope, whose methods say how each type of value is written.
type Scope struct {
	set                  *Set
	framework, component string
	aliases              []string
}

// Scope returns the scope whose parameters are named framework_component_name,
// with empty parts left out. The component "base" is the framework's own. Each
// alias is another name of the component, and gives every parameter a synonym.
func (s *Set) Scope(framework, component string, aliases ...string) *Scope {
	return &Scope{set: s, framework: framework, component: component, aliases: aliases}
}

func (s *Scope) fullName(component, name string) string {
	if name == "" && component == "base" { // the framework's list is "btl", not "btl_base"
		component = ""
	}
	return strings.Join(slices.DeleteFunc([]string{s.framework, component, name}, func(p string) bool { return p == "" }), "_")
}

// Option refines a declaration.
type Option func(*declaration)

// Level says whom a parameter is for, from 1 to 9.
func Level(n int) Option { return func(d *declaration) { d.level = min(max(n, 1), 9) } }

// Range bounds an Int, a Size or (in nanoseconds) a Duration. Both ends are allowed.
func Range(lowest, highest int) Option {
	return func(d *declaration) { d.lowest, d.highest = lowest, highest }
}

// Synonyms gives a parameter more names within its scope.
func Synonyms(names ...string) Option {
	return func(d *declaration) { d.synonyms = append(d.synonyms, names...) }
}

// AlsoNamed gives a parameter more names, in full.
func AlsoNamed(names ...string) Option {
	return func(d *declaration) { d.otherNames = append(d.otherNames, names...) }
}

// SharedWith gives a parameter the name that it has in another component of the framework, too.
func SharedWith(component string) Option {
	return func(d *declaration) { d.sharers = append(d.sharers, component) }
}

// Uniform marks a parameter whose value must be the same on all ranks.
func Uniform() Option { return func(d *declaration) { d.uniform = true } }

// Choice is one value of an Enum.
type Choice struct {
	Value int
	Name  string
}

// Int declares an integer.
func (s *Scope) Int(name string, def int, help string, opts ...Option) int {
	return s.declare(&declaration{kind: intKind, def: value{number: def}, lowest: math.MinInt}, name, help, opts).number
}

// Size declares a number of bytes.
func (s *Scope) Size(name string, def int, help string, opts ...Option) int {
	return s.declare(&declaration{kind: sizeKind, def: value{number: def}, lowest: min(def, 0)}, name, help, opts).number
}

// Bool declares a switch.
func (s *Scope) Bool(name string, def bool, help string, opts ...Option) bool {
	return s.declare(&declaration{kind: boolKind, def: boolValue(def)}, name, help, opts).number != 0
}

// AutoBool declares a switch that may also be auto, as it is by default.
func (s *Scope) AutoBool(name, help string, opts ...Option) (on, isAuto bool) {
	n := s.declare(&declaration{kind: autoBoolKind, def: value{number: auto}}, name, help, opts).number
	return n > 0, n == auto
}

// String declares a text.
func (s *Scope) String(name, def, help string, opts ...Option) string {
	return s.declare(&declaration{kind: stringKind, def: value{text: def}}, name, help, opts).text
}

// Duration declares a time.
func (s *Scope) Duration(name string, def time.Duration, help string, opts ...Option) time.Duration {
	d := &declaration{kind: durationKind, def: value{number: int(def)}, lowest: min(int(def), 0)}
	return time.Duration(s.declare(d, name, help, opts).number)
}

// List declares a comma list.
func (s *Scope) List(name string, def []string, help string, opts ...Option) []string {
	return slices.Clone(s.declare(&declaration{kind: listKind, def: value{items: def}}, name, help, opts).items)
}

// Enum declares one of choices.
func (s *Scope) Enum(name string, def int, choices []Choice, help string, opts ...Option) int {
	return s.declare(&declaration{kind: enumKind, def: value{number: def}, choices: choices}, name, help, opts).number
}

// Verbosity declares how much is logged.
func (s *Scope) Verbosity(name, help string, opts ...Option) int {
	return s.declare(&declaration{kind: verbosityKind, choices: verbosities()}, name, help, opts).number
}

// IsSet reports whether some source gave a declared parameter its value.
func (s *Scope) IsSet(name string) bool { return !s.assignment(name).Origin.IsDefault() }

// Reject records a component's own finding that a value is bad. Set.Err reports
// it with the value and its source.
func (s *Scope) Reject(name string, err error) {
	if err != nil {
		s.set.fail(s.assignment(name), err)
	}
}

// Warn adds to Set.Warnings a remark about a value, with the value and its source.
func (s *Scope) Warn(name, text string) { s.set.warn(s.assignment(name), text) }

// assignment returns what decided a parameter, which may be its default.
func (s *Scope) assignment(name string) Assignment {
	full := s.fullName(s.component, name)
	if d := s.set.byName[full]; d != nil {
		return d.assignment()
	}
	return Assignment{Name: full}
}
