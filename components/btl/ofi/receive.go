//go:build libfabric && cgo

package ofi

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/ompi-go/ompi-go/components/btl/ofi/internal/fi"
)

// postReceives gives the provider the buffers that have been emptied, as far as it has room.
func (c *component) postReceives() error {
	for last := len(c.spent) - 1; last >= 0; last-- {
		if err := c.endpoint.Receive(c.spent[last].Buffer); errors.Is(err, fi.ErrAgain) {
			break
		} else if err != nil {
			return err
		}
		c.spent = c.spent[:last]
	}
	return nil
}

// receive handles a message, which is the provider's again when it returns.
func (c *component) receive(message []byte) {
	var m prefix
	if !m.decode(message) || m.cookie != c.own.Cookie || int(m.from) >= len(c.peers) || int(m.from) == c.host.Rank {
		c.host.Log.Warn("dropped a message that is not from this job", "bytes", len(message))
		return
	}
	p := c.peer(int(m.from))
	if p.dropped {
		return
	}
	if err := p.resolve(); err != nil {
		p.fail(err) // no answer can reach it, but what it has sent is still good
	}
	if gain := m.taken - p.acked; gain != 0 && gain <= p.sent-p.acked { // otherwise a later one has overtaken it
		p.acked = m.taken
		p.progress++
		p.offerRoom()
	}
	switch m.kind {
	case kindFrame:
		p.receiveFrame(m.position, message)
	case kindAck:
	case kindClosing:
		p.prompt = true
		p.acknowledge()
	default:
		p.negotiate(m.kind, binary.LittleEndian.Uint64(message[prefixSize:]))
	}
}

func (p *peer) receiveFrame(position uint32, message []byte) {
	if position == p.taken && p.mayTake() && (len(p.early) == 0 || p.early[position] == nil) {
		p.take(message)
		p.takeEarly()
		return
	}
	if position-p.taken >= window || p.early[position] != nil {
		p.fail(fmt.Errorf("its frame at %d is repeated or outside the window, which starts at %d", position, p.taken))
		return
	}
	// Keeping it in place could leave no buffer for the frame that it waits for.
	if p.early == nil {
		p.early = map[uint32][]byte{}
	}
	if p.early[position] = bytes.Clone(message); !p.mayTake() {
		p.schedule()
	}
}

// mayTake reports whether a frame can be delivered now, or is of no more use.
func (c *component) mayTake() bool { return !c.awaiting || c.closing }

// take handles the frame whose turn it is.
func (p *peer) take(message []byte) {
	p.taken += weight(len(message) - frameStart)
	if !p.closing {
		p.header.Decode(message[prefixSize:])
		p.host.Deliver(p.rank, &p.header, message[frameStart:])
	}
	if p.prompt || p.taken-p.told >= window/2 {
		p.acknowledge()
	}
	p.monitor()
}

func (p *peer) takeEarly() {
	for len(p.early) > 0 {
		message, ok := p.early[p.taken]
		if !ok {
			return
		}
		delete(p.early, p.taken)
		p.take(message)
	}
}
