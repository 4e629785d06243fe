package mpi_test

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
)

// partner pairs the ranks off. The even one sends.
func partner(world *mpi.Comm) (peer int, sender bool) { return world.Rank() ^ 1, world.Rank()%2 == 0 }

// everySize sends sizes on both sides of each power of two, to each rank and to itself.
func everySize(t testing.TB, world *mpi.Comm) {
	sizes := []int{0, 79, 80, 81, 99, 100, 101, 5<<20 + 3}
	for n := 1; n <= 256<<10; n *= 2 {
		sizes = append(sizes, n-1, n, n+1)
	}
	for i, n := range sizes {
		to, from := (world.Rank()+i)%world.Size(), (world.Rank()+(world.Size()-1)*i)%world.Size()
		got := make([]byte, n+1)
		wantStatus(t, from, i, n)(world.Sendrecv(mpi.Slice(noise(world.Rank(), n)), to, i, mpi.Slice(got), from, i))
		if !bytes.Equal(got, append(noise(from, n), 0)) {
			t.Fatalf("%d bytes from rank %d arrived changed", n, from)
		}
	}
}

func wildcardsAndOrder(t testing.TB, world *mpi.Comm) {
	const each = 20
	size := func(i int) int { return 1 + i%2*40_000 } // a short message must not overtake a long one
	if world.Rank() > 0 {
		var reqs []mpi.Request
		for i := range each {
			reqs = append(reqs, world.Isend(mpi.Slice(slices.Repeat([]int32{int32(i)}, size(i))), 0, i%3))
		}
		must(t, mpi.WaitAll(reqs...))
		wantStatus(t, 0, 0, 0)(world.Recv(mpi.Buffer{}, 0, 0)) // so that nothing later meets a wildcard
		return
	}
	next := make([]int, world.Size())
	buf := make([]int32, size(1))
	for range each * (world.Size() - 1) {
		status, err := world.Recv(mpi.Slice(buf), mpi.AnySource, mpi.AnyTag)
		must(t, err)
		i := next[status.Source]
		next[status.Source]++
		wantStatus(t, status.Source, i%3, 4*size(i))(status, err)
		if buf[size(i)-1] != int32(i) {
			t.Fatalf("message %d of rank %d came in place of %d", buf[0], status.Source, i)
		}
	}
	for rank := 1; rank < world.Size(); rank++ {
		must(t, world.Send(mpi.Buffer{}, rank, 0))
	}
}

func truncation(t testing.TB, world *mpi.Comm) {
	peer, sender := partner(world)
	for i, c := range []struct{ sent, room int }{{8, 4}, {8, 0}, {300_000, 10}, {300_000, 299_999}} {
		if sender {
			must(t, world.Send(mpi.Slice(noise(i, c.sent)), peer, i))
			continue
		}
		got := make([]byte, c.sent)
		status, err := world.Recv(mpi.Slice(got[:c.room]), peer, mpi.AnyTag)
		wantClass(t, err, mpi.ErrTruncate)
		wantStatus(t, peer, i, c.room)(status, nil)
		if !bytes.Equal(got, append(noise(i, c.sent)[:c.room], make([]byte, c.sent-c.room)...)) {
			t.Fatalf("%d bytes into %d left the wrong ones", c.sent, c.room)
		}
	}
}

func stridedMessages(t testing.TB, world *mpi.Comm) {
	const n = 30_000
	everySecond, err := datatype.Vector(n, 1, 2, datatype.Int64)
	must(t, err)
	threeOfFour, err := datatype.Vector(n/3, 3, 4, datatype.Int64)
	must(t, err)
	out, in := make([]int64, 2*n), make([]int64, n/3*4)
	for i := range out {
		out[i] = int64(i + 1)
	}
	peer, _ := partner(world)
	wantStatus(t, peer, 0, 8*n)(world.Sendrecv(mpi.Typed(out, 1, everySecond), peer, 0, mpi.Typed(in, 1, threeOfFour), peer, 0))
	for i, got := range in {
		want := int64(2*(i/4*3+i%4) + 1)
		if i%4 == 3 {
			want = 0
		}
		if got != want {
			t.Fatalf("element %d is %d, want %d", i, got, want)
		}
	}
}

func synchronousSend(t testing.TB, world *mpi.Comm) {
	peer, sender := partner(world)
	value := 7
	if !sender {
		wantStatus(t, peer, 1, 0)(world.Recv(mpi.Buffer{}, peer, 1))
		must(t, world.Send(mpi.Buffer{}, peer, 2))
		wantStatus(t, peer, 3, 0)(world.Recv(mpi.Buffer{}, peer, 3))
		wantStatus(t, peer, 0, 8)(world.Recv(mpi.Ptr(&value), peer, 0))
		return
	}
	request := world.Issend(mpi.Ptr(&value), peer, 0)
	wantStatus(t, peer, 2, 0)(world.Sendrecv(mpi.Buffer{}, peer, 1, mpi.Buffer{}, peer, 2))
	if _, done, _ := request.Test(); done {
		t.Fatal("a synchronous send completed though it had only arrived")
	}
	must(t, world.Ssend(mpi.Buffer{}, peer, 3))
	must(t, mpi.WaitAll(request))
}

func bufferedSend(t testing.TB, world *mpi.Comm) {
	peer, _ := partner(world)
	data := noise(world.Rank(), 1<<20)
	must(t, world.Bsend(mpi.Slice(data), peer, 0)) // a plain Send would deadlock here
	clear(data)
	wantStatus(t, peer, 0, len(data))(world.Recv(mpi.Slice(data), peer, 0))
	must(t, world.Session().FlushBuffered())
	wantStatus(t, peer, 1, len(data))(world.SendrecvReplace(mpi.Slice(data), peer, 1, peer, 1))
	if !bytes.Equal(data, noise(world.Rank(), 1<<20)) {
		t.Fatal("the data came back changed")
	}
}

func probes(t testing.TB, world *mpi.Comm) {
	ctx := context.Background()
	peer, sender := partner(world)
	const long = 200_000
	if sender {
		wantStatus(t, peer, 9, 0)(world.Recv(mpi.Buffer{}, peer, 9))
		must(t, mpi.WaitAll(world.Isend(mpi.Slice(noise(1, long)), peer, 5), world.Isend(mpi.Slice(noise(2, 3)), peer, 5)))
		return
	}
	if _, found, err := world.Iprobe(peer, 5); found || err != nil {
		t.Fatalf("Iprobe found %v, %v before anything was sent", found, err)
	}
	soon, stop := context.WithTimeout(ctx, time.Millisecond)
	defer stop()
	if _, err := world.Probe(soon, peer, 5); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("a probe whose context ended gave %v", err)
	}
	must(t, world.Send(mpi.Buffer{}, peer, 9))

	wantStatus(t, peer, 5, long)(world.Probe(ctx, mpi.AnySource, 5))
	first, status, err := world.Mprobe(ctx, peer, mpi.AnyTag)
	wantStatus(t, peer, 5, long)(status, err)
	got := make([]byte, long)
	wantStatus(t, peer, 5, 3)(world.Recv(mpi.Slice(got), peer, 5)) // the first is claimed
	wantStatus(t, peer, 5, long)(first.Recv(mpi.Slice(got)))
	if !bytes.Equal(got, noise(1, long)) {
		t.Fatal("the claimed message arrived changed")
	}
	_, err = first.Recv(mpi.Slice(got))
	wantClass(t, err, mpi.ErrArg)
}

func cancel(t testing.TB, world *mpi.Comm) {
	peer, _ := partner(world)
	long := make([]byte, 1<<20)
	for _, request := range []mpi.Request{
		world.Irecv(mpi.Slice(make([]byte, 1)), peer, 1),
		world.Isend(mpi.Slice(long), peer, 2),
		world.Issend(mpi.Buffer{}, peer, 2),
	} {
		must(t, request.Cancel())
		must(t, request.Cancel())
		_, err := request.Wait()
		wantClass(t, err, mpi.ErrCanceled)
	}
	must(t, world.Barrier())
	// Neither the canceled receive nor the canceled sends take part in matching.
	wantStatus(t, peer, 1, 1)(world.Sendrecv(mpi.Slice(long[:1]), peer, 1, mpi.Slice(long[1:]), peer, mpi.AnyTag))
}

func persistent(t testing.TB, world *mpi.Comm) {
	peer, _ := partner(world)
	var out, in int
	send, err := world.SendInit(mpi.Ptr(&out), peer, 0)
	must(t, err)
	recv, err := world.RecvInit(mpi.Ptr(&in), peer, 0)
	must(t, err)
	for round := range 50 {
		out = round
		must(t, mpi.WaitAll(mpi.StartAll(recv, send)...))
		if in != out {
			t.Fatalf("round %d brought %d", out, in)
		}
	}
	waiting := recv.Start()
	_, err = recv.Start().Wait()
	wantClass(t, err, mpi.ErrRequest)
	must(t, waiting.Cancel())
	must(t, send.Free())
	_, err = send.Start().Wait()
	wantClass(t, err, mpi.ErrRequest)
}
