package tcp

import (
	"encoding/binary"
	"errors"
	"fmt"
	"syscall"

	"github.com/ompi-go/ompi-go/framework/btl"
)

// A frame is the length of its payload in four bytes, the header, and the payload.
const (
	lengthSize = 4
	prefixSize = lengthSize + btl.HeaderSize
	maxPayload = 4 << 20

	// wantsReceipt is added to the length of a frame whose arrival is to be confirmed.
	wantsReceipt = 1 << 31

	// Two lengths are signals, which have neither header nor payload.
	goodbye = 1<<32 - 1 // the last that a finalizing rank sends
	receipt = 1<<32 - 2 // for the oldest frame that wants one
)

// A connection's input buffer starts small, and grows to readSize if it is kept
// busy. Only a frame that has no place to go makes it larger.
const (
	firstReadSize = 4 << 10
	readSize      = 32 << 10
)

var errGoodbye = errors.New("it has finalized")

// sink takes decoded frames. It is a [btl.Host].
type sink interface {
	Place(peer int, h *btl.Header, n int) []byte
	Deliver(peer int, h *btl.Header, payload []byte)
}

// decoder cuts a stream into frames. Read into space, then call advance.
type decoder struct {
	buffer []byte // its length is what has arrived of the next frame
	wanted int    // the size of that frame, if it is to be buffered whole
	header btl.Header

	placed []byte // where the payload of that frame is bound
	filled int

	confirm  bool // that frame wants a receipt
	owed     int  // receipts that are yet to be sent
	receipts int  // those that have come, and are yet to be taken

	wasReset func() bool // if not nil, whether the connection is reset, so that spliced pages may have changed
}

// space returns where the next bytes go. It is never empty.
func (d *decoder) space() []byte {
	if d.placed != nil {
		return d.placed[d.filled:]
	}
	d.reserve(firstReadSize)
	// Reading far ahead would mean copying what might have been placed.
	return d.buffer[len(d.buffer):min(cap(d.buffer), max(d.wanted+prefixSize, readSize))]
}

func (d *decoder) reserve(size int) {
	if size > cap(d.buffer) {
		d.buffer = append(make([]byte, 0, max(size, min(2*cap(d.buffer), maxPayload))), d.buffer...)
	}
}

// advance takes n more bytes, and delivers the frames that they complete.
func (d *decoder) advance(n, peer int, to sink) error {
	if d.placed != nil {
		if d.filled += n; d.filled == len(d.placed) {
			payload := d.placed
			d.placed = nil
			return d.deliver(peer, payload, to)
		}
		return nil
	}
	all := d.buffer[:len(d.buffer)+n]
	if len(all) < d.wanted {
		d.buffer = all
		return nil
	}
	rest, err := d.cut(all, peer, to)
	d.buffer = append(d.buffer[:0], rest...)
	if len(all) == cap(all) && cap(all) < readSize {
		d.reserve(readSize)
	}
	d.reserve(d.wanted)
	return err
}

func (d *decoder) deliver(peer int, payload []byte, to sink) error {
	if d.confirm {
		if d.wasReset != nil && d.wasReset() {
			return syscall.ECONNRESET
		}
		d.owed++
	}
	to.Deliver(peer, &d.header, payload)
	return nil
}

// cut delivers the whole frames in b, and returns what must be kept of the next.
func (d *decoder) cut(b []byte, peer int, to sink) (rest []byte, err error) {
	d.wanted = 0
	for len(b) >= lengthSize {
		word := binary.LittleEndian.Uint32(b)
		length := word &^ wantsReceipt
		switch {
		case word == goodbye:
			return nil, errGoodbye
		case word == receipt:
			d.receipts++
			b = b[lengthSize:]
			continue
		case length > maxPayload:
			return nil, fmt.Errorf("it sent a frame of %d bytes, and the limit is %d", length, maxPayload)
		case len(b) < prefixSize:
			return b, nil
		}
		d.header.Decode(b[lengthSize:])
		d.confirm = word != length
		end := prefixSize + int(length)
		if end <= len(b) {
			if err := d.deliver(peer, b[prefixSize:end:end], to); err != nil {
				return nil, err
			}
			b = b[end:]
			continue
		}
		// A small frame is not worth a read of its own.
		if length >= firstReadSize {
			if place := to.Place(peer, &d.header, int(length)); len(place) == int(length) {
				d.placed, d.filled = place, copy(place, b[prefixSize:])
				return nil, nil
			}
		}
		d.wanted = end
		break
	}
	return b, nil
}
