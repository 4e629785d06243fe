package mpi

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"slices"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/mpierr"
)

// OpenPort returns the name of a new port, at which [Comm.Accept] takes the calls of other jobs, from
// this host or others. The name is one word of at most 255 bytes, and it is a secret: whoever holds it
// can connect, and nobody else. The port lasts until ClosePort or Finalize. No hint is known.
func (s *Session) OpenPort(_ Info) (port string, err error) {
	if err = s.usable(); err == nil {
		port, err = s.instance.Ports.Open((*coreSession)(s), true)
	}
	return port, s.report("OpenPort", err)
}

// ClosePort closes a port of this process's. Those who wait at it get ErrPort.
func (s *Session) ClosePort(port string) (err error) {
	if err = s.usable(); err == nil {
		err = s.instance.Ports.Close(port)
	}
	return s.report("ClosePort", err)
}

// PublishName lets LookupName find a port: in the jobs of the same launcher, in the user's other jobs on
// this host, and in those with the same mpi_name_dir. It lasts until UnpublishName or Finalize.
// A service that has a port already is ErrService.
func (s *Session) PublishName(service, port string) (err error) {
	if err = s.usable(); err == nil {
		err = s.instance.Names.Publish((*coreSession)(s), service, port)
	}
	return s.report("PublishName", err)
}

// UnpublishName undoes a PublishName of this process's.
func (s *Session) UnpublishName(service string) (err error) {
	if err = s.usable(); err == nil {
		err = s.instance.Names.Unpublish(service)
	}
	return s.report("UnpublishName", err)
}

// LookupName returns the port of a service. It does not wait for one to be published, but returns ErrName.
func (s *Session) LookupName(service string) (port string, err error) {
	if err = s.usable(); err == nil {
		port, err = s.instance.Names.Lookup(service)
	}
	return port, s.report("LookupName", err)
}

// Accept waits for a Connect to a port that the root has opened, and returns an intercommunicator
// whose remote group is the callers. All ranks of c call it; ctx and port count only on the root.
// If ctx ends first, all get ErrPort, which on the root wraps the context's error, and c stays usable.
func (c *Comm) Accept(ctx context.Context, port string, root int) (*Comm, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	made, err := c.meetOver(ctx, root, ErrPort, func(ctx context.Context) (net.Conn, error) {
		return c.session.instance.Ports.Accept(ctx, port)
	})
	return made, c.report("Accept", err)
}

// Connect is the other side of Accept. It waits for as long as the port is open and ctx lasts.
func (c *Comm) Connect(ctx context.Context, port string, root int) (*Comm, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	made, err := c.connect(ctx, port, root)
	return made, c.report("Connect", err)
}

func (c *Comm) connect(ctx context.Context, port string, root int) (*Comm, error) {
	return c.meetOver(ctx, root, ErrPort, func(ctx context.Context) (net.Conn, error) {
		return c.session.instance.Ports.Dial(ctx, port)
	})
}

// meetOver holds a meeting over a connection that the root makes. Errors of that get the given class.
func (c *Comm) meetOver(ctx context.Context, root int, class mpierr.Class, open func(context.Context) (net.Conn, error)) (*Comm, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	defer c.beginSteps().endSteps()
	if err := c.needIntra(); err != nil {
		return nil, err
	}
	if err := checkRank(root, c.Size()); err != nil {
		return nil, mpierr.New(ErrRoot, "the root: %w", err)
	}
	var conn net.Conn
	m := meeting{comm: c, leader: root}
	m.open = func() error {
		return c.whileProgressing(ctx, class, func(ctx context.Context) (err error) {
			conn, err = open(ctx)
			return err
		})
	}
	m.trade = func(own []byte) ([]byte, error) { return c.exchange(ctx, class, conn, own) }
	made, err := m.hold()
	if conn != nil {
		_ = conn.Close() // the other side has had all that it needs, or reads this as the failure
	}
	return made, err
}

// exchange is the trade of a meeting whose leaders talk over a connection.
func (c *Comm) exchange(ctx context.Context, class mpierr.Class, conn io.ReadWriter, own []byte) (other []byte, err error) {
	err = c.whileProgressing(ctx, class, func(ctx context.Context) (err error) {
		other, err = core.Exchange(ctx, conn, own)
		return err
	})
	return other, err
}

// whileProgressing runs f on another goroutine, while this one waits as in any call, so that reports
// show it. The context of f also ends when c fails. An error of f that has no class gets the given one.
func (c *Comm) whileProgressing(ctx context.Context, class mpierr.Class, f func(context.Context) error) error {
	if ctx == nil {
		return errNilContext
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	s, result := c.session, make(chan error, 1)
	go func() {
		result <- f(ctx)
		s.engine.Wake()
	}()
	var failure error
	s.engine.Lock()
	s.engine.PollUntil(condition(func() bool {
		failure = cmp.Or(c.unusable(), s.instance.Failures.Err(), c.lostMember())
		return len(result) > 0 || failure != nil
	}))
	s.engine.Unlock()
	cancel(failure)
	err := <-result
	if _, classed := errors.AsType[*Error](err); err == nil || classed {
		return err
	}
	return mpierr.New(class, "%w", err)
}

type condition func() bool

func (c condition) Holds() bool { return c() }

// lostMember returns the error of a rank of c that has died. It needs the lock.
func (c *Comm) lostMember() error {
	instance := c.session.instance
	if i := slices.IndexFunc(instance.Lost(), func(proc int) bool { return c.members.Rank(proc) >= 0 }); i >= 0 {
		return instance.Router.Lost(instance.Lost()[i])
	}
	return nil
}

// Join returns an intercommunicator of this process and the one at the other end of a connection,
// which calls Join too. It leaves the connection open, and unless it fails, with nothing of its own in it.
// The end of ctx interrupts it if the connection has deadlines, as a net.Conn does.
//
// Whoever is at the other end is trusted as a rank is.
func (s *Session) Join(ctx context.Context, conn io.ReadWriter) (*Comm, error) {
	if r := s.World().recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	made, err := s.joinOver(ctx, conn)
	return made, s.report("Join", err)
}

func (s *Session) joinOver(ctx context.Context, conn io.ReadWriter) (*Comm, error) {
	if err := s.usable(); err != nil {
		return nil, err
	}
	if conn == nil {
		return nil, mpierr.New(ErrArg, "the connection is nil")
	}
	alone := s.self.derive(s.instance.Contexts.New(), 0, s.self.members, Group{}.members)
	defer alone.Free() //nolint:errcheck // it has no attributes
	defer alone.beginSteps().endSteps()
	m := meeting{comm: alone, trade: func(own []byte) ([]byte, error) { return alone.exchange(ctx, ErrOther, conn, own) }}
	return m.hold()
}

// Disconnect waits for the operations that are under way on c, and for all its ranks to
// call it, and then frees c. Once two jobs share no communicator, window or file, either
// can end or fail without the other. If it fails, or ctx ends first, it frees c all the same.
func (c *Comm) Disconnect(ctx context.Context) error {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	if c == nil {
		return mpierr.In("Disconnect", errNilComm)
	}
	s := c.session
	switch {
	case ctx == nil:
		return c.report("Disconnect", errNilContext)
	case c == s.world || c == s.self:
		return c.report("Disconnect", errPredefined)
	}
	if err := c.attrs.clear(); err != nil {
		return c.report("Disconnect", err)
	}
	err := c.drain(ctx)
	if err == nil {
		_, err = c.start(inner, new(arguments).barrier(c)).WaitContext(ctx)
	}
	return c.report("Disconnect", cmp.Or(err, c.Free()))
}

// drain waits for the sends and receives on c.
func (c *Comm) drain(ctx context.Context) error {
	s := c.session
	s.engine.Lock()
	defer s.engine.Unlock()
	var pending []Request
	for _, o := range s.operations.active() {
		if o.comm == c && o.slab != nil {
			pending = append(pending, o.request())
		}
	}
	for _, r := range pending {
		if !r.pending() {
			continue
		}
		if err := s.waitAny(ctx, r); err != nil {
			return mpierr.New(ErrPending, "%w", err)
		}
	}
	return nil
}
