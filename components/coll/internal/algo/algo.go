// Package algo holds the collective algorithms that the built-in components
// choose among.
//
// Each works for any number of ranks, in place or not, and keeps rank order in
// reductions unless it says that it needs a commutative operator. Only those
// that say so take an intercommunicator. A barrier is an allreduce of no bytes.
package algo

import "github.com/ompi-go/ompi-go/framework/coll"

// Algorithm adds this rank's steps for a call to b.
type Algorithm func(b *coll.Builder, c *coll.Call, t Tuning)

// Tuning holds the knobs of the algorithms. Each reads those that it has.
type Tuning struct {
	Segment  int // bytes in each message of a pipeline; 0 for all at once
	Fanout   int // the radix of a k-nomial tree, or the number of chains
	Requests int // peers served at once; 0 for all
}

// Plan returns this rank's plan for c, under the given name.
func (a Algorithm) Plan(name string, c *coll.Call, t Tuning) coll.Plan {
	var b coll.Builder
	a(&b, c, t)
	return b.Plan(name)
}

// nothing is the payload of a message that only signals.
var nothing = coll.Range{Space: coll.TempSpace}

// combiner reduces a peer's data with this rank's.
type combiner struct {
	b       *coll.Builder
	scratch coll.Range
}

// landing returns where to receive the operand that is to be reduced with mine
// into dst: dst itself unless mine is there, which spares a buffer.
func (m *combiner) landing(dst, mine coll.Range) coll.Range {
	if dst != mine || dst.Len == 0 {
		return dst
	}
	if m.scratch.Len < dst.Len {
		m.scratch = m.b.Temp(dst.Len)
	}
	return m.scratch.Slice(0, dst.Len)
}

// absorb receives from peer, waits, and sets dst to the two operands reduced.
func (m *combiner) absorb(dst, mine coll.Range, peer int, mineFirst bool) {
	theirs := m.landing(dst, mine)
	m.b.Recv(peer, theirs)
	m.b.Wait()
	m.reduce(dst, mine, theirs, mineFirst)
}

// trade is like absorb, and meanwhile sends src to the same peer.
func (m *combiner) trade(dst, mine, src coll.Range, peer int, mineFirst bool) {
	theirs := m.landing(dst, mine)
	m.b.Exchange(peer, src, peer, theirs)
	m.reduce(dst, mine, theirs, mineFirst)
}

func (m *combiner) reduce(dst, mine, theirs coll.Range, mineFirst bool) {
	if mineFirst {
		m.b.Reduce(dst, mine, theirs)
	} else {
		m.b.Reduce(dst, theirs, mine)
	}
}
