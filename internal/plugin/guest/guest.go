// Package guest is the inside of a plugin: a host with one component in it,
// whose life the rank directs.
package guest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"syscall"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/plugin/protocol"
	"github.com/ompi-go/ompi-go/internal/shmem/nomemory"
	"github.com/ompi-go/ompi-go/params/mca"
)

// role is the part of a guest that depends on the framework.
type role interface {
	// register makes the component, in place of any before it.
	register(factory framework.Factory, set *mca.Set) error
	open(host framework.Host) (protocol.Opened, error)
	start(protocol.None) (protocol.None, error)
	close(protocol.Closing) (protocol.None, error)

	// handlers returns the calls that only this framework has.
	handlers() []grpc.MethodDesc
}

type guest struct {
	factory framework.Factory
	role    role
	engine  *progress.Engine
	stderr  io.Writer

	callers atomic.Int32  // calls that want the lock
	wakeup  chan struct{} // there is a caller, or the rank has rung
}

// Serve returns when the rank has ended the service.
func Serve(factory framework.Factory) error {
	g := &guest{factory: factory, stderr: os.Stderr, wakeup: make(chan struct{}, 1)}
	switch factory.Framework() {
	case btl.Framework.Name:
		g.role = &transport{guest: g}
	case coll.Framework.Name:
		g.role = &planner{guest: g, modules: map[uint64]module{}}
	default:
		return fmt.Errorf("only btl and coll components can be plugins; compile this %q component in with mpi.WithComponents", factory.Framework())
	}
	handshake := protocol.Handshake()
	if os.Getenv(handshake.MagicCookieKey) != handshake.MagicCookieValue {
		return fmt.Errorf("this is a plugin of ompi-go, which ranks start themselves: name it mca_%s_%s, and put it in a folder of mca_base_component_path",
			factory.Framework(), factory.Info().Name)
	}
	go holdLifeline(inherited(protocol.LifelineFD))
	g.engine = progress.New(progress.Options{Crowded: true}) // it shares its rank's CPUs

	encoding.RegisterCodec(protocol.Codec{})
	goplugin.Serve(&goplugin.ServeConfig{
		HandshakeConfig: handshake,
		Plugins: protocol.Plugins(append(g.role.handlers(),
			handler(g, protocol.Configure, g.configure),
			handler(g, protocol.Open, g.open),
			handler(g, protocol.Start, g.role.start),
			handler(g, protocol.Ping, func(none protocol.None) (protocol.None, error) { return none, nil }),
			handler(g, protocol.Close, g.role.close),
		)...),
		GRPCServer: func(opts []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(opts, grpc.MaxRecvMsgSize(protocol.MaxMessage))...)
		},
		Logger: hclog.New(&hclog.LoggerOptions{Level: hclog.Error, Output: g.stderr}),
	})
	return nil
}

func inherited(fd int) *os.File {
	syscall.CloseOnExec(fd)
	return os.NewFile(uintptr(fd), "inherited from the rank")
}

// holdLifeline ends the process when the rank has ended, in whatever way.
func holdLifeline(lifeline *os.File) {
	_, _ = io.Copy(io.Discard, lifeline)
	os.Exit(1)
}

// handler serves a call with the lock held, as an instance calls its components.
func handler[Q, A any](g *guest, m protocol.Method[Q, A], serve func(Q) (A, error)) grpc.MethodDesc {
	return m.Handler(func(question Q) (A, error) {
		g.callers.Add(1)
		g.wake()
		g.engine.Lock()
		defer g.engine.Unlock()
		defer g.callers.Add(-1)
		return serve(question)
	})
}

func (g *guest) wake() {
	select {
	case g.wakeup <- struct{}{}:
	default:
	}
}

func (g *guest) open(s protocol.Session) (protocol.Opened, error) {
	log := registry.NewLogger(g.stderr, s.LogLevel)
	procs, _ := proc.NewTable(s.Job, len(s.Hosts))
	return g.role.open(framework.Host{
		Rank: s.Rank, Size: len(s.Hosts), Procs: procs, Topology: node.NewTopology(s.Rank, s.Hosts, s.Cut),
		Memory:   nomemory.Off(errors.New("a plugin has no part in the node's shared memory")),
		Progress: g.engine, Named: s.Named, Fatal: g.fatal,
		Log: log.With("framework", g.factory.Framework(), "component", g.factory.Info().Name, "rank", s.Rank),
	})
}

// fatal ends the plugin in the words of a crash, which the rank quotes.
func (g *guest) fatal(cause error) {
	_, _ = fmt.Fprintln(g.stderr, "fatal error:", cause)
	os.Exit(1)
}

// create runs the factory of a component of f, and returns a stack that holds just that.
func create[C framework.Component](f framework.Framework[C], factory framework.Factory, set *mca.Set) (*registry.Stack[C], error) {
	return registry.Register(f, []framework.Factory{factory}, set, io.Discard)
}

func note(component framework.Component) string {
	if d, ok := component.(framework.Describer); ok {
		return d.Describe()
	}
	return ""
}

func start(component framework.Component) (none protocol.None, err error) {
	if starter, ok := component.(framework.Starter); ok {
		err = starter.Start()
	}
	return none, err
}
