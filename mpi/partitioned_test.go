package mpi_test

import (
	"bytes"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// partitions is a scenario of the suite: a ring in which goroutines fill and read partitions that do not line up.
func partitions(t testing.TB, world *mpi.Comm) {
	rank, size := world.Rank(), world.Size()
	after, before := (rank+1)%size, (rank+size-1)%size
	for _, c := range []struct{ sent, received, bytes int }{{1, 1, 8}, {6, 4, 24}, {3, 7, 21 << 14}, {4, 1, 0}, {0, 0, 0}} {
		out, in := make([]byte, c.bytes), make([]byte, c.bytes)
		send := surely(world.PsendInit(mpi.Slice(out), c.sent, after, 5, nil))
		recv := surely(world.PrecvInit(mpi.Slice(in), c.received, before, 5, nil))
		for round := range 3 {
			own, want := noise(10*rank+round, c.bytes), noise(10*before+round, c.bytes)
			requests := mpi.StartAll(send, recv)
			var workers sync.WaitGroup
			for _, i := range rand.Perm(c.sent) {
				workers.Go(func() {
					n := c.bytes / c.sent
					copy(out[i*n:], own[i*n:(i+1)*n])
					if err := send.Pready(i); err != nil {
						t.Error(err)
					}
				})
			}
			for i := range c.received {
				for !surely(recv.Parrived(i)) {
				}
				if n := c.bytes / c.received; !bytes.Equal(in[i*n:(i+1)*n], want[i*n:(i+1)*n]) {
					t.Errorf("%+v: partition %d of round %d has arrived with other data", c, i, round)
				}
			}
			must(t, mpi.WaitAll(requests...))
			wantStatus(t, before, 5, c.bytes)(requests[1].Wait())
			workers.Wait()
		}
		must(t, send.Free())
		must(t, recv.Free())
	}
}

func TestAPartitionLeavesWhileOthersAreNotReady(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		everyOther := surely(datatype.Resized(datatype.Int, 0, 16))
		if world.Rank() == 0 {
			send := surely(world.PsendInit(mpi.Typed([]int{1, 0, 2, 0, 3, 0, 4}, 4, everyOther), 4, 1, 0, nil))
			request := send.Start()
			must(t, send.PreadyRange(1, 3))
			must(t, world.Barrier())
			_, done, err := request.Test()
			wantEqual(t, []any{done, err}, []any{false, nil})
			must(t, send.Pready(0))
			must(t, second(request.Wait()))
			return
		}
		in := make([]int, 4)
		recv := surely(world.PrecvInit(mpi.Slice(in), 2, 0, 0, nil))
		wantEqual(t, surely(recv.Parrived(0)), true) // as of any request that is not active
		request := recv.Start()
		for !surely(recv.Parrived(1)) {
		}
		wantEqual(t, []any{in[2:], surely(recv.Parrived(0))}, []any{[]int{3, 4}, false})
		must(t, world.Barrier())
		must(t, second(request.Wait()))
		wantEqual(t, in, []int{1, 2, 3, 4})
	})
}

func TestPartitionedMessagesMatchInTheOrderOfTheirMaking(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		c := surely(world.Dup())
		values, sent := make([]int, 3), []int{10, 11, 12}
		init := c.PrecvInit
		if c.Rank() == 0 {
			init, values = c.PsendInit, sent
		}
		unused := surely(init(mpi.Slice(values[:1]), 1, 1-c.Rank(), 7, nil))
		must(t, unused.Free())
		first, last := surely(init(mpi.Slice(values[:1]), 1, 1-c.Rank(), 7, nil)), surely(init(mpi.Slice(values[1:2]), 1, 1-c.Rank(), 7, nil))
		if c.Rank() == 1 {
			plain := c.Irecv(mpi.Slice(values[2:]), mpi.AnySource, mpi.AnyTag)
			must(t, mpi.WaitAll(first.Start(), last.Start(), plain))
			wantEqual(t, values, sent)
			return
		}
		requests := append(mpi.StartAll(last, first), c.Isend(mpi.Slice(values[2:]), 1, 7))
		must(t, c.Free()) // what is under way still completes
		must(t, last.Pready(0))
		must(t, first.Pready(0))
		must(t, mpi.WaitAll(requests...))
	})
}

func TestMistakesWithPartitions(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		six := mpi.Slice(make([]int, 6))
		wantClass(t, second(world.PsendInit(six, 4, 0, 0, nil)), mpi.ErrCount)
		wantClass(t, second(world.PsendInit(six, 0, 0, 0, nil)), mpi.ErrCount)
		wantClass(t, second(world.PsendInit(six, -1, 0, 0, nil)), mpi.ErrArg)
		wantClass(t, second(world.PsendInit(mpi.Buffer{}, 1<<40, 0, 0, nil)), mpi.ErrArg)
		wantClass(t, second(world.PrecvInit(six, 2, mpi.AnySource, 0, nil)), mpi.ErrRank)
		wantClass(t, second(world.PrecvInit(six, 2, 0, mpi.AnyTag, nil)), mpi.ErrTag)
		wantClass(t, surely(world.SendInit(six, 0, 0)).Pready(0), mpi.ErrRequest)

		for class, room := range map[error]mpi.Buffer{
			mpi.ErrTruncate: mpi.Slice(make([]int, 4)), mpi.ErrCount: mpi.Slice(make([]int, 8)), mpi.ErrType: mpi.Slice(make([]float64, 6)),
		} {
			send, recv := surely(world.PsendInit(six, 3, 0, 0, nil)), surely(world.PrecvInit(room, 2, 0, 0, nil))
			wantClass(t, send.Pready(0), mpi.ErrRequest)
			wantClass(t, recv.Pready(0), mpi.ErrRequest)
			wantClass(t, second(send.Parrived(0)), mpi.ErrRequest)
			wantClass(t, second(recv.Parrived(2)), mpi.ErrArg)
			requests := mpi.StartAll(send, recv)
			wantClass(t, requests[0].Cancel(), mpi.ErrRequest)
			wantClass(t, send.Pready(0, 3), mpi.ErrArg)
			wantClass(t, send.Pready(1, 1), mpi.ErrRequest)
			wantClass(t, send.PreadyRange(2, 1), mpi.ErrArg)
			wantClass(t, send.PreadyRange(0, 1<<62), mpi.ErrArg)
			must(t, send.PreadyRange(0, 2)) // none of those has marked any
			must(t, second(requests[0].Wait()))
			wantClass(t, second(requests[1].Wait()), class)
			wantClass(t, second(recv.Parrived(0)), class)
		}

		send, recv := surely(world.PsendInit(six, 3, mpi.ProcNull, 0, nil)), surely(world.PrecvInit(six, 2, mpi.ProcNull, 0, nil))
		requests := mpi.StartAll(send, recv)
		must(t, send.PreadyRange(0, 2))
		must(t, second(requests[0].Wait()))
		wantStatus(t, mpi.ProcNull, mpi.AnyTag, 0)(requests[1].Wait())
	})
}

func TestPartitionsFailWithTheirPeerOrCommunicator(t *testing.T) {
	mortalRanks(t, 2, recovery, func(world *mpi.Comm) {
		c, long := surely(world.Dup()), func() mpi.Buffer { return mpi.Slice(make([]byte, 1<<20)) }
		if c.Rank() == 1 {
			surely(world.PsendInit(long(), 2, 0, 1, nil))
			must(t, world.Barrier())
			must(t, world.Barrier())
			die(world)
			return
		}
		matched, unmatched := surely(world.PrecvInit(long(), 2, 1, 1, nil)).Start(), surely(world.PrecvInit(long(), 2, 1, 2, nil)).Start()
		send := surely(c.PsendInit(long(), 2, 1, 0, nil))
		sending, receiving := send.Start(), surely(c.PrecvInit(long(), 2, 1, 0, nil)).Start()
		idle := surely(world.PsendInit(long(), 2, 1, 3, nil)).Start()
		must(t, send.Pready(0))
		must(t, world.Barrier())
		must(t, c.Revoke())
		wantClass(t, second(receiving.Wait()), mpi.ErrRevoked)
		wantClass(t, second(sending.Wait()), mpi.ErrRevoked)
		wantClass(t, send.Pready(1), mpi.ErrRevoked)
		_ = world.Barrier() // the death may overtake it
		wantFailure(t, "a send with nothing ready", second(idle.Wait()))
		wantFailure(t, "a matched receive", second(matched.Wait()))
		wantFailure(t, "an unmatched receive", second(unmatched.Wait()))
	})
}
