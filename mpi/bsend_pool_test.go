package mpi_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// heldBytes is the size of a message whose copy is held until it is received.
const heldBytes = 1 << 20

func TestAFullBufferIsGivenTimeToEmpty(t *testing.T) {
	for receiverDelay, fits := range map[time.Duration]bool{time.Second / 2: true, 2 * time.Second: false} {
		synctest.Test(t, func(t *testing.T) {
			mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
				data := mpi.Slice(make([]byte, heldBytes))
				if world.Rank() == 1 {
					time.Sleep(receiverDelay)
					if surely(world.Recv(data, 0, 0)); fits {
						surely(world.Recv(data, 0, 0))
					}
					return
				}
				pool := mpi.ForeignOf(world).SessionPool()
				pool.Attach(heldBytes * 3 / 2)
				must(t, world.Bsend(data, 1, 0))
				if err := world.Bsend(data, 1, 0); fits {
					must(t, err)
				} else {
					wantClass(t, err, mpi.ErrBuffer)
				}
				must(t, pool.Detach())
			}, mpi.WithParam("btl", "self,shm")) // a socket would stop the bubble's clock
		})
	}
}

func TestAFailedCopyIsReportedByItsOwnBuffer(t *testing.T) {
	s := surely(mpi.Init(mpi.WithParam("btl", "self")))
	failCopy := func() mpi.BsendPool {
		c := surely(s.World().Dup())
		pool := mpi.ForeignOf(c).CommPool(c)
		pool.Attach(2 * heldBytes)
		must(t, c.Bsend(mpi.Slice(make([]byte, heldBytes)), 0, 0))
		must(t, c.Revoke())
		// A round trip behind the copy's withdrawal outlasts it.
		received := s.World().Irecv(mpi.Buffer{}, 0, 0)
		must(t, s.World().Ssend(mpi.Buffer{}, 0, 0))
		surely(received.Wait())
		return pool
	}
	flushed := failCopy()
	failCopy()
	must(t, s.FlushBuffered())
	wantClass(t, flushed.Flush(), mpi.ErrRevoked)
	must(t, flushed.Flush())
	must(t, s.Finalize()) // the other copy was dropped on purpose
}

func TestFinalizeReportsACopyThatFailed(t *testing.T) {
	eachRank(t, 2, func(rank int, inJob mpi.Option) {
		s := surely(mpi.Init(append(withParams(recovery...), inJob)...))
		if rank == 1 {
			surely(s.World().Probe(t.Context(), 0, 0))
			die(s.World())
			return
		}
		must(t, s.World().Bsend(mpi.Slice(make([]byte, 1<<20)), 1, 0))
		wantClass(t, s.Finalize(), mpi.ErrProcFailed)
	})
}
