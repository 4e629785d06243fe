// Package params is how a component declares its MCA parameters. Applications do
// not need it: they set parameters with mpi.WithParam, --mca, the environment or
// a file.
//
// A component's factory is given a [Scope]. Each declaration in it returns the
// value that is in force, so that hot paths read plain fields:
//
//	c.eagerLimit = scope.Size("eager_limit", 64<<10, "Largest message sent without a handshake", params.Range(0, 1<<30))
//
// In the btl component tcp, that parameter is btl_tcp_eager_limit. A declaration
// never fails. A bad value gives the default, and then mpi.Init fails with the
// value, its file and line, and what is allowed. ompi-info-go lists what was declared.
package params

import (
	"time"

	"github.com/ompi-go/ompi-go/params/mca"
)

// Scope declares the parameters of one component, each under the name
// FRAMEWORK_COMPONENT_name. It may be used only until the factory returns.
type Scope mca.Scope

func (s *Scope) host() *mca.Scope { return (*mca.Scope)(s) }

// Int declares an integer: decimal, 0x hexadecimal or 0 octal, with an optional
// k, m, g or t for a power of 1024.
func (s *Scope) Int(name string, def int, help string, opts ...Option) int {
	return s.host().Int(name, def, help, opts...)
}

// Size declares a number of bytes. It is written as an Int is, and is not negative.
func (s *Scope) Size(name string, def int, help string, opts ...Option) int {
	return s.host().Size(name, def, help, opts...)
}

// Bool declares a switch: true or false, yes or no, on or off, or a number.
func (s *Scope) Bool(name string, def bool, help string, opts ...Option) bool {
	return s.host().Bool(name, def, help, opts...)
}

// AutoBool declares a switch that takes what a Bool does, and auto, which is its default.
func (s *Scope) AutoBool(name, help string, opts ...Option) (on, auto bool) {
	return s.host().AutoBool(name, help, opts...)
}

// String declares a text. A ~/ at its start or after a colon is the home directory.
func (s *Scope) String(name, def, help string, opts ...Option) string {
	return s.host().String(name, def, help, opts...)
}

// Duration declares a time such as 250ms or 1m30s. A bare number is seconds.
func (s *Scope) Duration(name string, def time.Duration, help string, opts ...Option) time.Duration {
	return s.host().Duration(name, def, help, opts...)
}

// List declares a comma list. Its items are trimmed, and empty ones dropped.
func (s *Scope) List(name string, def []string, help string, opts ...Option) []string {
	return s.host().List(name, def, help, opts...)
}

// Enum declares one of choices, given by its Name in any case or by its Value.
// It returns the Value.
func (s *Scope) Enum(name string, def int, choices []Choice, help string, opts ...Option) int {
	return s.host().Enum(name, def, choices, help, opts...)
}

// Verbosity declares how much is logged: none (-1), error (0, the default),
// component (10), warn (20), info (40), trace (60), debug (80), max (100), or
// any number, which is clamped to that range.
func (s *Scope) Verbosity(name, help string, opts ...Option) int {
	return s.host().Verbosity(name, help, opts...)
}

// IsSet reports whether some source gave a declared parameter its value, even
// one that equals the default.
func (s *Scope) IsSet(name string) bool { return s.host().IsSet(name) }

// Reject records that the value of a declared parameter is bad, unless err is
// nil. mpi.Init then fails with err, the value and its source.
func (s *Scope) Reject(name string, err error) { s.host().Reject(name, err) }

// Warn records a remark about the value of a declared parameter. It is printed
// at start, with the value and its source, and the job goes on.
func (s *Scope) Warn(name, text string) { s.host().Warn(name, text) }

// Option refines a declaration.
type Option = mca.Option

// Level says whom a parameter is for: 1 to 3 users, 4 to 6 tuners, 7 to 9
// developers, each from the basic to the obscure. The default is 4.
func Level(n int) Option { return mca.Level(n) }

// Range bounds an Int, a Size or (in nanoseconds) a Duration. Both ends are allowed.
func Range(lowest, highest int) Option { return mca.Range(lowest, highest) }

// Synonyms gives a parameter more names within its scope.
func Synonyms(names ...string) Option { return mca.Synonyms(names...) }

// SharedWith gives a parameter the name that it has in another component of the
// framework, too. If both declare it so, one setting under either name holds for both.
func SharedWith(component string) Option { return mca.SharedWith(component) }

// Uniform marks a parameter whose value must be the same on all ranks, or
// mpi.Init fails and names the difference.
func Uniform() Option { return mca.Uniform() }

// Choice is one value of an Enum: Choice{Value: 2, Name: "ring"}.
type Choice = mca.Choice

// Setting is a parameter's full name and a value for it, as test kits take
// them: Setting{Name: "btl_tcp_eager_limit", Value: "4k"}.
type Setting = mca.Setting
