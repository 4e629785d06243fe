package portals4

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
	"github.com/ompi-go/ompi-go/framework/btl"
)

const (
	// The most accesses that are under way, to all peers and to one.
	maxAccesses  = 256
	peerAccesses = 64

	// accessBit is in the token of an access, and in no other.
	accessBit = 1 << 63

	allAtomics = btl.AtomicAdd | btl.AtomicAnd | btl.AtomicOr | btl.AtomicXor | btl.AtomicSwap | btl.AtomicCompareSwap
)

var errNoRegion = errors.New("the peer has no region that holds the access")

// access is a put, a get or an atomic, until its Ack or its Reply.
type access struct {
	to      *peer
	op      btl.AccessOp
	data    []byte
	md      ptl.MD // of data, for a put or a get
	operand buffer // and behind it the old value, for an atomic
	loan    btl.Loan
}

// RemoteLimits implements btl.Remote.
func (p *peer) RemoteLimits() (btl.RemoteLimits, error) {
	switch {
	case p.limits.Loan < btl.MinFrame:
		return btl.RemoteLimits{}, fmt.Errorf("btl_portals4_max_msg_size is less than %d", btl.MinFrame)
	case p.regionLimit == 0:
		return btl.RemoteLimits{}, errors.New("the interface has no entries to spare")
	}
	limits := btl.RemoteLimits{Size: p.limits.Loan, Offloaded: true, Atomic32: allAtomics, Atomic64: allAtomics}
	if p.network != nil { // a round trip over TCP is slow
		limits.Lead = p.limits.Frame
	}
	return limits, nil
}

func (p *peer) Put(data []byte, to btl.Address, loan btl.Loan) bool {
	return p.access(&access{op: btl.AccessPut, data: data, loan: loan}, to, btl.Atomic{})
}

func (p *peer) Get(data []byte, from btl.Address, loan btl.Loan) bool {
	return p.access(&access{op: btl.AccessGet, data: data, loan: loan}, from, btl.Atomic{})
}

func (p *peer) Atomic(a btl.Atomic, before []byte, at btl.Address, loan btl.Loan) bool {
	return p.access(&access{op: btl.AccessAtomic, data: before, loan: loan}, at, a)
}

// Flush waits for the puts to end, which they do only when they have been acknowledged.
func (p *peer) Flush(loan btl.Loan) bool {
	if p.err != nil || p.putting > 0 {
		p.block()
		return false
	}
	loan.Return(nil)
	return true
}

func (p *peer) access(a *access, at btl.Address, atomic btl.Atomic) bool {
	switch {
	case p.err != nil || !p.resumeAt.IsZero() || p.accessing == peerAccesses || len(p.accesses) == maxAccesses:
		p.block()
		return false
	case len(at.Key) != keySize || at.Offset < 0:
		a.loan.Return(errNoRegion)
		return true
	}
	p.tokens++
	op := ptl.Operation{
		Length: len(a.data), Target: p.name, PT: regionPortal,
		MatchBits: binary.LittleEndian.Uint64(at.Key), RemoteOffset: at.Offset, Token: p.tokens | accessBit,
	}
	switch err := p.issue(a, op, atomic); {
	case errors.Is(err, ptl.ErrNoSpace):
		p.release(a)
		p.backOff()
		p.block()
		return false
	case err != nil: // it may be the memory that is at fault
		p.release(a)
		a.loan.Return(err)
		return true
	}
	a.to, p.accesses[op.Token] = p, a
	if p.accessing++; a.op == btl.AccessPut {
		p.putting++
	}
	return true
}

var atomicOps = map[btl.AtomicOp]ptl.AtomicOp{
	btl.AtomicAdd: ptl.Sum, btl.AtomicAnd: ptl.BitAnd, btl.AtomicOr: ptl.BitOr, btl.AtomicXor: ptl.BitXor,
	btl.AtomicSwap: ptl.Swap, btl.AtomicCompareSwap: ptl.CompareSwap,
}

func (c *component) issue(a *access, op ptl.Operation, atomic btl.Atomic) (err error) {
	if a.op == btl.AccessAtomic {
		if a.operand, err = c.buffers.get(2 * op.Length); err != nil {
			return err
		}
		if op.MD, op.Offset = a.operand.md, a.operand.offset; op.Length == 4 {
			binary.NativeEndian.PutUint32(a.operand.memory, uint32(atomic.Operand))
		} else {
			binary.NativeEndian.PutUint64(a.operand.memory, atomic.Operand)
		}
		return callError("PtlFetchAtomic", c.ni.FetchAtomic(op, atomicOps[atomic.Op], atomic.Compare))
	}
	if a.md, err = c.ni.MDBind(a.data, c.results); err != nil {
		return callError("PtlMDBind", err)
	}
	if op.MD = a.md; a.op == btl.AccessPut {
		return callError("PtlPut", c.ni.Put(op))
	}
	return callError("PtlGet", c.ni.Get(op))
}

func callError(call string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", call, err)
}

// release gives back what issue has taken.
func (c *component) release(a *access) {
	if a.md != 0 {
		c.check(callError("PtlMDRelease", c.ni.MDRelease(a.md)))
	} else if a.operand.memory != nil {
		c.buffers.put(a.operand)
	}
}

// accessed handles an event of an access.
func (c *component) accessed(e *ptl.Event) {
	a := c.accesses[e.Token]
	if a == nil || e.Kind == ptl.EventSend && e.Status == ptl.OK { // two events may report one failure
		return
	}
	p, err := a.to, e.Err()
	delete(c.accesses, e.Token)
	if p.accessing--; a.op == btl.AccessPut {
		p.putting--
	}
	switch {
	case e.Status == ptl.Undeliverable:
		p.fail(fmt.Errorf("an access failed with %w", err))
	case e.Status == ptl.Dropped, err == nil && e.Moved != len(a.data):
		err = errNoRegion
	case err == nil && a.op == btl.AccessAtomic && a.loan != nil:
		copy(a.data, a.operand.memory[len(a.data):])
	}
	c.release(a)
	switch c.freed = true; {
	case a.loan == nil || c.closing:
	case err != nil && p.err != nil:
		p.undelivered = append(p.undelivered, a.loan)
	default:
		a.loan.Return(err)
	}
}

// failAccesses returns the loans of a peer that has been dropped.
func (p *peer) failAccesses() {
	loans := p.undelivered
	p.undelivered = nil
	for _, a := range p.accesses {
		if a.to == p && a.loan != nil {
			loans, a.loan = append(loans, a.loan), nil
		}
	}
	for _, loan := range loans {
		loan.Return(p.err)
	}
}
