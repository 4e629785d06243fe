package monitoring

import (
	"encoding/binary"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/progress"
)

// matrix has a row for each sender, which is nil if that rank was lost. Rows stay
// in their encoding, a few bytes a cell, so that a large job's fits in rank 0.
type matrix []row

// row holds each cell's messages and bytes, as varints.
type row []byte

func encodeRow(cells []cell) (r row) {
	for _, c := range cells {
		r = binary.AppendUvarint(binary.AppendUvarint(r, c.messages), c.bytes)
	}
	return r
}

// cells yields each receiver and its cell.
func (r row) cells(yield func(int, cell) bool) {
	for peer := 0; ; peer++ {
		var fields [2]uint64
		for i := range fields {
			var n int
			if fields[i], n = binary.Uvarint(r); n <= 0 {
				return
			}
			r = r[n:]
		}
		if !yield(peer, cell{fields[0], fields[1]}) {
			return
		}
	}
}

// has reports whether the row has just n cells.
func (r row) has(n int) bool {
	for range r.cells {
		n--
	}
	return n == 0
}

// Finish implements pml.Finisher. Its own messages are not recorded.
func (m *monitor) Finish() error {
	if m.output == toNowhere {
		return nil
	}
	own := encodeRow(m.recorder.sent[:m.host.Size])
	if m.host.Rank != 0 {
		// Whether the loss of rank 0 is an error is for Finalize to say.
		if _, err := m.exchange(m.recorder.next.Send, m.host.Rank, 0, own); err != nil {
			m.host.Log.Warn("rank 0 did not get this rank's row of the matrix", "reason", err)
		}
		return nil
	}
	all := matrix{own}
	buffer := make([]byte, 2*binary.MaxVarintLen64*m.host.Size)
	for rank := 1; rank < m.host.Size; rank++ {
		var received row
		if n, err := m.exchange(m.recorder.Recv, rank, rank, buffer); err != nil {
			m.host.Log.Warn("the matrix lacks a row", "sender", rank, "reason", err)
		} else if !row(buffer[:n]).has(m.host.Size) {
			m.host.Log.Warn("the matrix lacks a row", "sender", rank, "reason", "what it sent is malformed")
		} else {
			received = append(received, buffer[:n]...)
		}
		all = append(all, received)
	}
	return m.write(all)
}

// exchange starts one end of the message from source to rank 0, and waits for it.
func (m *monitor) exchange(start func(*pml.Request), source, peer int, data []byte) (int, error) {
	done := new(completion)
	request := &pml.Request{
		Envelope: pml.Envelope{Context: pml.OwnContext, Source: int32(source)},
		Sending:  source == m.host.Rank, Peer: peer, Data: datatype.Bytes(data), Owner: done,
	}
	start(request)
	m.host.Progress.Wait(&done.Event)
	return request.Status.Bytes, request.Err
}

type completion struct{ progress.Event }

func (c *completion) Complete(*pml.Request) { c.Fire() }
