package ob1

import (
	"math/bits"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/pml"
)

// message is a copy of the first frame of a message that has no receive yet.
type message struct {
	entry   entry[*message]
	from    *peer
	header  btl.Header
	payload []byte
}

// describe fills in a status field by field, which is much faster than a copy of one just built.
func describe(s *pml.Status, h *btl.Header, from, bytes int) {
	s.Context, s.Source, s.Dest, s.Tag, s.Flags = h.Context, h.Source, h.Dest, h.Tag, h.Flags
	s.Peer, s.Bytes = from, bytes
}

// Status implements pml.Message.
func (msg *message) Status() (status pml.Status) {
	size := len(msg.payload)
	if msg.header.Op == frameAnnounce {
		size = int(msg.header.Arg)
	}
	describe(&status, &msg.header, msg.from.rank, size)
	return status
}

// poolLimit bounds the memory of the messages that are kept for reuse.
const poolLimit = 4 << 20

// messagePool keeps used messages by the capacity of their payload, a power of two.
type messagePool struct {
	bySize [bits.UintSize][]*message
	bytes  int
}

func sizeClass(n int) int { return bits.Len(uint(max(n, 16) - 1)) }

// hold returns a message with a copy of the frame.
func (pool *messagePool) hold(from *peer, h *btl.Header, payload []byte) *message {
	var msg *message
	class := sizeClass(len(payload))
	if spare := pool.bySize[class]; len(spare) > 0 {
		last := len(spare) - 1
		msg, spare[last] = spare[last], nil
		pool.bySize[class] = spare[:last]
		pool.bytes -= cap(msg.payload) + eagerOverhead
	} else {
		msg = &message{payload: make([]byte, 1<<class)}
		msg.entry.value = msg
	}
	msg.from, msg.header = from, *h
	msg.entry.key = key{h.Context, h.Source, h.Dest, h.Tag}
	msg.payload = msg.payload[:len(payload)]
	copy(msg.payload, payload)
	return msg
}

func (pool *messagePool) put(msg *message) {
	if cost := cap(msg.payload) + eagerOverhead; pool.bytes+cost <= poolLimit {
		class := sizeClass(cap(msg.payload))
		pool.bySize[class] = append(pool.bySize[class], msg)
		pool.bytes += cost
	}
}
