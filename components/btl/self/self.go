// Package self is the BTL through which a process sends to itself.
package self

import (
	"errors"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/params"
)

const (
	// queueLimit is how many copied bytes and headers wait before Send refuses.
	queueLimit = 1 << 20
	minFrame   = 64 << 10
	maxLoan    = 4 << 20
)

var errOtherProcess = errors.New("it reaches only this process")

// Factory returns the component's factory.
func Factory() framework.Factory {
	info := framework.Info{Name: "self", Priority: 65536, Always: true, Help: "Messages from a process to itself"}
	return btl.Framework.Factory(info, func(scope *params.Scope) btl.Component {
		return &component{eager: scope.Size("eager_limit", minFrame,
			"Largest message that is copied and sent before its receive is posted", params.Range(0, 1<<30))}
	})
}

// component is its own endpoint. Frames wait in a queue until the next poll,
// because delivering them from inside Send would reenter the sender.
type component struct {
	host    *btl.Host
	eager   int
	queue   batch
	spare   batch
	refused bool
}

type batch struct {
	frames []frame
	copies []byte
}

type frame struct {
	header  btl.Header
	payload []byte
	loan    btl.Loan
}

func (c *component) Open(host *btl.Host) error {
	c.host = host
	host.DeclareDurable()
	return nil
}

func (c *component) AddProcs(peers []int) []btl.Route {
	routes := make([]btl.Route, len(peers))
	for i, peer := range peers {
		if peer == c.host.Rank {
			routes[i].Endpoint = c
		} else {
			routes[i].Err = errOtherProcess
		}
	}
	return routes
}

func (c *component) DelProcs(peers []int) {
	for _, peer := range peers {
		if peer == c.host.Rank {
			c.Run()
		}
	}
}

func (c *component) Close() error {
	c.queue, c.refused = batch{}, false
	return nil
}

func (c *component) Limits() btl.Limits {
	return btl.Limits{Eager: c.eager, Frame: max(c.eager, minFrame), Loan: maxLoan}
}

func (c *component) Send(h *btl.Header, payload datatype.Data) bool {
	if !c.hasRoom() {
		return false
	}
	// If append moves the copies, earlier frames keep the old array.
	start := len(c.queue.copies)
	c.queue.copies = append(c.queue.copies, make([]byte, payload.Len())...)
	payload.Pack(c.queue.copies[start:])
	c.add(frame{header: *h, payload: c.queue.copies[start:]})
	return true
}

func (c *component) Lend(h *btl.Header, payload []byte, loan btl.Loan) bool {
	if !c.hasRoom() {
		return false
	}
	c.add(frame{*h, payload, loan})
	return true
}

func (c *component) hasRoom() bool {
	c.refused = len(c.queue.copies)+len(c.queue.frames)*btl.HeaderSize >= queueLimit
	return !c.refused
}

func (c *component) add(f frame) {
	if len(c.queue.frames) == 0 {
		c.host.Progress.Defer(c)
	}
	c.queue.frames = append(c.queue.frames, f)
}

// Run delivers the frames that are queued.
func (c *component) Run() {
	due, refused := c.queue, c.refused
	c.queue, c.spare, c.refused = c.spare, batch{}, false
	for i := range due.frames {
		f := &due.frames[i]
		c.host.Deliver(c.host.Rank, &f.header, f.payload)
		if f.loan != nil {
			f.loan.Return(nil)
		}
	}
	clear(due.frames)
	c.spare = batch{due.frames[:0], due.copies[:0]}
	if refused {
		c.host.Ready(c.host.Rank)
	}
}
