package mpi_test

import (
	"context"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func TestWaitOrCancel(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		ended, end := context.WithCancel(t.Context())
		end()
		other := 1 - world.Rank()
		for _, request := range []mpi.Request{
			world.Isend(mpi.Slice(make([]byte, 1<<20)), other, 1), world.Irecv(mpi.Buffer{}, other, 2),
			mpi.IsendValue(world, parcelOf(9), other, 3), mpi.IrecvValue(world, new(parcel), mpi.AnySource, 4),
		} {
			_, err := request.WaitOrCancel(ended)
			wantClass(t, err, mpi.ErrCanceled)
			wantClass(t, err, context.Canceled)
		}
		must(t, world.Barrier()) // or rank 1 could take a message that is yet to be canceled
		if world.Rank() == 0 {
			barrier := world.Ibarrier()
			wantClass(t, second(barrier.WaitOrCancel(ended)), mpi.ErrPending)
			must(t, world.Send(mpi.Buffer{}, 1, 5))
			must(t, second(barrier.WaitOrCancel(t.Context())))
		} else {
			wantStatus(t, 0, 5, 0)(world.Irecv(mpi.Buffer{}, 0, mpi.AnyTag).WaitOrCancel(t.Context())) // none of the others is left
			must(t, second(world.Ibarrier().Wait()))
		}
	})
}

func TestRevokeOnCancelsACollectiveOnAllRanks(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		ctx, end := context.WithCancel(t.Context())
		defer end()
		c, spared := surely(world.Dup()), surely(world.Dup())
		defer c.RevokeOn(ctx)()
		wantEqual(t, spared.RevokeOn(ctx)(), true)
		if world.Rank() == 2 {
			end()
		} else {
			wantClass(t, c.Barrier(), mpi.ErrRevoked)
		}
		must(t, spared.Barrier())
	})
}
