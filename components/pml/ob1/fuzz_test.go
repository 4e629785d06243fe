package ob1

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/internal/testing/frametest"
)

// completions counts how often each request has ended.
type completions map[*pml.Request]int

func (c completions) Complete(r *pml.Request) { c[r]++ }

// Whatever peers send, no byte lands outside a receive's buffer, no size that they
// name is allocated, and each request ends exactly once when they are gone.
func FuzzFrames(f *testing.F) {
	const size, room = 3, 32
	frame := func(n int, h btl.Header) frametest.Frame {
		return frametest.Frame{From: 1, Header: h, Payload: bytes.Repeat([]byte{1}, n)}
	}
	rts := frame(4, btl.Header{Op: frameRTS, Arg: 100})
	for _, frames := range [][]frametest.Frame{
		{frame(8, btl.Header{}), frame(room+1, btl.Header{Tag: 1}), frame(1, btl.Header{Tag: 2}), frame(1, btl.Header{Tag: 3})},
		{rts, frame(room-4, btl.Header{Op: frameData, Arg: 4})},
		{rts, frame(room, btl.Header{Op: frameData, Arg: 4}), frame(1, btl.Header{Op: frameData, Arg: math.MaxUint64})},
		{frame(0, btl.Header{Op: frameRTS, Tag: 9, Arg: math.MaxInt}), frame(0, btl.Header{Op: frameRTS, Arg: math.MaxUint64})},
		{frame(4, btl.Header{Op: frameRTS, Tag: 9, ID: 5, Arg: 9}), frame(0, btl.Header{Op: frameWithdraw, ID: 5})},
		{frame(0, btl.Header{Op: frameCTS, Arg: room}), frame(0, btl.Header{Op: frameCTS, ID: 1, Arg: room + 1})},
		{frame(0, btl.Header{Op: frameRTS, Tag: 9, Aux: 1, Arg: 9}), frame(0, btl.Header{Op: frameWithdraw}), frame(9, btl.Header{Op: frameData})},
		{frame(0, btl.Header{Op: frameRTS, Tag: 9, Aux: 1, Arg: 9}), frame(0, btl.Header{Op: frameRTS, Tag: 9, Aux: 1, Arg: math.MaxInt})},
		{frame(8, btl.Header{Op: frameRTS, Aux: rtsHasKeyAndLead, Arg: 100}), frame(room+1, btl.Header{Op: frameLead}), frame(1, btl.Header{Op: frameLead})},
		{frame(0, btl.Header{Op: frameWithdrawn, ID: 1}), frame(0, btl.Header{Op: frameWithdrawn})},
		{frame(0, btl.Header{Op: frameCredit, Arg: math.MaxUint64}), frame(0, btl.Header{Op: 99}), frame(0, btl.Header{Tag: -1})},
	} {
		f.Add(frametest.Encode(frames...))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		host, router := frametest.Rank(t, 0, size)
		m := &module{host: &pml.Host{Host: host, Router: router.Router}, unexpectedMemory: 4096}
		if _, err := m.Module(nil); err != nil {
			t.Fatal(err)
		}
		ended, buffers := completions{}, map[*pml.Request][]byte{}
		request := func(mode pml.Mode, peer int, e pml.Envelope) *pml.Request {
			memory := make([]byte, 3*room)
			r := &pml.Request{Envelope: e, Mode: mode, Peer: peer, Data: datatype.Bytes(memory[room : 2*room]), Owner: ended}
			buffers[r] = memory
			return r
		}
		fromAnybody := request(pml.Standard, pml.Any, pml.Envelope{Source: pml.Any, Tag: 1})
		canceled := request(pml.Synchronous, 1, pml.Envelope{})
		m.Recv(request(pml.Standard, 1, pml.Envelope{}))
		m.Recv(fromAnybody)
		m.Recv(request(pml.Probe, 1, pml.Envelope{Tag: 2}))
		m.Recv(request(pml.MatchedProbe, 1, pml.Envelope{Tag: 3}))
		m.Send(request(pml.Standard, 1, pml.Envelope{}))
		m.Send(canceled)
		m.Cancel(canceled, errors.New("canceled"))

		for frame := range frametest.Decode(input, size) {
			from, payload := int(frame.From), frame.Payload
			if place := m.Place(from, &frame.Header, len(payload)); place != nil {
				payload = place[:copy(place, payload)]
			}
			m.Deliver(from, &frame.Header, payload)
			if credit := m.peer(from).credit; credit < 0 || credit > m.unexpectedMemory {
				t.Fatalf("the credit is %d of %d", credit, m.unexpectedMemory)
			}
		}
		for _, msg := range slices.Collect(m.matchers.messages) {
			if cap(msg.payload) > max(2*len(input), m.unexpectedMemory) {
				t.Fatalf("an input of %d bytes holds %d", len(input), cap(msg.payload))
			}
			m.Recv(request(pml.Standard, pml.Any, msg.Status().Envelope))
		}
		for peer := range size {
			router.Lose(peer, errors.New("the input has ended"))
		}
		host.Progress.Poll()
		m.Cancel(fromAnybody, errors.New("canceled"))

		for r, memory := range buffers {
			if outside := slices.Concat(memory[:room], memory[2*room:]); ended[r] != 1 || slices.Max(outside) != 0 {
				t.Errorf("%+v has ended %d times, with the memory %v", r, ended[r], memory)
			}
		}
	})
}
