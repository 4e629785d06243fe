package tcp

import (
	"encoding/binary"
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// outbox is what the socket has yet to take: first its own bytes, then borrowed ones.
type outbox struct {
	buffer   []byte
	sent     int // of buffer
	borrowed []byte
	loan     btl.Loan // of borrowed, unless that is borrowed only for the length of a Send
	splicing bool     // borrowed is to be spliced
}

func (o *outbox) own() []byte { return o.buffer[o.sent:] }

func (o *outbox) empty() bool { return len(o.buffer) == 0 && len(o.borrowed) == 0 }

// extend adds n bytes for the caller to fill.
func (o *outbox) extend(n int) []byte {
	if o.sent > 0 && len(o.buffer)+n > cap(o.buffer) {
		o.buffer, o.sent = append(o.buffer[:0], o.own()...), 0
	}
	start := len(o.buffer)
	o.buffer = slices.Grow(o.buffer, n)[:start+n]
	return o.buffer[start:]
}

func (o *outbox) addPrefix(h *btl.Header, length int) {
	b := o.extend(prefixSize)
	binary.LittleEndian.PutUint32(b, uint32(length))
	h.Encode(b[lengthSize:])
}

func (o *outbox) addPayload(payload datatype.Data) { payload.Pack(o.extend(payload.Len())) }

func (o *outbox) addSignal(signal uint32) {
	binary.LittleEndian.PutUint32(o.extend(lengthSize), signal)
}

// keep copies what is left of the borrowed bytes.
func (o *outbox) keep() {
	copy(o.extend(len(o.borrowed)), o.borrowed)
	o.borrowed = nil
}

// consume drops the first n bytes.
func (o *outbox) consume(n int) {
	if own := len(o.own()); n < own {
		o.sent += n
	} else {
		o.buffer, o.sent, o.borrowed = o.buffer[:0], 0, o.borrowed[n-own:]
	}
}
