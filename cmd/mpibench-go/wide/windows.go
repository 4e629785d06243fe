package wide

import (
	"cmp"

	"github.com/ompi-go/ompi-go/mpi"
)

var windowCases = []Case{
	{"put", "a Put to the next rank in an allocated window, and a flush", on(allocated, lockedAll(put))},
	{"get", "a Get, and a flush", on(allocated, lockedAll(get))},
	{"accumulate", "an Accumulate that sums float64, and a flush", on(allocated, lockedAll(accumulate))},
	{"putcreated", "put, in a window over the program's memory", on(created, lockedAll(put))},
	{"getcreated", "get, likewise", on(created, lockedAll(get))},
	{"fence", "a Put between two fences, likewise", on(created, fence)},
	{"lockput", "a Put under an exclusive lock, in an allocated window", on(allocated, lockPut)},
	{"makewin", "a WinCreate and Free", plain(makeWindow)},
}

type access func(*fixture, *mpi.Win) (step, error)

func on(window func(*fixture) (*mpi.Win, error), prepare access) func(*fixture) (step, error) {
	return func(f *fixture) (step, error) {
		win, err := window(f)
		if err != nil {
			return nil, err
		}
		f.atEnd(win.Free)
		return prepare(f, win)
	}
}

func created(f *fixture) (*mpi.Win, error) {
	return mpi.WinCreate(f.world, mpi.Slice(f.b[:2*f.n]), nil)
}

func allocated(f *fixture) (*mpi.Win, error) {
	win, _, err := mpi.WinAllocate[float64](f.world, 2*f.n, nil)
	return win, err
}

func lockedAll(stepOn func(*fixture, *mpi.Win) step) access {
	return func(f *fixture, win *mpi.Win) (step, error) {
		f.atEnd(win.UnlockAll)
		return stepOn(f, win), win.LockAll()
	}
}

// flushed completes an access that has returned err.
func flushed(f *fixture, win *mpi.Win, err error) error {
	if err != nil {
		return err
	}
	return win.Flush(f.next)
}

func put(f *fixture, win *mpi.Win) step {
	return func() error { return flushed(f, win, win.Put(f.out, mpi.Target{Rank: f.next})) }
}

func get(f *fixture, win *mpi.Win) step {
	return func() error { return flushed(f, win, win.Get(f.out, mpi.Target{Rank: f.next})) }
}

func accumulate(f *fixture, win *mpi.Win) step {
	return func() error { return flushed(f, win, win.Accumulate(f.out, mpi.Target{Rank: f.next}, mpi.Sum)) }
}

func fence(f *fixture, win *mpi.Win) (step, error) {
	return func() error { return cmp.Or(win.Fence(), win.Put(f.out, mpi.Target{Rank: f.next}), win.Fence()) }, nil
}

func lockPut(f *fixture, win *mpi.Win) (step, error) {
	return func() error {
		return cmp.Or(win.Lock(mpi.LockExclusive, f.next), win.Put(f.out, mpi.Target{Rank: f.next}), win.Unlock(f.next))
	}, nil
}

func makeWindow(f *fixture) error {
	win, err := created(f)
	if err != nil {
		return err
	}
	return win.Free()
}
