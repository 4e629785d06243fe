package unix

import (
	"context"
	"encoding/binary"
	"net"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// A connection starts with the sender's rank, as a word. Each frame is the length
// of its payload as a word, its header, and the payload.
const (
	word    = 4
	goodbye = 1<<32 - 1 // in place of a length: the sender has finalized
)

// endpoint sends to one peer.
type endpoint struct {
	*transport
	rank    int
	address string

	frames  chan []byte // nil until the first
	refused atomic.Bool // the session waits for Ready
	orderly bool        // set before frames is closed
	hangUp  context.CancelFunc
}

func (e *endpoint) Limits() btl.Limits { return btl.Limits{Eager: min(8<<10, e.frame), Frame: e.frame} }

func (e *endpoint) Send(h *btl.Header, payload datatype.Data) bool {
	if e.frames == nil {
		e.connect()
	}
	if len(e.frames) == cap(e.frames) {
		// Look again after asking for Ready: the writer may have emptied the queue meanwhile.
		if e.refused.Store(true); len(e.frames) == cap(e.frames) {
			return false
		}
	}
	frame := make([]byte, word+btl.HeaderSize+payload.Len())
	binary.LittleEndian.PutUint32(frame, uint32(payload.Len()))
	h.Encode(frame[word:])
	payload.Pack(frame[word+btl.HeaderSize:])
	e.frames <- frame
	return true
}

func (e *endpoint) connect() {
	ctx, hangUp := context.WithCancel(context.Background())
	e.frames, e.hangUp = make(chan []byte, e.depth), hangUp
	e.goroutines.Go(func() {
		defer hangUp()
		if err := e.write(ctx); err != nil {
			e.post(func() { e.fail(e.rank, err) })
		}
	})
}

func (e *endpoint) write(ctx context.Context) error {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: e.address})
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	if err := checkUser(conn); err != nil {
		return err
	}
	for err = writeWord(conn, uint32(e.host.Rank)); err == nil; {
		select {
		case <-ctx.Done():
			return nil
		case frame, more := <-e.frames:
			if !more && e.orderly {
				return writeWord(conn, goodbye)
			} else if !more {
				return nil
			}
			if e.refused.Swap(false) {
				e.post(func() { e.host.Ready(e.rank) })
			}
			_, err = conn.Write(frame)
		}
	}
	return err
}

func writeWord(conn net.Conn, n uint32) error { return binary.Write(conn, binary.LittleEndian, n) }
