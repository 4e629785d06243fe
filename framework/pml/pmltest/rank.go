package pmltest

import (
	"bytes"
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/testing/kit"
)

// context is that of no communicator, and so is the next.
const context = 1<<62 + 1<<20

// rank calls one rank's module.
type rank struct {
	*kit.Rank
	me     int
	module pml.Module
}

// envelope is that of a message between two processes. Their ranks in its
// communicator are other numbers, so that a PML cannot take one for the other.
func envelope(from, to, tag int) pml.Envelope {
	e := pml.Envelope{Context: context, Source: int32(from + 10), Dest: int32(to + 10), Tag: int32(tag)}
	if from == pml.Any {
		e.Source = pml.Any
	}
	return e
}

// buffer is a Data with the memory around it.
type buffer struct {
	datatype.Data
	memory []byte
}

// blank returns a buffer of n bytes, whose memory is full of ones and goes on after them.
func blank(n int, strided bool) buffer {
	b := buffer{memory: bytes.Repeat([]byte{1}, 2*n+8)}
	b.Data = datatype.Bytes(b.memory[:n])
	if strided {
		everySecond, _ := datatype.Resized(datatype.Byte, 0, 2)
		b.Data, _ = datatype.Within(b.memory, 0, n, everySecond) // it fits
	}
	return b
}

// filled is blank with data that depends on seed.
func filled(n int, strided bool, seed int) buffer {
	const period = 251 // a prime, so that no fragment looks like the next
	b, cycle := blank(n, strided), make([]byte, period)
	for i := range cycle {
		cycle[i] = byte(2 + (i+seed)%period)
	}
	b.Unpack(bytes.Repeat(cycle, n/period+1))
	return b
}

// request is a pml.Request and its Owner.
type request struct {
	pml.Request
	rank    *rank
	pending bool
	ended   chan struct{}
	event   progress.Event
}

// Complete implements pml.Owner.
func (q *request) Complete(r *pml.Request) {
	switch {
	case r != &q.Request:
		q.rank.Report("an Owner was given another request than the one that was started")
	case !q.pending:
		q.rank.Report("a request completed twice")
	default:
		q.pending = false
		close(q.ended)
		q.event.Fire()
	}
}

// start starts q, which may have been used before.
func (r *rank) start(q *request, sending bool, mode pml.Mode, e pml.Envelope, peer int, data datatype.Data) *request {
	r.Locked(func() {
		q.Sending, q.Mode, q.Envelope, q.Peer, q.Data, q.Owner = sending, mode, e, peer, data, q
		q.rank, q.pending, q.ended = r, true, make(chan struct{})
		if q.event.Reset(); sending {
			r.module.Send(&q.Request)
		} else {
			r.module.Recv(&q.Request)
		}
	})
	return q
}

func (r *rank) send(e pml.Envelope, peer int, data datatype.Data) *request {
	return r.start(new(request), true, pml.Standard, e, peer, data)
}

func (r *rank) recv(e pml.Envelope, peer int, data datatype.Data) *request {
	return r.start(new(request), false, pml.Standard, e, peer, data)
}

// probe waits for a message, and returns the request that has found it.
func (r *rank) probe(mode pml.Mode, e pml.Envelope, peer int) *request {
	q := r.start(new(request), false, mode, e, peer, datatype.Data{})
	r.Must(q.wait())
	return q
}

// wait returns q's Err when it has completed.
func (q *request) wait() error {
	r, what := q.rank, "receive"
	if q.Sending {
		what = "send"
	} else if q.Mode == pml.Probe || q.Mode == pml.MatchedProbe {
		what = "probe"
	}
	r.Step("a %s with peer %d and tag %d", what, q.Peer, q.Tag)
	go func(ended <-chan struct{}) {
		select {
		case <-ended:
		case <-r.Aborted():
			r.Instance.Progress.Post(q.event.Fire)
		}
	}(q.ended)
	var pending bool
	r.Locked(func() {
		r.Instance.Progress.Wait(&q.event)
		pending = q.pending
	})
	r.Want(!pending, "the job has ended")
	return q.Err
}

func (r *rank) waitAll(requests []*request) {
	for _, q := range requests {
		r.Must(q.wait())
	}
}

// wantStatus waits for a receive or a probe, which must have found a message of the given kind.
func (q *request) wantStatus(e pml.Envelope, peer, bytes int) {
	q.rank.Must(q.wait())
	want := pml.Status{Envelope: e, Peer: peer, Bytes: bytes}
	q.rank.Want(q.Status == want, "the status is %+v, want %+v", q.Status, want)
}

func (r *rank) wantData(got, want buffer) {
	r.Want(bytes.Equal(got.memory, want.memory), "a message of %d bytes arrived with wrong data, or changed the memory around it", want.Len())
}

// wantPending checks whether q is yet to complete, and that Pending agrees.
func (q *request) wantPending(want bool) {
	var pending, listed bool
	q.rank.Locked(func() {
		pending, listed = q.pending, slices.Contains(slices.Collect(q.rank.module.Pending()), &q.Request)
	})
	q.rank.Want(pending == want, "a request has completed with nothing to match it")
	q.rank.Want(listed == want, "Pending must yield just the requests that have not completed")
}

// unmatched returns how many messages of the checks wait for a receive.
func (r *rank) unmatched() (n int) {
	r.Locked(func() {
		for status := range r.module.Unmatched() {
			if status.Context == context {
				n++
			}
		}
	})
	return n
}

// roundTrip returns when the peer, which calls it too, has had all that was sent to it.
func (r *rank) roundTrip(peer int) {
	const tag = 999
	for range 2 {
		r.waitAll([]*request{r.send(envelope(r.me, peer, tag), peer, datatype.Data{}), r.recv(envelope(peer, r.me, tag), peer, datatype.Data{})})
	}
}
