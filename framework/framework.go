// Package framework is what all components of the Modular Component Architecture
// have in common. Applications do not need it; docs/components.md guides authors.
//
// A framework (btl, pml, coll, osc, io) is a contract, in the package of that name,
// and a component is one way to meet it. Every component of every framework lives
// the same life, once per instance, which is what the open sessions of a rank share:
//
//  1. Register. Its [Factory] makes it, and it declares its parameters. This
//     has no other effect, and happens even if the component is excluded.
//  2. Open and query. If the framework's list allows it, Open takes what the
//     component needs, or says with [Decline] why it cannot run here.
//  3. Publish. What peers must know to reach it goes into the modex.
//  4. Add procs, run, delete procs, as its framework's contract describes.
//  5. Close, from the lowest priority up, if Open succeeded.
//
// Those that opened are asked in falling priority, and equal priorities in the
// order of their names, so that every rank decides alike.
//
// # How the contracts grow
//
// An interface that components implement never gains a method. New abilities come
// as optional interfaces, such as [Starter], which the host looks for. Structs may
// gain fields, whose zero values mean what was meant before, and sets of constants
// may gain members. An interface that only the host implements may gain methods.
package framework

import (
	"fmt"

	"github.com/ompi-go/ompi-go/params"
)

// Component is the part of the life cycle that all frameworks share. Each adds
// an Open method that takes its own kind of host.
type Component interface {
	// Close gives back all that Open took. It is called with the instance's
	// lock held, and must leave no goroutine behind.
	Close() error
}

// Starter is a Component with work to do once every rank has published its
// address and the node's shared memory is up.
type Starter interface {
	// Start may wait for the Start of the same component in other ranks.
	Start() error
}

// Grower is a Component that can serve the processes of other jobs, which are the
// peers from Host.Size up. A BTL without it never hears of them, and with a PML
// without it no job can be added. Others meet them as members of a communicator.
type Grower interface {
	// Grow gives the process table's new length, before any other call names a new process.
	Grow(procs int)
}

// Describer is a Component with something to tell the administrator about how
// it runs here. The text is logged at verbosity 1 and shown by ompi-info-go.
type Describer interface {
	// Describe is called once, after Open has succeeded.
	Describe() string
}

// Info names and ranks a component.
type Info struct {
	Name     string   // lower-case letters, digits and underscores
	Aliases  []string // other names for it, in lists and in its parameters
	Version  string   // empty means the library's; in a plugin, that of the plugin's module
	Help     string   // one line
	Priority int      // the default of <framework>_<name>_priority
	Always   bool     // no list excludes it
	Wraps    bool     // it needs another below it, so a list that names only such components allows all
	_        struct{}
}

// Factory makes a component for each instance. Get one from the Factory method
// of a framework, such as btl.Framework.
type Factory struct {
	framework string
	info      Info
	create    func(*params.Scope) Component
}

// Framework returns the name of the framework that the component belongs to.
func (f Factory) Framework() string { return f.framework }

// Info returns the component's description.
func (f Factory) Info() Info { return f.info }

// New makes the component, and declares its parameters in scope. The host calls
// it, and so may a factory whose own component wraps this one. It returns nil
// if the factory has no function to do so.
func (f Factory) New(scope *params.Scope) Component {
	if f.create == nil {
		return nil
	}
	return f.create(scope)
}

// Framework describes a contract whose components are of type C. There are five,
// such as btl.Framework, and they must not be changed.
type Framework[C Component] struct {
	Name             string   // also that of the parameter that lists its components
	Help             string   // of that parameter
	PrioritySynonyms []string // other names for each component's priority
	_                struct{}
}

// Factory returns the factory of one of f's components. The function create
// declares the component's parameters in the given scope and does nothing else.
func (f Framework[C]) Factory(info Info, create func(*params.Scope) C) Factory {
	factory := Factory{framework: f.Name, info: info}
	if create != nil {
		factory.create = func(s *params.Scope) Component { return create(s) }
	}
	return factory
}

// Refusal is a component's word that it cannot serve, so that the next one is
// asked. Any other error from a component is a failure.
type Refusal struct {
	reason error
}

// Decline returns a Refusal for the reason fmt.Errorf(format, args...).
func Decline(format string, args ...any) error {
	return &Refusal{fmt.Errorf(format, args...)}
}

// Error returns the reason.
func (r *Refusal) Error() string { return r.reason.Error() }

// Unwrap returns the reason.
func (r *Refusal) Unwrap() error { return r.reason }
