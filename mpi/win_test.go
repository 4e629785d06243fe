package mpi_test

import (
	"cmp"
	"os"
	"strings"
	"testing"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func addressOf[T any](s []T) int { return int(uintptr(unsafe.Pointer(unsafe.SliceData(s)))) }

func sharedPart[T any](t testing.TB, w *mpi.Win, rank int) []T {
	t.Helper()
	part, err := mpi.SharedQuery[T](w, rank)
	must(t, err)
	return part
}

func TestSharedPartsAndTheirLayout(t *testing.T) {
	sizes := []int{0, 10, 0, 24}
	for noncontig, distance := range map[string]int{"false": 10, "true": os.Getpagesize()} {
		mpitest.Run(t, len(sizes), func(t testing.TB, world *mpi.Comm) {
			w, mine, err := mpi.WinAllocateShared[byte](world, sizes[world.Rank()], mpi.Info{"alloc_shared_noncontig": noncontig})
			must(t, err)
			copy(mine, noise(world.Rank(), len(mine)))
			must(t, cmp.Or(w.Sync(), world.Barrier(), w.Sync()))
			for rank, size := range sizes {
				wantElements(t, "a part", sharedPart[byte](t, w, rank), noise(rank, size))
			}
			first := addressOf(sharedPart[byte](t, w, 1))
			wantElements(t, "where rank 3 and ProcNull start",
				[]int{addressOf(sharedPart[byte](t, w, 3)), addressOf(sharedPart[byte](t, w, mpi.ProcNull))}, []int{first + distance, first})
			wantClass(t, second(mpi.SharedQuery[int64](w, 1)), mpi.ErrType)
			wantClass(t, second(mpi.SharedQuery[byte](w, 4)), mpi.ErrRank)
			must(t, w.Free())
		})
	}
}

func TestProcNullStandsForTheSameRankOnAllOfANode(t *testing.T) {
	for btl, want := range map[string][]int{"shm": {0, 10, 0}, "tcp": {0, 10, 20}} {
		mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
			w := surely(mpi.WinCreate(world, mpi.Slice(make([]byte, 10*world.Rank())), nil))
			wantEqual(t, len(sharedPart[byte](t, w, mpi.ProcNull)), want[world.Rank()])
			must(t, w.Free())
		}, mpi.WithParam("btl", btl))
	}
}

func TestAWindowOfNothing(t *testing.T) {
	for _, ranks := range []int{1, 3} {
		mpitest.Run(t, ranks, func(t testing.TB, world *mpi.Comm) {
			w, mine, err := mpi.WinAllocateShared[int](world, 0, nil)
			must(t, cmp.Or(err, w.Fence(), w.Put(mpi.Slice(mine), mpi.Target{})))
			wantElements(t, "the first part", sharedPart[int](t, w, mpi.ProcNull), nil)
			wantClass(t, w.Put(mpi.Slice([]int{1}), mpi.Target{}), mpi.ErrRMARange)
			must(t, w.Free())
			w, err = mpi.WinCreate(world, mpi.Buffer{}, nil)
			must(t, cmp.Or(err, w.Fence(), w.Free()))
		})
	}
}

func TestAllocateSharedSaysWhyItCannot(t *testing.T) {
	for settings, words := range map[string]string{
		"topo_virtual_nodes 2": "split the communicator first",
		"btl tcp":              "shared memory is off",
		"osc ^shm":             "excluded by osc",
	} {
		mpitest.Run(t, 4, func(t testing.TB, world *mpi.Comm) {
			_, _, err := mpi.WinAllocateShared[int](world, 1, nil)
			wantClass(t, err, mpi.ErrRMAShared)
			wantWords(t, err, words)
			w, mine, err := mpi.WinAllocateShared[int](world.Session().Self(), 1, nil)
			must(t, cmp.Or(err, w.Fence(), w.Accumulate(mpi.Slice([]int{5}), mpi.Target{}, mpi.Sum), w.Fence()))
			wantElements(t, "a window of one rank", mine, []int{5})
			must(t, w.Free())
		}, withParams(strings.Fields(settings)...)...)
	}
}

func TestWhichCreatedWindowsAreDetected(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		parent, mine, err := mpi.WinAllocateShared[int](world, 4, nil)
		must(t, err)
		next := (world.Rank() + 1) % 3
		create := func(last []int, info mpi.Info, seen int) *mpi.Win {
			t.Helper()
			if world.Rank() < 2 {
				last = mine[1:3]
			}
			w, err := mpi.WinCreate(world, mpi.Slice(last), info)
			must(t, err)
			if got := len(sharedPart[int](t, w, (world.Rank()+1)%2)); got != seen {
				t.Errorf("%d elements of another rank can be reached, want %d", got, seen)
			}
			return w
		}
		must(t, create(nil, nil, 2).Free())
		must(t, create(make([]int, 2), nil, 0).Free())
		must(t, create(mine[1:3], mpi.Info{"alloc_shm": "false"}, 0).Free())
		inner := create(mine[1:3], nil, 2)
		must(t, cmp.Or(parent.Fence(), parent.Put(mpi.Slice([]int{7}), mpi.Target{Rank: next, Disp: 1}), parent.Fence()))
		must(t, parent.Free())
		var got int
		must(t, cmp.Or(inner.Fence(), inner.Get(mpi.Ptr(&got), mpi.Target{Rank: next}), inner.Free()))
		wantElements(t, "what the freed window held", []int{got}, []int{7})
	})
}

func TestCreationFailsOnAllRanksIfItFailsOnOne(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		odd := world.Rank() == 1
		sizes := map[int]error{-1: mpi.ErrSize, 1 << 62: mpi.ErrSize, 1 << 55: mpi.ErrNoMem}
		for _, n := range []int{-1, 1 << 62, 1 << 55} {
			_, _, err := mpi.WinAllocate[int64](world, map[bool]int{true: n}[odd], nil)
			wantClass(t, err, sizes[n])
			if !odd {
				wantWords(t, err, "on rank 1", "window")
			}
		}
		_, _, err := mpi.WinAllocate[*int](world, 1, nil)
		wantClass(t, err, mpi.ErrType)
		if _, err = mpi.WinCreate(world, mpi.InPlace, nil); odd {
			wantClass(t, err, mpi.ErrBuffer)
			_, err = mpi.WinCreateDynamic(world, nil)
		} else {
			_, _, err = mpi.WinAllocate[int](world, 1, nil)
		}
		wantClass(t, err, mpi.ErrNotSame)

		_, err = mpi.WinCreate(world, mpi.Slice([]int{1}), nil)
		wantWords(t, err, "shm: the window's memory is not shared", "am: excluded by osc = shm")
		wantClass(t, second(mpi.WinCreate(nil, mpi.Buffer{}, nil)), mpi.ErrComm)
		must(t, world.Threads(2, func(tc *mpi.Comm) error {
			wantWords(t, second(mpi.WinCreateDynamic(tc, nil)), "must be processes")
			return nil
		}))
	}, mpi.WithParam("osc", "shm"))
}

func TestEpochsAreChecked(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		w, _, err := mpi.WinAllocate[int](world, 2, nil)
		must(t, err)
		one, at := mpi.Slice([]int{1}), mpi.Target{Rank: 1, Disp: world.Rank()}
		refused := func(errs ...error) {
			t.Helper()
			for _, err := range errs {
				wantClass(t, err, mpi.ErrRMASync)
			}
		}
		noAccess := func() {
			t.Helper()
			refused(w.Put(one, at), w.Get(one, at), w.Accumulate(one, at, mpi.Sum), w.FetchAndOp(one, one, at, mpi.Sum),
				w.CompareAndSwap(one, one, one, at), mpi.WaitAll(w.Rget(one, at)), w.Flush(1), w.Unlock(1))
		}
		noAccess()
		refused(w.UnlockAll(), w.FlushAll(), w.Complete(), w.Wait(), second(w.Test()))

		must(t, w.Lock(mpi.LockShared, 0))
		noAccess()
		refused(w.Lock(mpi.LockShared, 0), w.LockAll(), w.Fence(), w.Start(mpi.Group{}), w.UnlockAll(), w.Free())
		must(t, cmp.Or(w.Lock(mpi.LockShared, 1), w.Unlock(1), w.Unlock(0)))
		noAccess()
		must(t, w.LockAll())
		refused(w.Lock(mpi.LockShared, 0), w.Unlock(0), w.LockAll())
		must(t, cmp.Or(w.UnlockAll(), w.Post(mpi.Group{})))
		noAccess()
		refused(w.Post(mpi.Group{}), w.Fence(), w.Free())

		must(t, cmp.Or(w.Wait(), w.Fence(), w.LockAll(), w.UnlockAll(), w.Fence(), w.Put(one, at)))
		refused(w.LockAll(), w.Flush(1))
		must(t, w.Fence(mpi.ModeNoSucceed))
		noAccess()
		must(t, w.Free())
	})
}

func TestWindowArguments(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		w, mine, err := mpi.WinAllocate[int32](world.Session().Self(), 12, nil)
		must(t, err)
		two := mpi.Slice([]int32{1, 2})
		wantClass(t, w.Lock(0, 0), mpi.ErrLockType)
		wantClass(t, w.Lock(mpi.LockShared, -1), mpi.ErrRank)
		wantClass(t, w.LockAll(mpi.ModeNoPut), mpi.ErrAssert)
		wantClass(t, w.Post(world.Group()), mpi.ErrGroup)
		wantClass(t, second(w.Attach(two)), mpi.ErrRMAFlavor)
		must(t, cmp.Or(w.Lock(mpi.LockShared, mpi.ProcNull), w.Unlock(mpi.ProcNull), w.LockAll(), w.Flush(mpi.ProcNull)))
		for at, class := range map[mpi.Target]error{
			{Rank: 1}:                              mpi.ErrRank,
			{Disp: -1}:                             mpi.ErrDisp,
			{Count: 3}:                             mpi.ErrCount,
			{Type: datatype.Int32}:                 mpi.ErrCount,
			{Type: datatype.Int32, Count: -1}:      mpi.ErrCount,
			{Type: datatype.Int32, Count: 1 << 62}: mpi.ErrCount,
			{Type: datatype.Float32, Count: 2}:     mpi.ErrType,
		} {
			wantClass(t, w.Put(two, at), class)
			wantClass(t, w.Get(two, at), class)
		}
		wantClass(t, w.Put(mpi.InPlace, mpi.Target{}), mpi.ErrBuffer)
		wantClass(t, w.Put(two, mpi.Target{Type: datatype.Int32, Count: 1}), mpi.ErrTruncate)
		wantClass(t, w.Get(two, mpi.Target{Type: datatype.Int32, Count: 3}), mpi.ErrTruncate)

		// Ends that differ, yet match.
		triple, err := datatype.Of[[3]int32]()
		must(t, err)
		got := []int32{-1, -1, -1}
		must(t, cmp.Or(
			w.Put(mpi.Slice([][2]int32{{1, 2}, {3, 4}, {5, 6}}), mpi.Target{Type: triple, Count: 2}),
			w.Put(two, mpi.Target{Disp: 6, Type: triple, Count: 1}),
			w.Accumulate(two, mpi.Target{Disp: 9, Type: triple, Count: 1}, mpi.Sum),
			w.Get(mpi.Slice(got), mpi.Target{Disp: 4, Type: datatype.Byte, Count: 8}),
			w.UnlockAll(),
		))
		wantElements(t, "the part", mine, []int32{1, 2, 3, 4, 5, 6, 1, 2, 0, 1, 2, 0})
		wantElements(t, "a short Get", got, []int32{5, 6, -1})

		must(t, cmp.Or(w.Free(), w.Free()))
		for _, gone := range []*mpi.Win{w, nil, {}} {
			for _, err := range []error{
				gone.Put(two, mpi.Target{}), gone.Get(two, mpi.Target{}), gone.Accumulate(two, mpi.Target{}, mpi.Sum),
				gone.FetchAndOp(mpi.Ptr(&got[0]), mpi.Ptr(&got[1]), mpi.Target{}, mpi.Sum), gone.Flush(0), gone.Fence(),
				mpi.WaitAll(gone.Rput(two, mpi.Target{})), second(mpi.SharedQuery[int32](gone, 0)),
			} {
				wantClass(t, err, mpi.ErrWin)
			}
		}
	})
}

func TestAttachAndDetach(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		w, err := mpi.WinCreateDynamic(world, nil)
		must(t, err)
		memory, addresses := make([]int, 6), make([]int, 4)
		low, err := w.Attach(mpi.Slice(memory[:2]))
		must(t, err)
		high, err := w.Attach(mpi.Slice(memory[4:]))
		must(t, cmp.Or(err, world.Allgather(mpi.Slice([]int{low, high}), mpi.Slice(addresses))))
		wantClass(t, second(w.Attach(mpi.Slice(memory[1:3]))), mpi.ErrRMAAttach)
		wantClass(t, second(w.Attach(mpi.Slice(memory[3:5]))), mpi.ErrRMAAttach)
		wantClass(t, w.Detach(mpi.Slice(memory[1:])), mpi.ErrRMARange)
		wantClass(t, second(mpi.SharedQuery[int](w, 0)), mpi.ErrRMAFlavor)

		peer := 1 - world.Rank()
		absolute, err := datatype.HIndexed([]int{1}, []int{addresses[2*peer+1]}, datatype.Int)
		must(t, cmp.Or(err, w.Fence(), w.Put(mpi.Slice([]int{9}), mpi.Target{Rank: peer, Type: absolute, Count: 1}), w.Fence()))
		must(t, w.Put(mpi.Slice([]int{1, 1, 1, 1, 1}), mpi.Target{Rank: peer, Disp: addresses[2*peer]}))
		wantClass(t, w.Fence(), mpi.ErrRMARange)
		must(t, cmp.Or(w.Detach(mpi.Slice(memory[:2])), w.Fence(), w.Put(mpi.Slice([]int{1}), mpi.Target{Rank: peer, Disp: addresses[2*peer]})))
		wantClass(t, w.Fence(), mpi.ErrRMARange)
		wantElements(t, "the memory", memory, []int{0, 0, 0, 0, 9, 0})
		must(t, w.Free())
	})
}

func TestWhatAWindowKnowsOfItself(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		w, _, err := mpi.WinAllocate[float32](world, 3+world.Rank(), mpi.Info{"a": "1"})
		must(t, cmp.Or(err, w.SetName("grid"), w.SetInfo(mpi.Info{"b": "2"})))
		info, err := w.Info()
		size, unit := w.Part()
		if err != nil || len(info) != 2 || w.Name() != "grid" || w.Flavor() != mpi.FlavorAllocate ||
			size != 12+4*world.Rank() || unit != 4 || w.Group().Compare(world.Group()) != mpi.Ident {
			t.Errorf("got %v, %v, %q, flavor %d, %d bytes in units of %d", info, err, w.Name(), w.Flavor(), size, unit)
		}
		var deleted []string
		key := &mpi.Keyval[*mpi.Win, string]{OnDelete: func(w *mpi.Win, value string) error {
			deleted = append(deleted, value)
			return w.Sync()
		}}
		must(t, cmp.Or(key.Set(w, "cached"), w.Free()))
		wantElements(t, "deleted attributes", deleted, []string{"cached"})
	})
}

func TestAccessesInsideANodeAllocateNothing(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		w, _, err := mpi.WinAllocate[int](world, 4, nil)
		must(t, err)
		a, b, at := make([]int, 4), make([]int, 4), mpi.Target{Rank: 1}
		if world.Rank() == 0 {
			allocations := testing.AllocsPerRun(1000, func() {
				err = cmp.Or(err, w.Lock(mpi.LockExclusive, 1), w.Put(mpi.Slice(a), at), w.Get(mpi.Slice(b), at),
					w.FetchAndOp(mpi.Ptr(&a[0]), mpi.Ptr(&b[0]), at, mpi.Sum), w.GetAccumulate(mpi.Slice(a), mpi.Slice(b), at, mpi.Max),
					w.CompareAndSwap(mpi.Ptr(&a[0]), mpi.Ptr(&a[1]), mpi.Ptr(&b[0]), at), w.Flush(1), w.Unlock(1))
			})
			if allocations != 0 {
				t.Errorf("got %v allocations a round", allocations)
			}
		}
		must(t, cmp.Or(err, w.Free()))
	}, unchecked)
}
