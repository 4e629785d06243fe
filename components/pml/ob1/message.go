package ob1

import (
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/sizeclass"
)

// message is a copy of the first frame of a message that has no receive yet.
type message struct {
	entry   entry[*message]
	from    *peer
	header  btl.Header
	payload []byte
	room    []byte // the pool's, which is payload unless that was fetched

	queued   bool
	reserved int    // of the budget's reserve, in place of credit
	fetch    *fetch // while it is under way
}

// describe fills in a status field by field, which is much faster than a copy of one just built.
func describe(s *pml.Status, h *btl.Header, from, bytes int) {
	s.Context, s.Source, s.Dest, s.Tag, s.Flags = h.Context, h.Source, h.Dest, h.Tag, h.Flags
	s.Peer, s.Bytes = from, bytes
}

// Status implements pml.Message.
func (msg *message) Status() (status pml.Status) {
	size := len(msg.payload)
	if msg.header.Op == frameRTS {
		size = int(msg.header.Arg)
	}
	describe(&status, &msg.header, msg.from.rank, size)
	return status
}

const (
	// keptMessages bounds the payload of the messages that are kept for reuse.
	keptMessages = 4 << 20

	// smallestRoom is about what the rest of a message takes, so that the bound holds for empty ones too.
	smallestRoom = 128
)

// hold returns a message with a copy of the frame.
func (m *module) hold(from *peer, h *btl.Header, payload []byte) *message {
	size := max(len(payload), smallestRoom)
	msg, ok := m.messages.Get(size)
	if !ok {
		msg = &message{room: make([]byte, sizeclass.Round(size))}
		msg.entry.value = msg
	}
	msg.from, msg.header, msg.entry.key = from, *h, keyOf(h.Source, h.Tag)
	msg.payload = msg.room[:copy(msg.room, payload)]
	return msg
}

// cost returns the credit that a message's first frame has taken.
func cost(h *btl.Header, payload []byte) int {
	switch {
	case h.Op == frameEager:
		return len(payload) + eagerOverhead
	case hasKey(h):
		return 0
	}
	return len(payload)
}

// release ends a message that is in no queue, and gives back what it has taken.
func (m *module) release(msg *message) {
	if msg.reserved == 0 {
		m.repay(msg.from, cost(&msg.header, msg.payload))
	}
	m.budget.reserve += msg.reserved
	msg.reserved, msg.payload = 0, nil
	m.messages.Put(msg, len(msg.room))
}
