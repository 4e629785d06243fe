package btltest_test

import (
	"encoding/binary"
	"errors"
	"sync"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/params"
)

const (
	toyQueue = 16
	unlucky  = 37 // the frame that most faults strike
)

var errToyGone = errors.New("it is gone")

// toyWorld connects the toys of one factory. A toy's address is its index.
type toyWorld struct {
	fault   string
	release chan struct{} // ends what a fault has left hanging

	mu   sync.Mutex
	toys []*toy
}

// toy is a BTL through the heap, which is sound but for its world's fault. A
// frame waits in an outbox until the sender polls, and then in the receiver's inbox.
type toy struct {
	*toyWorld
	host    *btl.Host
	outs    map[int]*toyEndpoint
	dropped map[int]bool
	placed  []byte // by the fault that writes late

	inbox []toyFrame // the world's lock guards these two
	gone  bool
}

type toyEndpoint struct {
	*toy
	rank    int
	peer    *toy
	outbox  []toyFrame
	refused bool
}

type toyFrame struct {
	from    *toy
	header  *btl.Header
	payload datatype.Data
	loan    btl.Loan
}

func (w *toyWorld) factory() framework.Factory {
	return btl.Framework.Factory(framework.Info{Name: "toy"}, func(scope *params.Scope) btl.Component {
		scope.Int("knob", 0, "Has no effect")
		return &toy{toyWorld: w, outs: map[int]*toyEndpoint{}, dropped: map[int]bool{}}
	})
}

func (t *toy) Open(host *btl.Host) error {
	if t.fault == "declines" {
		return framework.Decline("no device")
	}
	if t.fault == "ends the job" {
		host.Fatal(errors.New("beyond repair"))
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.host, t.toys = host, append(t.toys, t)
	host.Publish(binary.BigEndian.AppendUint32(nil, uint32(len(t.toys)-1)))
	host.Progress.Watch(t)
	if t.fault == "leaks a goroutine" {
		go func() { <-t.release }()
	}
	return nil
}

func (t *toy) AddProcs(ranks []int) []btl.Route {
	routes := make([]btl.Route, len(ranks))
	for i, rank := range ranks {
		address, err := t.host.Address(rank)
		if err == nil && t.fault == "shuns its node" && t.host.Topology.IsLocal(rank) {
			err = errors.New("too near")
		}
		if routes[i].Err = err; err == nil {
			t.mu.Lock()
			t.outs[rank] = &toyEndpoint{toy: t, rank: rank, peer: t.toys[binary.BigEndian.Uint32(address)]}
			t.mu.Unlock()
			routes[i].Endpoint = t.outs[rank]
		}
	}
	return routes
}

func (t *toy) DelProcs(ranks []int) {
	for _, rank := range ranks {
		if e := t.outs[rank]; e != nil {
			for _, f := range e.outbox {
				if f.loan != nil && t.fault != "keeps loans at DelProcs" {
					f.loan.Return(errToyGone)
				}
			}
		}
		delete(t.outs, rank)
		t.dropped[rank] = true
	}
	if placed := t.placed; placed != nil {
		t.host.Progress.Post(func() { clear(placed) })
	}
}

func (t *toy) Close() error {
	t.host.Progress.Unwatch(t)
	for _, e := range t.outs {
		for len(e.outbox) > 0 && t.fault != "forgets frames at Close" {
			e.forward()
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.gone = true
	return nil
}

func (e *toyEndpoint) Limits() btl.Limits {
	if e.fault == "has tiny frames" {
		return btl.Limits{Frame: 8}
	}
	return btl.Limits{Eager: 512, Frame: 1024, Loan: 8192}
}

func packed(payload datatype.Data) []byte {
	b := make([]byte, payload.Len())
	payload.Pack(b)
	return b
}

func (e *toyEndpoint) Send(h *btl.Header, payload datatype.Data) bool {
	_, contiguous := payload.Contiguous()
	switch {
	case e.fault == "blocks":
		<-e.release
	case e.fault == "delivers inside Send" && e.peer == e.toy:
		e.host.Deliver(e.rank, h, packed(payload))
		return true
	case e.fault == "ignores strides" && !contiguous:
		payload = datatype.Bytes(make([]byte, payload.Len()))
	case e.fault != "keeps the payload":
		payload = datatype.Bytes(packed(payload))
	}
	return e.queue(h, payload, nil)
}

func (e *toyEndpoint) Lend(h *btl.Header, payload []byte, loan btl.Loan) bool {
	if e.fault != "returns loans early" {
		return e.queue(h, datatype.Bytes(payload), loan)
	}
	accepted := e.queue(h, datatype.Bytes(payload), nil)
	if accepted {
		loan.Return(nil)
	}
	return accepted
}

func (e *toyEndpoint) queue(h *btl.Header, payload datatype.Data, loan btl.Loan) bool {
	if e.refused = len(e.outbox) >= toyQueue; e.refused {
		return false
	}
	if e.fault != "keeps the header" {
		h = new(*h)
	}
	e.outbox = append(e.outbox, toyFrame{e.toy, h, payload, loan})
	e.host.Progress.Nudge()
	return true
}

// forward moves the first frame of the outbox to the peer.
func (e *toyEndpoint) forward() (loan btl.Loan) {
	if e.fault == "reorders" && len(e.outbox) > 1 && e.outbox[0].header.ID >= unlucky {
		e.outbox[0], e.outbox[1] = e.outbox[1], e.outbox[0]
	}
	f, data := e.outbox[0], packed(e.outbox[0].payload)
	e.outbox = e.outbox[1:]
	f.header, f.payload = new(*f.header), datatype.Bytes(data)
	frames := []toyFrame{f}
	if f.header.ID == unlucky {
		switch e.fault {
		case "drops":
			frames = nil
		case "repeats":
			frames = append(frames, f)
		case "corrupts":
			data[len(data)-1] ^= 1
		case "corrupts a header":
			f.header.Context ^= 1 << 63
		case "truncates":
			frames[0].payload = datatype.Bytes(data[1:])
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.peer.inbox = append(e.peer.inbox, frames...)
	e.wake(e.peer)
	return f.loan
}

func (t *toy) wake(other *toy) {
	if t.fault != "never wakes" {
		other.host.Progress.Wake()
	}
}

func (e *toyEndpoint) poll() (moved bool) {
	for len(e.outbox) > 0 {
		e.mu.Lock()
		gone, full := e.peer.gone, len(e.peer.inbox) >= toyQueue
		e.mu.Unlock()
		if gone && e.fault != "never calls Lost" {
			e.host.Lost(e.rank, errToyGone)
		}
		if gone || full {
			break
		}
		if loan := e.forward(); loan != nil && e.fault != "never returns loans" {
			if loan.Return(nil); e.fault == "returns loans twice" {
				loan.Return(nil)
			}
		}
		moved = true
	}
	if moved && e.refused && e.fault != "never calls Ready" {
		e.refused = false
		e.host.Ready(e.rank)
	}
	return moved
}

func (t *toy) Arm() {}

func (t *toy) Poll() (moved bool) {
	for _, e := range t.outs {
		moved = e.poll() || moved
	}
	t.mu.Lock()
	frames := t.inbox
	if t.inbox = nil; len(frames) >= toyQueue {
		for _, other := range t.toys[len(t.toys)-3:] { // this job's, any of which may have found no room
			t.wake(other)
		}
	}
	t.mu.Unlock()
	for _, f := range frames {
		if from := f.from.host.Rank; !t.dropped[from] {
			t.deliver(from, f)
		}
	}
	return moved || len(frames) > 0
}

func (t *toy) deliver(from int, f toyFrame) {
	payload, _ := f.payload.Contiguous()
	if memory := t.host.Place(from, f.header, len(payload)); memory != nil {
		copy(memory, payload)
		switch payload = memory; t.fault {
		case "overruns Place":
			memory[:len(memory)+1][len(memory)] = 0
		case "writes after DelProcs":
			if len(memory) == 8192 && f.header.ID == 1 { // it is still on its way when its sender is dropped
				t.placed = memory
				return
			}
		}
	}
	t.host.Deliver(from, f.header, payload)
}
