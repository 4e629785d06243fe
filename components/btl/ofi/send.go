//go:build libfabric && cgo

package ofi

import (
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/components/btl/ofi/internal/fi"
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
)

func (p *peer) Limits() btl.Limits { return p.limits }

func (p *peer) Send(h *btl.Header, payload datatype.Data) bool {
	n := payload.Len()
	if p.err != nil || p.sent-p.acked >= window || !p.hasSlot() {
		p.blocked = true
		return false
	}
	s := p.newMessage(kindFrame, frameStart+n)
	if s == nil {
		return false
	}
	h.Encode(s.Data[prefixSize:])
	payload.Pack(s.Data[frameStart:s.size])
	p.sent += weight(n)
	p.launch(s)
	return true
}

// tell sends a message that is not a frame.
func (p *peer) tell(k kind, serial uint64) {
	if p.err != nil {
		return
	}
	if s := p.newMessage(k, controlSize); s != nil {
		binary.LittleEndian.PutUint64(s.Data[prefixSize:], serial)
		p.launch(s)
	}
}

// acknowledge tells the peer what has been taken, unless it knows.
func (p *peer) acknowledge() {
	if p.told != p.taken {
		p.tell(kindAck, 0)
	}
}

func (p *peer) newMessage(k kind, size int) *slot {
	s := p.takeSlot(size)
	if s != nil {
		p.told = p.taken
		(&prefix{k, p.cookie, uint32(p.host.Rank), p.sent, p.taken}).encode(s.Data)
	}
	return s
}

// launch starts the operation of a slot, or has it wait until the provider takes it.
func (p *peer) launch(s *slot) {
	if len(p.waiting) > 0 || !p.start(s) {
		if p.waiting = append(p.waiting, s); len(p.waiting) == 1 {
			p.stalled, p.stalledAt = append(p.stalled, p), time.Now()
		}
	}
	p.monitor()
	p.stayBusy()
}

// start reports whether the provider had room.
func (p *peer) start(s *slot) bool {
	var done bool
	var err error
	if !s.isAccess {
		done, err = p.endpoint.Send(s.Buffer, s.size, p.entry)
	} else {
		err = p.startAccess(s)
	}
	switch {
	case err != nil && errors.Is(err, fi.ErrAgain):
		return false
	case err != nil || done:
		p.end(s, err)
	default:
		s.started = true
	}
	return true
}

// end ends the operation of a slot.
func (p *peer) end(s *slot, err error) {
	if s.isAccess {
		p.endAccess(s, err)
	} else if err != nil {
		p.fail(err)
	}
	p.freeSlot(s)
}

// retry offers the provider what it has refused, and reports whether it took any.
func (c *component) retry() (moved bool) {
	c.stalled = slices.DeleteFunc(c.stalled, func(p *peer) bool {
		for p.err == nil && len(p.waiting) > 0 && p.start(p.waiting[0]) {
			p.waiting, p.stalledAt, moved = p.waiting[1:], time.Now(), true
		}
		return p.err != nil || len(p.waiting) == 0
	})
	return moved
}
