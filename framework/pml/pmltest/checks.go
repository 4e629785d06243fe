package pmltest

import (
	"errors"
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/internal/testing/kit"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

type check struct {
	name string
	body func(*rank)
}

func checks() []check {
	return []check{
		{"sizes", sizes}, {"order", order}, {"matching", matching}, {"wildcards", wildcards}, {"truncation", truncation},
		{"synchronous sends", synchronous}, {"probes", probes}, {"cancelling", cancelling}, {"a lost peer", lostPeer},
		{"collectives", collectives},
	}
}

// long is more than is sent before it is matched.
const long = 200_000

func (r *rank) neighbors() (next, previous int) {
	return (r.me + 1) % kit.Ranks, (r.me + kit.Ranks - 1) % kit.Ranks
}

// sizes uses the same two requests throughout, each for both directions.
func sizes(r *rank) {
	next, previous := r.neighbors()
	out, in := new(request), new(request)
	for _, n := range []int{0, 1, 17, 1000, 5000, 70_000, 1<<20 + 3} {
		for way := range 4 {
			to, from, strided, expected := next, previous, way == 1 || way == 2, way%2 == 0
			if way == 3 {
				to, from = r.me, r.me
			}
			sent, want, got := envelope(r.me, to, way), envelope(from, r.me, way), blank(n, strided)
			if expected {
				r.start(in, false, pml.Standard, want, from, got.Data)
				r.Meet()
			}
			sent.Flags = uint16(0xff00 + r.me)
			data := filled(n, way < 2, r.me)
			r.start(out, true, pml.Standard, sent, to, data.Data)
			if !expected {
				r.probe(pml.Probe, want, from)
				r.start(in, false, pml.Standard, want, from, got.Data)
			}
			r.Must(out.wait())
			clear(data.memory) // it is the caller's again
			want.Flags = uint16(0xff00 + from)
			in.wantStatus(want, from, n)
			r.wantData(got, filled(n, strided, from))
			in, out = out, in
		}
	}
}

// order floods a rank with messages of one envelope, by Send and TrySend, before it receives any.
func order(r *rank) {
	const messages = 600
	size := func(i int) int {
		if i%100 == 7 {
			return long
		}
		return []int{8, 0, 6000}[i%3]
	}
	next, previous := r.neighbors()
	var sends []*request
	for i := range messages {
		e, data, sent := envelope(r.me, next, 5), filled(size(i), false, i).Data, false
		if e.Flags = uint16(i); i%2 == 0 {
			r.Locked(func() { sent = r.module.TrySend(&e, next, data) })
		}
		if !sent {
			sends = append(sends, r.send(e, next, data))
		}
	}
	r.Meet()
	for i := range messages {
		e, got, n, received := envelope(previous, r.me, []int{5, pml.Any}[i/2%2]), blank(size(i), false), 0, false
		if i%5 < 3 {
			r.Locked(func() { n, received = r.module.TryRecv(&e, previous, got.Data) })
		}
		if !received {
			q := r.recv(e, previous, got.Data)
			if err := q.wait(); !errors.Is(err, mpierr.Truncate) {
				r.Must(err)
			}
			e, n = q.Status.Envelope, q.Status.Bytes
		}
		r.Want(int(e.Flags) == i, "message %d arrived in the place of message %d", e.Flags, i)
		r.Want(e.Tag == 5 && n == size(i), "message %d has tag %d and %d bytes, want 5 and %d", i, e.Tag, n, size(i))
		r.wantData(got, filled(size(i), false, i))
	}
	r.waitAll(sends)
}

// matching receives, last first, messages that differ from the last in one field of the envelope.
func matching(r *rank) {
	all := slices.Repeat([]pml.Envelope{envelope(1, 0, 3)}, 5)
	all[0].Context++
	all[1].Source++
	all[2].Dest++
	all[3].Tag++
	var sends []*request
	for i, e := range all {
		if e.Flags = uint16(i); r.me == 1 {
			sends = append(sends, r.send(e, 0, datatype.Data{}))
		}
	}
	for i, e := range slices.Backward(all) {
		if r.me == 0 {
			q := r.recv(e, 1, datatype.Data{})
			e.Flags = uint16(i)
			q.wantStatus(e, 1, 0)
		}
	}
	r.waitAll(sends)
}

// wildcards posts receives that each match the next message. They must be served in their order.
func wildcards(r *rank) {
	var posted []*request
	for _, pattern := range [][2]int{{pml.Any, 4}, {2, 4}, {pml.Any, pml.Any}, {2, pml.Any}, {2, 4}, {pml.Any, 4}} {
		if from, tag := pattern[0], pattern[1]; r.me == 0 {
			posted = append(posted, r.recv(envelope(from, 0, tag), from, blank(8, false).Data))
		} else {
			posted = append(posted, nil)
		}
	}
	r.Meet()
	for i, q := range posted {
		e := envelope(2, 0, 4)
		switch e.Flags = uint16(i); r.me {
		case 2:
			r.Must(r.send(e, 0, filled(i, false, 0).Data).wait())
		case 0:
			q.wantStatus(e, 2, i)
		}
	}
}

func truncation(r *rank) {
	next, previous := r.neighbors()
	for _, c := range [][2]int{{9, 8}, {100, 0}, {long, 10}, {long, long - 1}, {8, 8}} {
		out, got := r.send(envelope(r.me, next, 0), next, filled(c[0], false, 1).Data), blank(c[1], false)
		in := r.recv(envelope(previous, r.me, 0), previous, got.Data)
		err := in.wait()
		r.Want(errors.Is(err, mpierr.Truncate) == (c[0] > c[1]) && in.Status.Bytes == c[1],
			"%d bytes into room for %d gave %d bytes and the error %v; too many must fill it, and give mpierr.Truncate", c[0], c[1], in.Status.Bytes, err)
		r.wantData(got, filled(c[1], false, 1))
		r.Must(out.wait())
	}
}

func synchronous(r *rank) {
	for _, n := range []int{0, 8, long} {
		e := envelope(1, 0, 0)
		switch r.me {
		case 1:
			q := r.start(new(request), true, pml.Synchronous, e, 0, filled(n, false, 0).Data)
			r.roundTrip(0)
			q.wantPending(true)
			r.Meet()
			r.Must(q.wait())
			q.wantPending(false)
		case 0:
			r.probe(pml.Probe, e, 1) // which is no match
			r.roundTrip(1)
			r.Meet()
			r.recv(e, 1, blank(n, false).Data).wantStatus(e, 1, n)
		default:
			r.Meet()
		}
	}
}

func probes(r *rank) {
	next, previous := r.neighbors()
	for _, n := range []int{8, long} {
		sends := []*request{r.send(envelope(r.me, next, 1), next, filled(n, false, 1).Data), r.send(envelope(r.me, next, 2), next, filled(3, false, 2).Data)}
		first, second, anything := envelope(previous, r.me, 1), envelope(previous, r.me, 2), envelope(pml.Any, r.me, pml.Any)
		r.probe(pml.Probe, second, previous).wantStatus(second, previous, 3)
		r.probe(pml.Probe, anything, pml.Any).wantStatus(first, previous, n)
		r.Want(r.unmatched() == 2, "Unmatched must yield the two messages that probes have found")

		claim := r.probe(pml.MatchedProbe, anything, pml.Any)
		claim.wantStatus(first, previous, n)
		r.Want(claim.Message != nil && claim.Message.Status() == claim.Status, "a MatchedProbe must set a Message with its own status")
		r.recv(anything, pml.Any, blank(n, false).Data).wantStatus(second, previous, 3)
		q, got := new(request), blank(n, true)
		q.Message = claim.Message
		r.start(q, false, pml.Matched, first, previous, got.Data).wantStatus(first, previous, n)
		r.wantData(got, filled(n, true, 1))
		r.Want(r.unmatched() == 0, "Unmatched yields a message that has been received")
		r.waitAll(sends)
		r.Meet()
	}
}

func cancelling(r *rank) {
	next, previous := r.neighbors()
	out, in, cause := envelope(r.me, next, 0), envelope(previous, r.me, 0), errors.New("the check has cancelled it")
	cancel := func(q *request) {
		q.wantPending(true)
		r.Locked(func() { r.module.Cancel(&q.Request, cause) })
		err := q.wait()
		r.Want(errors.Is(err, cause), "a cancelled request has the error %v, not the one given to Cancel", err)
		q.wantPending(false)
		r.Meet()
	}
	cancel(r.recv(in, previous, blank(8, false).Data))
	cancel(r.start(new(request), false, pml.Probe, in, previous, datatype.Data{}))
	cancel(r.start(new(request), true, pml.Synchronous, out, next, filled(5, false, 0).Data))

	sent := r.send(out, next, filled(8, false, 0).Data) // none of the three is in its way
	r.recv(in, previous, blank(8, false).Data).wantStatus(in, previous, 8)
	r.Must(sent.wait())
}

func lostPeer(r *rank) {
	if r.me != 0 {
		return
	}
	out, in := envelope(0, 2, 0), envelope(2, 0, 0)
	requests := []*request{r.recv(in, 2, datatype.Data{}), r.start(new(request), true, pml.Synchronous, out, 2, filled(long, false, 0).Data)}
	r.Locked(func() { r.Instance.Router.Lose(2, mpierr.New(mpierr.ProcAborted, "the check has given rank 2 up")) })
	for _, q := range requests {
		r.Want(q.wait() != nil, "a request succeeded though its peer is lost")
	}
	r.Want(r.send(out, 2, datatype.Data{}).wait() != nil, "a send to a lost peer succeeded")
	r.Want(r.recv(in, 2, datatype.Data{}).wait() != nil, "a receive from a lost peer succeeded")
	r.End()
}

// collectives uses the module as package mpi does.
func collectives(r *rank) {
	next, previous := r.neighbors()
	for _, n := range []int{1, long / 8} {
		r.Step("Sendrecv and Allreduce of %d numbers", n)
		got, sum := make([]int, n), make([]int, n)
		_, err := r.World.Sendrecv(mpi.Slice(slices.Repeat([]int{r.me + 1}, n)), next, 0, mpi.Slice(got), previous, 0)
		r.Must(err)
		r.Must(r.World.Allreduce(mpi.Slice(got), mpi.Slice(sum), mpi.Sum))
		r.Want(slices.Equal(sum, slices.Repeat([]int{6}, n)), "the sum is wrong")
	}
}
