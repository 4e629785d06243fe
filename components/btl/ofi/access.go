//go:build libfabric && cgo

package ofi

import (
	"fmt"

	"github.com/ompi-go/ompi-go/components/btl/ofi/internal/fi"
	"github.com/ompi-go/ompi-go/framework/btl"
)

const (
	// largestAccess is as much as a frame may have to wait behind, for each slot of the peer's.
	largestAccess = 4 << 20

	// An access of up to largestCopied bytes goes through its slot, which is registered already.
	largestCopied = 16 << 10
)

// access is the part of a slot that a put, a get or an atomic needs.
type access struct {
	isAccess bool
	op       btl.AccessOp
	data     []byte
	borrows  bool // the provider uses data itself
	place    fi.Place
	atomic   btl.Atomic
	lease    *lease   // nil for an offer
	loan     btl.Loan // nil once the peer has been dropped
}

// outcome is a loan that is due.
type outcome struct {
	loan btl.Loan
	err  error
}

// RemoteLimits implements btl.Remote.
func (p *peer) RemoteLimits() (btl.RemoteLimits, error) {
	switch {
	case p.noRemote != nil:
		return btl.RemoteLimits{}, p.noRemote
	case !p.offersRMA:
		return btl.RemoteLimits{}, fmt.Errorf("rank %d offers none", p.rank)
	}
	limits := btl.RemoteLimits{
		Size: min(largestAccess, p.endpoint.MaxSize), Offloaded: true,
		Atomic32: p.endpoint.Atomics(4), Atomic64: p.endpoint.Atomics(8),
	}
	if p.endpoint.Core() == "tcp" { // a card has begun a read before a frame could be copied
		limits.Lead = tcpFrame
	}
	return limits, nil
}

func (p *peer) Put(data []byte, to btl.Address, loan btl.Loan) bool {
	return p.access(access{op: btl.AccessPut, data: data, loan: loan}, to)
}

func (p *peer) Get(data []byte, from btl.Address, loan btl.Loan) bool {
	return p.access(access{op: btl.AccessGet, data: data, loan: loan}, from)
}

func (p *peer) Atomic(a btl.Atomic, before []byte, at btl.Address, loan btl.Loan) bool {
	return p.access(access{op: btl.AccessAtomic, data: before, atomic: a, loan: loan}, at)
}

// Flush waits for the puts to end, which they do only when they have arrived.
func (p *peer) Flush(loan btl.Loan) bool {
	if p.err != nil || p.puts > 0 {
		p.blocked = true
		return false
	}
	p.returnLoans()
	loan.Return(nil)
	return true
}

func (p *peer) access(a access, at btl.Address) bool {
	k, n := decodeKey(at.Key), len(a.data)
	if p.err == nil && k.serial != 0 {
		a.lease = p.lease(k.serial)
	}
	switch {
	case p.err != nil || !p.hasSlot() || a.lease != nil && a.lease.state == asked:
		p.blocked = true
		return false
	case at.Offset < 0 || uint64(at.Offset)+uint64(n) > k.size || a.lease != nil && a.lease.state != granted:
		a.loan.Return(errNoRegion)
		return true
	case n == 0:
		a.loan.Return(nil)
		return true
	}
	a.isAccess, a.borrows = true, n > min(largestCopied, p.limits.Frame)
	a.place = fi.Place{Peer: p.entry, Address: k.address + uint64(at.Offset), Key: k.provider}
	s := p.takeAccessSlot(&a)
	if s == nil {
		return p.err == nil
	}
	if s.access = a; a.lease != nil {
		a.lease.accesses++
	}
	if a.op == btl.AccessPut {
		p.puts++
	}
	p.expect(n)
	if p.launch(s); p.endpoint.Naps() {
		p.tell(kindAck, 0) // keeps the target awake
	}
	return true
}

// takeAccessSlot returns one that is ready for a. Otherwise the peer has failed, or the loan has been returned.
func (p *peer) takeAccessSlot(a *access) *slot {
	if !a.borrows {
		s := p.takeSlot(len(a.data))
		if s != nil && a.op == btl.AccessPut {
			copy(s.Data, a.data)
		}
		return s
	}
	s, role := p.takeSlot(0), fi.Destination
	if a.op == btl.AccessPut {
		role = fi.Source
	}
	if s != nil {
		if err := p.endpoint.Borrow(s.Buffer, a.data, role); err != nil {
			p.freeSlot(s)
			a.loan.Return(err)
			return nil
		}
	}
	return s
}

func (p *peer) startAccess(s *slot) error {
	switch s.op {
	case btl.AccessPut:
		return p.endpoint.Write(s.Buffer, len(s.data), s.place)
	case btl.AccessGet:
		return p.endpoint.Read(s.Buffer, len(s.data), s.place)
	default:
		return p.endpoint.Atomic(s.Buffer, s.atomic, len(s.data), s.place)
	}
}

func (p *peer) endAccess(s *slot, err error) {
	a := s.access
	s.access = access{}
	s.Release()
	if a.op == btl.AccessPut {
		p.puts--
	} else if !a.borrows && a.loan != nil && err == nil {
		copy(a.data, s.Data)
	}
	if a.lease != nil {
		a.lease.accesses--
		p.release(a.lease)
	}
	if p.progress++; a.loan != nil {
		p.ended = append(p.ended, outcome{a.loan, err})
		p.schedule()
	}
}

// returnLoans may be called again by a loan's owner.
func (p *peer) returnLoans() {
	for p.returned < len(p.ended) {
		o := p.ended[p.returned]
		p.ended[p.returned] = outcome{}
		p.returned++
		o.loan.Return(o.err)
	}
	p.ended, p.returned = p.ended[:0], 0
}
