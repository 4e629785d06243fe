package main

import (
	"cmp"

	"github.com/ompi-go/ompi-go/mpi"
)

// access times what rank 0 does to rank 1's part of an allocated window, and a
// flush. Rank 1 goes straight to the collective that ends the round.
func access(r run, bytes int, step func(win *mpi.Win) error) (work, error) {
	win, _, err := mpi.WinAllocate[byte](r.comm, bytes, nil)
	if err != nil {
		return work{}, err
	}
	w := work{operations: 1, step: func(int) error { return nil }}
	if r.comm.Rank() == 0 {
		w.step = func(int) error {
			if err := step(win); err != nil {
				return err
			}
			return win.Flush(1)
		}
	}
	w.finish = func() error { return cmp.Or(win.UnlockAll(), win.Free()) }
	return w, win.LockAll()
}

func put(r run) (work, error) {
	out := filled[byte](r.bytes)
	return access(r, r.bytes, func(win *mpi.Win) error { return win.Put(mpi.Slice(out), mpi.Target{Rank: 1}) })
}

func get(r run) (work, error) {
	in := filled[byte](r.bytes)
	return access(r, r.bytes, func(win *mpi.Win) error { return win.Get(mpi.Slice(in), mpi.Target{Rank: 1}) })
}

func accumulate(r run) (work, error) {
	out := filled[float64](r.bytes / 8)
	return access(r, r.bytes, func(win *mpi.Win) error { return win.Accumulate(mpi.Slice(out), mpi.Target{Rank: 1}, mpi.Sum) })
}

func fetchAndOp(r run) (work, error) {
	one, before := int64(1), int64(0)
	return access(r, 8, func(win *mpi.Win) error {
		return win.FetchAndOp(mpi.Ptr(&one), mpi.Ptr(&before), mpi.Target{Rank: 1}, mpi.Sum)
	})
}
