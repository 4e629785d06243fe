package collective

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/profile"
)

// RecordStart tells the runtime's Recorder of the nonblocking call that is about to be started.
func (c *Comm) RecordStart(a *Args) *profile.Collective { return c.record(a).Start(c.entered + 1) }

// record returns the communicator's history, and tells it the bytes of a call whose count does not give them.
func (c *Comm) record(a *Args) *profile.History {
	if c.history == nil {
		c.beginHistory()
	}
	if a.Op != coll.Allreduce && a.Op != coll.Barrier && a.Op != coll.Reduce { // no such call ends in one of these
		c.history.Moves(a.Moved())
	}
	return c.history
}

func (c *Comm) beginHistory() {
	first := c.spec.Members.Proc(0)
	if c.spec.Remote.Len() > 0 {
		first = min(first, c.spec.Remote.Proc(0))
	}
	c.history = c.rt.Recorder.NewHistory(c.spec.Context, first)
}

// Moved returns the bytes that this rank gives to a call, or else those that it gets.
func (a *Args) Moved() int {
	var send, recv []datatype.Data
	if a.Blocks != nil {
		send, recv = a.Blocks.Send, a.Blocks.Recv
	}
	if given := bytesIn(a.Send, send); given > 0 {
		return given
	}
	return bytesIn(a.Recv, recv)
}

func bytesIn(space datatype.Data, blocks []datatype.Data) (n int) {
	for _, block := range blocks {
		n += block.Len()
	}
	return max(n, space.Len())
}
