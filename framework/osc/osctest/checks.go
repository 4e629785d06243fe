package osctest

import (
	"cmp"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/datatype"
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
		{"fences", fences}, {"flushes", flushes}, {"accumulations", accumulations}, {"atomicity", atomicity},
		{"locks", locks}, {"post and start", postAndStart}, {"a lost target", lostTarget},
	}
}

// headStart is how long a rank that must wait is given to show that it does not.
// A module that is right passes however short it is.
const headStart = 10 * time.Millisecond

func fences(r *rank) {
	w := r.win
	for _, to := range [][2]int{{r.next, r.previous}, {r.me, r.me}} {
		for _, n := range []int{1, 100, cells - 2} {
			r.Step("a Put and a Get of %d numbers, between fences", n)
			clear(r.part)
			r.Must(w.Fence(), w.Put(mpi.Slice(series(r.me, n)), r.at(to[0], 1)), w.Fence())
			r.wantEqual("after a Put", r.part, slices.Concat([]int{0}, series(to[1], n), []int{0}))
			got := make([]int, n)
			r.Must(w.Get(mpi.Slice(got), r.at(to[0], 1)), w.Fence())
			r.wantEqual("after a Get", got, series(r.me, n))
		}
	}

	r.Step("a Put and a Get with a strided target, between fences")
	everySecond, err := datatype.Vector(cells/2, 1, 2, datatype.Int)
	at, sent, got, want := r.at(r.next, 0), series(r.me, cells/2-1), make([]int, cells/2), make([]int, cells)
	at.Count, at.Type = 1, everySecond
	for i, v := range series(r.previous, len(sent)) { // which is shorter than its target
		want[2*i] = v
	}
	clear(r.part)
	r.Must(err, w.Fence(), w.Put(mpi.Slice(sent), at), w.Fence())
	r.wantEqual("after a Put", r.part, want)
	r.Must(w.Get(mpi.Slice(got), at), w.Fence(mpi.ModeNoSucceed))
	r.wantEqual("after a Get", got, append(sent, 0))
}

func flushes(r *rank) {
	w := r.win
	r.Must(w.LockAll())
	for round, n := range []int{1, cells} {
		r.Step("a Put of %d numbers and its flushes", n)
		sent := series(r.me+round, n)
		r.Must(w.Put(mpi.Slice(sent), r.at(r.next, 0)), w.FlushLocal(r.next))
		clear(sent) // it is the caller's again
		r.Must(w.Flush(r.next))
		r.Meet()
		r.wantEqual("after a Flush", r.own(n), series(r.previous+round, n))
		r.Meet()

		r.Step("an Rget of %d numbers", n)
		r.Must(mpi.WaitAll(w.Rget(mpi.Slice(sent), r.at(r.next, 0))))
		r.wantEqual("after an Rget", sent, series(r.me+round, n))

		r.Step("an Rput and an Raccumulate of %d numbers", n)
		r.Must(mpi.WaitAll(w.Rput(mpi.Slice(sent), r.at(r.next, 0))), w.FlushAll())
		request := w.Raccumulate(mpi.Slice(sent), r.at(r.next, 0), mpi.BXor)
		r.Must(w.FlushAll())
		r.wantNoDebts()
		r.Must(mpi.WaitAll(request))
		r.Meet()
		r.wantEqual("after a FlushAll", r.own(n), make([]int, n))
		r.Meet()
	}
	r.Must(w.UnlockAll())
}

// accumulations are applied in the order in which one origin has started them.
func accumulations(r *rank) {
	w, at := r.win, r.at(r.next, 0)
	r.Must(w.LockAll())
	for _, n := range []int{1, cells} {
		r.Step("accumulations of %d numbers", n)
		all := func(v int) []int { return slices.Repeat([]int{v}, n) }
		before, after := make([]int, n), make([]int, n)
		r.Must(w.Accumulate(mpi.Slice(all(3)), at, mpi.Replace), w.Accumulate(mpi.Slice(all(4)), at, mpi.Sum),
			w.GetAccumulate(mpi.Slice(all(5)), mpi.Slice(before), at, mpi.Prod),
			w.GetAccumulate(mpi.Buffer{}, mpi.Slice(after), at, mpi.NoOp), w.Flush(r.next))
		r.wantEqual("the result of Prod after Replace and Sum", before, all(7))
		r.wantEqual("the result of NoOp after Prod", after, all(35))
	}
	r.Step("CompareAndSwap")
	got := make([]int, 3)
	for i, comparand := range []int{34, 35, 35} {
		r.Must(w.CompareAndSwap(mpi.Ptr(new(i+8)), mpi.Ptr(&comparand), mpi.Ptr(&got[i]), at))
	}
	r.Must(w.UnlockAll())
	r.wantEqual("the results of swapping in 8 for 34, 9 for 35 and 10 for 35", got, []int{35, 35, 9})
}

func atomicity(r *rank) {
	const rounds, width = 30, 600
	w, tickets := r.win, make([]int, rounds)
	r.Must(w.LockAll())
	for i := range rounds {
		r.Step("accumulations from all ranks at once")
		r.Must(w.FetchAndOp(mpi.Ptr(new(1)), mpi.Ptr(&tickets[i]), r.at(0, 0), mpi.Sum),
			w.Accumulate(mpi.Slice(slices.Repeat([]int{1}, width)), r.at(0, 0), mpi.Sum), w.Flush(0))
	}
	r.Must(w.UnlockAll())
	all := make([]int, kit.Ranks*rounds)
	r.Must(r.World.Allgather(mpi.Slice(tickets), mpi.Slice(all)))
	r.Want(len(slices.Compact(slices.Sorted(slices.Values(all)))) == len(all), "two calls of FetchAndOp got the same count")
	if r.me == 0 {
		r.wantEqual("the sums", r.own(width), append([]int{2 * len(all)}, slices.Repeat([]int{len(all)}, width-1)...))
	}
}

// locks has rank 1 hold the lock of rank 0 while rank 2 asks for it.
func locks(r *rank) {
	w, got := r.win, 0
	for round, kinds := range [][2]mpi.LockKind{
		{mpi.LockExclusive, mpi.LockExclusive}, {mpi.LockExclusive, mpi.LockShared}, {mpi.LockShared, mpi.LockExclusive},
	} {
		if r.Step("Lock"); r.me == 1 {
			r.Must(w.Lock(kinds[0], 0), w.Get(mpi.Ptr(&got), r.at(0, 0)), w.Flush(0))
		}
		r.Meet()
		switch r.Step("a contended Lock and Unlock"); r.me {
		case 1:
			time.Sleep(headStart)
			r.Must(w.Put(mpi.Ptr(new(round+1)), r.at(0, 0)), w.Unlock(0))
		case 2:
			r.Must(w.Lock(kinds[1], 0), w.Get(mpi.Ptr(&got), r.at(0, 0)), w.Unlock(0))
			r.Want(got == round+1, "a lock was granted while another rank held one that conflicts, or before its accesses were complete")
		}
		r.Meet()
	}
	r.Step("a shared Lock that all ranks hold at once")
	r.Must(w.Lock(mpi.LockShared, 0), w.Get(mpi.Ptr(&got), r.at(0, 0)), w.Flush(0))
	r.Meet()
	r.Must(w.Unlock(0))
}

// postAndStart has one target of a ring post late, and then one origin start late.
func postAndStart(r *rank) {
	w := r.win
	origins, err := w.Group().Incl(r.previous)
	r.Must(err)
	targets, err := w.Group().Incl(r.next)
	r.Must(err)
	for round := range 2 {
		r.Step("Post, Start, Complete and Wait")
		if r.me == 0 && round == 0 {
			time.Sleep(headStart)
		}
		r.Locked(func() { clear(r.part) })
		if r.Must(w.Post(origins)); r.me == 0 && round == 1 {
			time.Sleep(headStart)
		}
		r.Must(w.Start(targets), w.Put(mpi.Slice(series(r.me, cells)), r.at(r.next, 0)), w.Complete(), w.Wait())
		r.wantEqual("a Put must come after Post and before Wait", r.own(cells), series(r.previous, cells))
	}
}

// lostTarget has rank 0 wait for a lock that its holder will never release.
func lostTarget(r *rank) {
	w, got := r.win, 0
	if r.Step("Lock"); r.me == 2 {
		r.Must(w.Lock(mpi.LockExclusive, 2), w.Get(mpi.Ptr(&got), r.at(2, 0)), w.Flush(2))
	}
	if r.Meet(); r.me != 0 {
		return
	}
	defer time.AfterFunc(headStart, func() {
		r.Instance.Progress.Post(func() { r.Instance.Router.Lose(2, mpierr.New(mpierr.ProcAborted, "the check has given rank 2 up")) })
	}).Stop()
	r.Step("an Rget from a rank that is lost meanwhile")
	err := cmp.Or(w.Lock(mpi.LockExclusive, 2), mpi.WaitAll(w.Rget(mpi.Ptr(&got), r.at(2, 0))), w.Unlock(2))
	r.Want(err != nil, "it succeeded")
	r.wantNoDebts()
	r.End()
}
