package mpi_test

import (
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func TestNonblockingAgreementsEndInTheirOrder(t *testing.T) {
	overEachTransport(t, 6, func(t *testing.T, world *mpi.Comm) {
		flags := []int{0xff &^ (1 << world.Rank()), 0x0f, 0xf0}
		first, second := world.Iagree(&flags[0]), world.Iagree(&flags[1])
		same, shrinking := world.Ishrink()
		flags[2] = surely(world.Agree(flags[2]))
		must(t, mpi.WaitAll(first, second, shrinking))
		wantText(t, "the flags", flags, []int{0xc0, 0x0f, 0xf0})
		wantText(t, "the shrunk world", same.Compare(world), mpi.Congruent)
	})
}

func TestNonblockingRecovery(t *testing.T) {
	overEachTransport(t, 5, func(t *testing.T, world *mpi.Comm) {
		if surely(world.Agree(1)); world.Rank() == 0 {
			for range 4 { // all others have started theirs, so that those calls have not waited
				surely(world.Recv(mpi.Buffer{}, mpi.AnySource, 0))
			}
			die(world)
			return
		}
		flag := 7 &^ (world.Rank() / 4)
		agreeing := world.Iagree(&flag)
		left, shrinking := world.Ishrink()
		wantWords(t, left.Barrier(), "not ready")
		_ = world.Send(mpi.Buffer{}, 0, 0) // its receiver may die before it has said that it has it
		wantFailure(t, "Iagree", second(agreeing.Wait()), "rank 0 is gone")
		surely(shrinking.Wait())
		wantText(t, "the flag, the rank and the sum", []int{flag, left.Rank(), surely(mpi.AllreduceOne(left, 1, mpi.Sum))}, []int{6, world.Rank() - 1, 4})
	})
}

func TestAnAgreementOutlastsFree(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		c, flag := surely(world.Dup()), 1+2*world.Rank()
		request := c.Iagree(&flag)
		must(t, c.Free())
		surely(request.Wait())
		wantText(t, "the flag", flag, 1)
		wantClass(t, second(c.Iagree(&flag).Wait()), mpi.ErrComm)
		wantClass(t, second(world.Iagree(nil).Wait()), mpi.ErrArg)
	})
}
