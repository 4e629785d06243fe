package mpi_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func wantPending(t testing.TB, request mpi.Request) {
	t.Helper()
	if _, done, err := request.Test(); done {
		t.Fatalf("the request is complete, with %v", err)
	}
}

func TestIsendrecvAroundARing(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		rank := world.Rank()
		next, previous := (rank+1)%3, (rank+2)%3
		for _, n := range []int{8, 1 << 20} {
			own, got := noise(rank, n), make([]byte, n)
			wantStatus(t, previous, 1, n)(world.Isendrecv(mpi.Slice(own), next, 1, mpi.Slice(got), mpi.AnySource, 1).Wait())
			wantStatus(t, previous, 2, n)(world.IsendrecvReplace(mpi.Slice(own), next, 2, previous, 2).Wait())
			if want := noise(previous, n); !bytes.Equal(got, want) || !bytes.Equal(own, want) {
				t.Errorf("%d bytes arrived changed", n)
			}
		}
		wantStatus(t, mpi.ProcNull, mpi.AnyTag, 0)(world.IsendrecvReplace(mpi.Buffer{}, mpi.ProcNull, 0, mpi.ProcNull, 0).Wait())
	})
}

func TestIsendrecvWaitsForBothAndReportsEither(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		long := mpi.Slice(make([]byte, 1<<20))
		request := world.Isendrecv(long, 0, 1, mpi.Buffer{}, 0, 2)
		must(t, world.Send(mpi.Ptr(new(7)), 0, 2))
		wantPending(t, request)
		wantClass(t, request.Cancel(), mpi.ErrRequest)
		wantStatus(t, 0, 1, 1<<20)(world.Recv(mpi.Slice(make([]byte, 1<<20)), 0, 1))
		wantClass(t, mpi.WaitAll(request), mpi.ErrTruncate)

		wantClass(t, mpi.WaitAll(world.Isendrecv(long, 1, 0, mpi.Buffer{}, 0, 0)), mpi.ErrRank)
		request = world.Isendrecv(long, 0, 1, mpi.Buffer{}, 0, 2)
		must(t, world.Revoke())
		wantClass(t, mpi.WaitAll(request), mpi.ErrRevoked)
	})
}

func TestNewRequest(t *testing.T) {
	var abandoned, both mpi.Request
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		own, complete := world.Session().NewRequest()
		both = world.Isendrecv(mpi.Buffer{}, mpi.ProcNull, 0, mpi.Buffer{}, 0, 0)
		wantPending(t, own)
		go complete(io.ErrShortWrite)
		i, _, err := mpi.WaitAny([]mpi.Request{both, own})
		wantEqual(t, i, 1)
		wantClass(t, err, io.ErrShortWrite)

		abandoned, _ = world.Session().NewRequest() // in the operation that the first one used
		complete(nil)
		wantPending(t, abandoned)
	})
	if mpi.WaitAll(abandoned) == nil || mpi.WaitAll(both) == nil {
		t.Error("Finalize did not fail the requests that were left")
	}
	none, complete := (*mpi.Session)(nil).NewRequest()
	complete(nil)
	wantClass(t, mpi.WaitAll(none), mpi.ErrSession)
}

func TestIflushBufferedAwaitsOnlyEarlierCopies(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		must(t, mpi.WaitAll(world.Session().IflushBuffered()))
		long := mpi.Slice(make([]byte, 1<<20))
		must(t, world.Bsend(long, 0, 1))
		flush := world.Session().IflushBuffered()
		must(t, world.Bsend(long, 0, 2))
		wantPending(t, flush)
		wantStatus(t, 0, 1, 1<<20)(world.Recv(long, 0, 1))
		must(t, mpi.WaitAll(flush))
		wantStatus(t, 0, 2, 1<<20)(world.Recv(long, 0, 2))
	})
}
