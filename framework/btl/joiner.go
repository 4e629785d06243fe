package btl

import (
	"context"
	"errors"
	"net"
	"slices"

	"github.com/ompi-go/ompi-go/mpierr"
)

// Joiner is a BTL through which jobs that have started apart can meet. It must be a framework.Grower.
type Joiner interface {
	// Introduce returns the address for the processes of another job, in place of the one that was
	// published. Unless otherHosts is set, those are on this machine. It needs the instance's lock.
	Introduce(otherHosts bool) ([]byte, error)

	// OpenPort and DialPort are called without the lock.
	OpenPort(otherHosts bool) (Port, error)
	DialPort(ctx context.Context, name string) (net.Conn, error)
}

// Port takes calls from those who hold its name, and from nobody else. Its methods need no lock.
type Port interface {
	// Name has at most 255 bytes, and neither a space nor "=".
	Name() string
	Accept(ctx context.Context) (net.Conn, error)
	Close()
}

// ErrDeparted is the error of a process of another job that has ended when it shared no
// communicator with this one. That is no failure, and all that was kept for it can go.
var ErrDeparted = mpierr.New(mpierr.ProcFailed, "the process belongs to another job, and has ended")

// ErrJobEnded is the cause that a Joiner gives for the loss of another job's process that has finalized.
var ErrJobEnded = errors.New("it has finalized")

// Joiner returns the best BTL that is one.
func (c *Controls) Joiner() (Joiner, error) {
	for _, h := range c.hosts {
		if joiner, ok := h.component.(Joiner); ok {
			return joiner, nil
		}
	}
	return nil, mpierr.New(mpierr.UnsupportedOperation, "no BTL reaches other jobs, as tcp would (%s); see the btl parameter", c.stack.Explain())
}

// Introduce returns this process's addresses for another job, by the names of their BTLs.
func (c *Controls) Introduce(otherHosts bool) (map[string][]byte, error) {
	if _, err := c.Joiner(); err != nil {
		return nil, err
	}
	own := map[string][]byte{}
	for _, h := range c.hosts {
		if joiner, ok := h.component.(Joiner); ok {
			address, err := joiner.Introduce(otherHosts)
			if err != nil {
				return nil, err
			}
			own[h.name] = slices.Clone(address)
		} else if h.address != nil && h.serves(c.size) {
			own[h.name] = h.address
		}
	}
	return own, nil
}

// forget has the peers that have departed share one link, whose counts are in their BTL's.
func (r *Router) forget(peer int) {
	link := r.links[peer]
	if link == nil || link.host == nil || !errors.Is(link.err, ErrDeparted) {
		return
	}
	traffic := &link.host.traffic
	traffic.FramesSent, traffic.BytesSent = traffic.FramesSent+link.messages, traffic.BytesSent+link.messageBytes
	link.messages, link.messageBytes, r.arrived[peer] = 0, 0, 0
	if link.host.departed == nil {
		link.host.departed = link
	}
	r.links[peer] = link.host.departed
}
