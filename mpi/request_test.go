package mpi_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func TestEveryCopyOfARequestGivesItsResult(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		request := world.Irecv(mpi.Slice(make([]byte, 9)), 0, mpi.AnyTag)
		var all sync.WaitGroup
		for range 8 {
			all.Go(func() {
				if status, err := request.Wait(); status.Tag != 4 || err != nil {
					t.Errorf("got %+v, %v", status, err)
				}
			})
		}
		must(t, world.Send(mpi.Slice(make([]byte, 5)), 0, 4))
		all.Wait()

		later := world.Irecv(mpi.Buffer{}, 0, 1) // in the operation that the first one used
		must(t, request.Cancel())
		<-request.Done()
		wantStatus(t, 0, 4, 5)(request.Wait())
		must(t, world.Send(mpi.Buffer{}, 0, 1))
		wantStatus(t, 0, 1, 0)(later.Wait())
	})
}

func TestZeroRequestIsComplete(t *testing.T) {
	var zero mpi.Request
	<-zero.Done()
	must(t, zero.Cancel())
	wantStatus(t, mpi.AnySource, mpi.AnyTag, 0)(zero.Wait())
	if i, _, err := mpi.WaitAny(make([]mpi.Request, 3)); i != mpi.Undefined || err != nil {
		t.Errorf("WaitAny gave %d, %v", i, err)
	}
}

func TestWaitContextLeavesTheOperationPending(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		request := world.Irecv(mpi.Buffer{}, 0, 2)
		ctx, stop := context.WithCancel(context.Background())
		go stop()
		if _, err := request.WaitContext(ctx); !errors.Is(err, context.Canceled) || errors.Is(err, mpi.ErrCanceled) {
			t.Fatalf("got %v", err)
		}
		must(t, world.Send(mpi.Buffer{}, 0, 2))
		<-request.Done()
		wantStatus(t, 0, 2, 0)(request.WaitContext(ctx))
	})
}

func TestWaitAndTestFamilies(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		reqs := make([]mpi.Request, 5)
		for tag := 1; tag < len(reqs); tag++ {
			reqs[tag] = world.Irecv(mpi.Buffer{}, 0, tag)
		}
		kept := slices.Clone(reqs)
		if i, _, done, err := mpi.TestAny(reqs); done || i != mpi.Undefined || err != nil {
			t.Fatalf("TestAny gave %d, %v, %v with nothing sent", i, done, err)
		}
		if indices, _, err := mpi.TestSome(reqs); len(indices) > 0 || err != nil {
			t.Fatalf("TestSome gave %v, %v with nothing sent", indices, err)
		}
		reqs[0] = world.Isend(mpi.Buffer{}, 0, 3)
		for _, want := range []int{0, 3} {
			if i, _, err := mpi.WaitAny(reqs); i != want || err != nil || reqs[i] != (mpi.Request{}) {
				t.Fatalf("WaitAny gave %d, %v, want %d", i, err, want)
			}
		}
		must(t, world.Ssend(mpi.Buffer{}, 0, 4))
		must(t, world.Ssend(mpi.Slice([]byte{1}), 0, 1))
		indices, statuses, err := mpi.WaitSome(reqs)
		wantClass(t, err, mpi.ErrTruncate)
		if !slices.Equal(indices, []int{1, 4}) || statuses[1].Tag != 4 {
			t.Fatalf("WaitSome gave %v, %v", indices, statuses)
		}
		if done, _ := mpi.TestAll(kept...); done {
			t.Fatal("TestAll overlooked a pending request")
		}
		must(t, reqs[2].Cancel())
		err = mpi.WaitAll(kept...)
		wantClass(t, err, mpi.ErrTruncate)
		wantClass(t, err, mpi.ErrCanceled)
	})
}
