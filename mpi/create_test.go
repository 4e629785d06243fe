package mpi_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// wantMembers checks c's world ranks, by its group and by a message from each.
// With none, c must be nil.
func wantMembers(t testing.TB, world, c *mpi.Comm, want ...int) {
	t.Helper()
	if len(want) == 0 || c == nil {
		wantEqual(t, c.Size(), len(want))
		return
	}
	wantEqual(t, inWorld(world, c.Group()), want)
	wantEqual(t, c.Rank(), slices.Index(want, world.Rank()))
	heard := make([]int, c.Size())
	must(t, c.Allgather(mpi.Ptr(new(world.Rank())), mpi.Slice(heard)))
	wantEqual(t, heard, want)
}

func TestSplitOrdersByKeyThenRank(t *testing.T) {
	mpitest.Run(t, 6, func(t testing.TB, world *mpi.Comm) {
		rank := world.Rank()
		c := surely(world.Split([]int{7, 0, 7, mpi.Undefined, 7, 0}[rank], []int{1, 0, -5, 0, 1, -1}[rank]))
		wantMembers(t, world, c, [][]int{{2, 0, 4}, {5, 1}, {2, 0, 4}, nil, {2, 0, 4}, {5, 1}}[rank]...)
		must(t, c.Free())

		reversed := surely(world.Split(0, -rank))
		wantEqual(t, world.Compare(reversed), mpi.Similar)
		wantEqual(t, world.Compare(surely(reversed.Split(0, rank))), mpi.Congruent)
		wantEqual(t, world.Compare(world), mpi.Ident)
		wantEqual(t, world.Compare(world.Session().Self()), mpi.Unequal)
	})
}

func TestEachCommunicatorHasItsOwnMessages(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		first, firstMade := world.Idup()
		other, otherMade := world.Idup()
		must(t, mpi.WaitAll(otherMade, firstMade))
		comms := []*mpi.Comm{
			world, first, other, surely(world.Dup()), surely(first.Dup()), surely(world.Split(0, 0)),
			surely(world.Create(world.Group())), surely(world.CreateGroup(world.Group(), 0)),
			surely(world.CartCreate([]int{2}, nil, false)),
		}
		for i, c := range comms {
			must(t, c.Bsend(mpi.Ptr(&i), 1-c.Rank(), 0))
		}
		for i, c := range slices.Backward(comms) {
			var got int
			surely(c.Recv(mpi.Ptr(&got), mpi.AnySource, mpi.AnyTag))
			wantEqual(t, got, i)
		}
	})
}

// wantUnusable checks the calls that have a short way of their own, and one that has none.
func wantUnusable(t testing.TB, c *mpi.Comm, words string) {
	t.Helper()
	for _, peer := range []int{0, mpi.ProcNull} {
		wantWords(t, c.Send(mpi.Buffer{}, peer, 0), words)
		wantWords(t, second(c.Recv(mpi.Buffer{}, peer, 0)), words)
		for _, r := range []mpi.Request{c.Isend(mpi.Buffer{}, peer, 0), c.Irecv(mpi.Buffer{}, peer, 0)} {
			_, _, err := r.Test()
			wantWords(t, err, words)
		}
	}
	wantWords(t, c.Barrier(), words)
}

func TestIdupDoesNotWait(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		if world.Rank() == 0 {
			surely(world.Recv(mpi.Buffer{}, 1, 0))
		}
		info := mpi.Info{"a": "b"}
		c, made := world.IdupWithInfo(info)
		clear(info)
		if world.Rank() == 1 {
			wantUnusable(t, c, "not ready")
			must(t, world.Send(mpi.Buffer{}, 0, 0))
		}
		surely(made.Wait())
		wantMembers(t, world, c, 0, 1)
		wantEqual(t, surely(c.Info()), mpi.Info{"a": "b"})
	})
}

func TestCreateAndCreateGroup(t *testing.T) {
	mpitest.Run(t, 7, func(t testing.TB, world *mpi.Comm) {
		want := [][]int{{6, 0, 2, 3}, {4, 1}, {6, 0, 2, 3}, {6, 0, 2, 3}, {4, 1}, nil, {6, 0, 2, 3}}[world.Rank()]
		group := surely(world.Group().Incl(want...))
		wantMembers(t, world, surely(world.Create(group)), want...)

		// A receive of the application's must not take the call's messages.
		bait := world.Irecv(mpi.Ptr(new(int)), mpi.AnySource, mpi.AnyTag)
		wantMembers(t, world, surely(world.CreateGroup(group, 3)), want...)
		must(t, bait.Cancel())
		wantClass(t, second(bait.Wait()), mpi.ErrCanceled)

		pair := surely(world.Group().Incl(4, 1))
		if pair.Rank() == mpi.Undefined {
			want = nil
		}
		wantMembers(t, world, surely(world.Create(pair)), want...)
		wantMembers(t, world, surely(world.CreateGroup(pair, 0)), want...)
	})
}

func TestOneRanksMistakeFailsACreationOnAll(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		rank := world.Rank()
		err := second(world.Split([]int{0, -1, 0}[rank], 0))
		wantClass(t, err, mpi.ErrArg)
		wantWords(t, err, []string{"rank 1", "negative", "rank 1"}[rank])

		pair := surely(world.Split(rank/2, 0))
		wantClass(t, second(pair.Create(world.Group())), mpi.ErrGroup)
		wantClass(t, second(pair.CreateGroup(world.Group(), 0)), mpi.ErrGroup)
		wantClass(t, second(world.CreateGroup(world.Group(), mpi.AnyTag)), mpi.ErrTag)
		wantClass(t, second(world.Create(surely(world.Group().Incl(rank, (rank+1)%3)))), mpi.ErrNotSame)
		wantMembers(t, world, surely(world.Dup()), 0, 1, 2)
	})
}

func TestFreeNamesAndHints(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		c := surely(world.DupWithInfo(mpi.Info{"a": "1", "b": "1"}))
		must(t, c.SetInfo(mpi.Info{"b": "2"}))
		surely(c.Info())["a"] = "changed in a copy"
		wantEqual(t, surely(c.Info()), mpi.Info{"a": "1", "b": "2"})
		must(t, c.SetName("mine"))
		dup := surely(c.Dup())
		wantEqual(t, surely(dup.Info()), mpi.Info{})
		wantEqual(t, []string{world.Name(), c.Name(), dup.Name()}, []string{"world", "mine", ""})

		got, sum := make([]byte, 1<<20), 1
		pending := []mpi.Request{
			c.Irecv(mpi.Slice(got), 1-c.Rank(), 0), c.Isend(mpi.Slice(noise(1, len(got))), 1-c.Rank(), 0),
			c.Iallreduce(mpi.InPlace, mpi.Ptr(&sum), mpi.Sum),
		}
		must(t, c.Free())
		must(t, c.Free())
		must(t, mpi.WaitAll(pending...))
		wantEqual(t, slices.Equal(got, noise(1, len(got))) && sum == 2, true)
		wantClass(t, world.Free(), mpi.ErrComm)

		for _, c := range []*mpi.Comm{c, nil} {
			_, idup := c.Idup()
			for _, err := range []error{
				second(c.Dup()), second(idup.Wait()), second(c.Split(0, 0)), second(c.Create(world.Group())),
				second(c.CreateGroup(world.Group(), 0)), second(c.SplitType(mpi.TypeShared, 0, nil)),
				second(c.IntercommCreate(0, world, 0, 0)), second(c.Merge(true)), second(c.CartCreate(nil, nil, false)),
				second(c.GraphCreate(nil, false)), second(c.DistGraphCreate(nil, nil, nil, nil, false)),
				second(c.DistGraphCreateAdjacent(mpi.Adjacency{}, nil, false)), second(c.CartSub(nil)), second(c.CartCoords(0)),
				second(c.CartMap(nil, nil)), second(c.GraphNeighbors(0)), second(c.Info()), c.SetInfo(nil), c.SetName(""),
				mpi.SendValue(c, 1, 0, 0), second(mpi.BcastValue(c, 1, 0)), second(mpi.GatherValue(c, 1, 0)),
				second(mpi.AllgatherValue(c, 1)), second(mpi.ScatterValue(c, []int{1, 2}, 0)),
				new(mpi.Keyval[*mpi.Comm, int]).Set(c, 1),
			} {
				wantClass(t, err, mpi.ErrComm)
			}
		}
	})
}

func TestCreationFromManyGoroutines(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		var all sync.WaitGroup
		for id := range 6 {
			parent := surely(world.Dup())
			all.Go(func() {
				for round := range 30 {
					c, err := [...]func() (*mpi.Comm, error){
						parent.Dup,
						func() (*mpi.Comm, error) { return parent.Split(0, -parent.Rank()) },
						func() (*mpi.Comm, error) { return world.CreateGroup(world.Group(), id) },
					}[round%3]()
					if sum, sumErr := mpi.AllreduceOne(c, id, mpi.Sum); sum != 3*id || c.Free() != nil {
						t.Errorf("goroutine %d summed to %d: %v, %v", id, sum, err, sumErr)
					}
				}
			})
		}
		all.Wait()
	})
}

func TestAHundredThousandCommunicatorsLeaveNothing(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		var before int
		for i := range 100_000 {
			c := surely(world.Dup())
			if i%100 == 0 {
				must(t, c.Barrier())
			}
			must(t, c.Free())
			if i == 1000 {
				before = heapInUse()
			}
		}
		must(t, world.Barrier())
		if grown := heapInUse() - before; grown > 2<<20 {
			t.Errorf("the heap grew by %d bytes", grown)
		}
	})
}

func TestTenThousandCommunicatorsAtOnce(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		comms, sums := make([]*mpi.Comm, 10_000), make([]int, 10_000)
		for i := range comms {
			comms[i], sums[i] = surely(world.Dup()), i
		}
		var pending []mpi.Request
		for i := range comms {
			if world.Rank() == 1 {
				i = len(comms) - 1 - i
			}
			pending = append(pending, comms[i].Iallreduce(mpi.InPlace, mpi.Ptr(&sums[i]), mpi.Sum))
		}
		must(t, mpi.WaitAll(pending...))
		for i, sum := range sums {
			wantEqual(t, sum, 2*i)
		}
	})
}
