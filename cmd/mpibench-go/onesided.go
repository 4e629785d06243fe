package main

import (
	"cmp"

	"github.com/ompi-go/ompi-go/mpi"
)

// oneSided times what rank 0 does to rank 1's part of an allocated window. Rank 1
// goes straight to the collective that ends the round.
func oneSided(stepOn func(win *mpi.Win, bytes int) func(int) error) func(run) (work, error) {
	return func(r run) (work, error) {
		win, _, err := mpi.WinAllocate[byte](r.comm, max(r.bytes, 8), nil)
		if err != nil {
			return work{}, err
		}
		w := work{operations: 1, step: func(int) error { return nil }}
		if r.comm.Rank() == 0 {
			w.step = stepOn(win, r.bytes)
		}
		w.finish = func() error { return cmp.Or(win.UnlockAll(), win.Free()) }
		return w, win.LockAll()
	}
}

// flushed completes an access that has returned err.
func flushed(win *mpi.Win, err error) error {
	if err != nil {
		return err
	}
	return win.Flush(1)
}

func put(win *mpi.Win, bytes int) func(int) error {
	out := mpi.Slice(filled[byte](bytes))
	return func(int) error { return flushed(win, win.Put(out, mpi.Target{Rank: 1})) }
}

func get(win *mpi.Win, bytes int) func(int) error {
	in := mpi.Slice(filled[byte](bytes))
	return func(int) error { return flushed(win, win.Get(in, mpi.Target{Rank: 1})) }
}

func accumulate(win *mpi.Win, bytes int) func(int) error {
	out := mpi.Slice(filled[float64](bytes / 8))
	return func(int) error { return flushed(win, win.Accumulate(out, mpi.Target{Rank: 1}, mpi.Sum)) }
}

func fetchAndOp(win *mpi.Win, _ int) func(int) error {
	one, before := mpi.Slice([]int64{1}), mpi.Slice([]int64{0})
	return func(int) error { return flushed(win, win.FetchAndOp(one, before, mpi.Target{Rank: 1}, mpi.Sum)) }
}
