package collective

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/profile"
)

// Meet tells the runtime's Recorder of the call that is about to be entered.
func (c *Comm) Meet(a *Args) *profile.Meeting {
	first := c.spec.Members.Proc(0)
	if c.spec.Remote.Len() > 0 {
		first = min(first, c.spec.Remote.Proc(0))
	}
	return c.rt.Recorder.Meet(&c.meetings, profile.Turn{Context: c.spec.Context, First: first, Count: c.entered + 1}, a.Moved(), a.Blocking)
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
