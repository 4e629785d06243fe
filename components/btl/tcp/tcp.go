// Package tcp is the BTL that reaches any rank over TCP.
//
// Two ranks share one connection, made when either first sends. Goroutines do
// the dialing and the proof of membership (connect.go). After that the socket
// belongs to whoever holds the instance's lock, and is never waited on: frames
// go out in send.go and come in through frame.go, as poller.go finds sockets ready.
package tcp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/components/btl/tcp/internal/socket"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/peernet"
	"github.com/ompi-go/ompi-go/params"
)

// Factory returns the factory of the tcp BTL.
func Factory() framework.Factory {
	return factory(func(s *params.Scope) btl.Component { return newComponent(s) })
}

func factory(create func(*params.Scope) btl.Component) framework.Factory {
	return btl.Framework.Factory(framework.Info{Name: "tcp", Help: "TCP over IPv4 or IPv6, with TLS between public addresses", Priority: 100}, create)
}

// loanSize is the payload of a lent frame. It is as much as a short message may
// have to wait behind, and as much as a receiver with no place for it must buffer.
const loanSize = 1 << 20

type component struct {
	config       peernet.Config
	limits       btl.Limits
	closeTimeout time.Duration
	zeroCopyMin  int
	newSet       func(ring func()) (socket.Set, error)

	host      *btl.Host
	network   *peernet.Network // nil in a job of one, until it meets another
	serving   bool
	closed    bool
	endpoints map[int]*endpoint
	givenUp   *endpoint // shared by all processes of other jobs that have been given up
	poller    *poller   // nil until the first connection
	watchdog  *time.Timer
	coalescer coalescer
	splicer   socket.Splicer

	// For the goroutines that make connections.
	ctx     context.Context // ends, with the lock held, as Close begins
	cancel  context.CancelFunc
	dialing sync.WaitGroup
	claimed sync.Map // the peers for which a connection has been chosen
}

func newComponent(s *params.Scope) *component {
	c := &component{config: peernet.Declare(s, "btl_tcp"), newSet: socket.NewSet, endpoints: map[int]*endpoint{}}
	c.config.Prepare = declareBuffers(s)
	c.closeTimeout = s.Duration("close_timeout", 10*time.Second,
		"How long finalizing waits for peers to take what was sent to them", params.Level(3), params.Range(int(time.Millisecond), math.MaxInt))

	eager := s.Size("eager_limit", 256<<10, "Largest message that is sent before its receiver asks for it", params.Range(0, maxPayload))
	frame := s.Size("max_send_size", 256<<10, "Size of the pieces in which data that is not contiguous is sent",
		params.Range(btl.MinFrame, maxPayload))
	c.limits = btl.Limits{Eager: eager, Frame: max(frame, eager), Loan: max(frame, eager, loanSize)}
	c.zeroCopyMin = s.Size("zero_copy_min", 384<<10,
		"Least piece of a long message that is sent without a copy, and so completes only when it has arrived; 0 always copies",
		params.Level(5), params.Range(0, maxPayload))
	c.coalescer = coalescer{
		on:    s.Bool("gather", true, "Send a burst of small messages to one peer in few packets", params.Level(5)),
		epoch: time.Now(),
	}
	return c
}

// declareBuffers returns what gives a socket the buffers that the user asks for.
func declareBuffers(s *params.Scope) func(fd int) error {
	const help = " buffer of each socket; 0 lets the system adjust it, which is usually best"
	sizes := map[int]int{
		unix.SO_SNDBUF: s.Size("sndbuf", 0, "Send"+help, params.Range(0, math.MaxInt32)),
		unix.SO_RCVBUF: s.Size("rcvbuf", 0, "Receive"+help, params.Range(0, math.MaxInt32)),
	}
	return func(fd int) error {
		for option, size := range sizes {
			if size == 0 {
				continue
			}
			if err := unix.SetsockoptInt(fd, unix.SOL_SOCKET, option, size); err != nil {
				return fmt.Errorf("btl_tcp_sndbuf or btl_tcp_rcvbuf of %d bytes: %w", size, err)
			}
		}
		return nil
	}
}

func (c *component) Open(host *btl.Host) (err error) {
	c.host = host
	if host.Size > 1 {
		if c.network, err = peernet.Listen(c.config, &host.Host); err != nil {
			if host.Topology.Nodes() == 1 && !host.Named {
				return framework.Decline("%w", err) // shared memory may be all that the job needs
			}
			return err
		}
		host.Publish(c.network.Address())
		host.Log.Info("listening", "addresses", c.network.Places())
	}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return nil
}

func (c *component) serve() {
	if c.network != nil && !c.serving {
		c.serving = true
		c.network.Serve(c.lookUp, c.accept)
	}
}

func (c *component) AddProcs(peers []int) []btl.Route {
	c.serve() // only now can a caller's key be looked up
	routes := make([]btl.Route, len(peers))
	for i, rank := range peers {
		if e, err := c.endpoint(rank); err != nil {
			routes[i].Err = err
		} else {
			routes[i].Endpoint = e
		}
	}
	return routes
}

// endpoint returns the endpoint of a rank, which it makes on first use.
func (c *component) endpoint(rank int) (*endpoint, error) {
	if rank == c.host.Rank {
		return nil, errors.New("a process does not connect to itself")
	}
	if e := c.endpoints[rank]; e != nil {
		return e, nil
	}
	if c.network == nil {
		return nil, errors.New("a job of one rank does not listen")
	}
	if !c.host.HasAddress(rank) { // then only the launcher can tell whether the next BTL must be asked
		address, err := c.host.Address(rank)
		if err == nil {
			_, err = c.network.Peer(rank, address)
		}
		if err != nil {
			return nil, err
		}
	}
	e := &endpoint{c: c, rank: rank}
	c.endpoints[rank] = e
	return e, nil
}

var errGivenUp = errors.New("the peer has been given up")

func (c *component) DelProcs(peers []int) {
	for _, rank := range peers {
		e := c.endpoints[rank]
		if e == nil {
			e = &endpoint{c: c, rank: rank} // so that it cannot connect later
			c.endpoints[rank] = e
		}
		e.drain()
		if e.end(errGivenUp); rank >= c.host.Size {
			c.forget(rank)
		}
	}
}
