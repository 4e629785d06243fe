package rte

import (
	"io"
	"os"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/rte/inherit"
	"github.com/ompi-go/ompi-go/params/mca"
)

// Framework is that of the launchers' clients. A process joins its job through the
// best component whose protocol its launcher offers, and with none it is a job of one.
var Framework = framework.Framework[Component]{Name: "rte", Help: "The protocols by which a process may join its launcher's job"}

// A Component is one protocol. It is opened for every instance, but connects once in the life of a process.
type Component interface {
	framework.Component

	// Open declines unless environ offers the protocol in a form that the component speaks.
	// It has no effect outside the component.
	Open(environ []string) error

	// Connect joins the job that Open has found.
	Connect() (Client, error)
}

// Builtin returns the factories of the components.
func Builtin() []framework.Factory { return []framework.Factory{pmiFactory(), pmixFactory()} }

// Open opens the components of a stack, and takes the best. It returns nil if all decline.
func Open(stack *registry.Stack[Component], host framework.Host, environ []string) Component {
	// A component has no error but a refusal.
	_ = stack.Open(host, func(e *registry.Entry[Component], _ *framework.Host) error { return e.Component.Open(environ) })
	if len(stack.Usable()) == 0 {
		return nil
	}
	best := stack.Usable()[0]
	best.Taken = true
	return best.Component
}

// Launched reports whether environ offers any protocol, whatever the parameters say.
func Launched(environ []string) bool {
	stack, err := register(mca.Sources{NoFiles: true})
	return err == nil && Open(stack, framework.Host{}, environ) != nil
}

// Connect joins the job that environ describes. It returns nil, nil when no launcher started this
// process, and an error under a launcher that no component can serve.
//
// A process can join once, and a program that it starts afterwards is a job of one.
func Connect(environ []string, parameters mca.Sources) (Client, error) {
	stack, err := register(parameters)
	if err != nil {
		// The instance will meet the same fault, and once it has joined, one rank reports it for all.
		if stack, err = register(mca.Sources{NoFiles: true}); err != nil {
			return nil, err
		}
	}
	best := Open(stack, framework.Host{}, environ)
	if best == nil {
		return nil, checkAlone(environ, stack.Explain())
	}
	client, err := best.Connect()
	if err != nil {
		return nil, err
	}
	return client, os.Setenv(inherit.TakenVariable, takenValue(environ))
}

// register makes a stack of its own, since a process joins before its instance reads the parameters.
func register(parameters mca.Sources) (*registry.Stack[Component], error) {
	set, err := mca.Load(parameters)
	if err != nil {
		return nil, err
	}
	return registry.Register(Framework, Builtin(), set, io.Discard)
}
