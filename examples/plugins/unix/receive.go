package unix

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net"

	"github.com/ompi-go/ompi-go/framework/btl"
)

func (t *transport) accept() {
	for {
		conn, err := t.listener.AcceptUnix()
		if err != nil {
			t.post(func() { t.host.Log.Error("no more peers can connect", "error", err) })
			_ = t.listener.Close() // so that they hear of it
			return
		}
		t.goroutines.Go(func() { t.serve(conn) })
	}
}

func (t *transport) serve(conn *net.UnixConn) {
	ctx, hangUp := context.WithCancel(t.open)
	defer hangUp()
	context.AfterFunc(ctx, func() { _ = conn.Close() })

	in := bufio.NewReader(conn)
	if checkUser(conn) != nil {
		return
	}
	sender, err := readWord(in)
	if err != nil || int(sender) >= t.host.Size {
		return
	}
	rank := int(sender)
	t.post(func() { t.peer(rank).reading = true })
	err = t.read(ctx, in, func(h *btl.Header, payload []byte) {
		if t.peer(rank).dropped {
			hangUp()
		} else {
			t.host.Deliver(rank, h, payload)
		}
	})
	t.post(func() {
		t.peer(rank).reading = false
		t.fail(rank, err)
	})
}

// read posts a call of deliver for each frame, up to the goodbye.
func (t *transport) read(ctx context.Context, in io.Reader, deliver func(*btl.Header, []byte)) error {
	posted := make(chan struct{}, t.depth) // when it is full, the socket fills and holds the sender up
	for {
		length, err := readWord(in)
		switch {
		case err != nil:
			return fmt.Errorf("its connection ended: %w", err)
		case length == goodbye:
			return nil
		case int(length) > t.frame:
			return fmt.Errorf("it sent a frame of %d bytes", length)
		}
		frame := make([]byte, btl.HeaderSize+length)
		if _, err := io.ReadFull(in, frame); err != nil {
			return fmt.Errorf("its connection ended within a frame: %w", err)
		}
		select {
		case posted <- struct{}{}:
		case <-ctx.Done():
			return nil
		}
		t.post(func() {
			var h btl.Header
			h.Decode(frame)
			deliver(&h, frame[btl.HeaderSize:])
			<-posted
		})
	}
}

func readWord(in io.Reader) (n uint32, err error) {
	err = binary.Read(in, binary.LittleEndian, &n)
	return n, err
}
