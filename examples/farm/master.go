package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

// maxReplacements is for each worker, in case it is the task that kills them.
const maxReplacements = 3

// spawnPatience is how long a task waits for a replacement. Slurm starts none while the job has no free CPU.
const spawnPatience = 15 * time.Second

// master has a goroutine for each worker, which keeps it busy until all tasks are done.
func master(ctx context.Context, c *mpi.Comm, tasks []task) ([]result, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	b := board{queue: make(chan task, len(tasks)), results: make([]result, len(tasks))}
	b.left.Store(int64(len(tasks)))
	for _, t := range tasks[min(c.Size(), len(tasks)):] {
		b.queue <- t
	}
	var all sync.WaitGroup
	for rank := range c.Size() {
		all.Go(func() {
			w, first := worker{place: rank, comm: c, rank: rank}, tasks[min(rank, len(tasks)):min(rank+1, len(tasks))]
			if err := b.employ(ctx, &w, first); err != nil {
				fail(err)
			}
		})
	}
	all.Wait()
	return b.results, context.Cause(ctx)
}

// board is what is to do, and what has been done.
type board struct {
	queue   chan task // closed when no task is left
	left    atomic.Int64
	results []result
}

// employ gives a worker its first task, if it has one, and then those of the queue.
func (b *board) employ(ctx context.Context, w *worker, first []task) error {
	for {
		var t task
		if len(first) > 0 {
			t, first = first[0], nil
		} else {
			var more bool
			select {
			case t, more = <-b.queue:
			case <-ctx.Done():
				return ctx.Err()
			}
			if !more {
				return w.dismiss(ctx)
			}
		}
		r, err := w.do(ctx, t)
		for errors.Is(err, mpi.ErrProcFailed) {
			if err := w.replace(ctx); err != nil {
				fmt.Fprintf(os.Stderr, "farm: going on without worker %d: %v\n", w.place, err)
				b.queue <- t
				return nil
			}
			r, err = w.do(ctx, t)
		}
		if err != nil {
			return err
		}
		if b.results[t.id] = r; b.left.Add(-1) == 0 {
			close(b.queue)
		}
	}
}

// worker is a rank of the world, or the process that has taken its place.
type worker struct {
	place        int
	comm         *mpi.Comm
	rank         int
	replacements int
}

func (w *worker) do(ctx context.Context, t task) (result, error) {
	if err := mpi.SendValue(w.comm, &t, w.rank, taskTag); err != nil {
		return result{}, err
	}
	r, _, err := mpi.RecvValue[result](ctx, w.comm, w.rank, resultTag)
	r.worker, r.byReplacement = w.place, w.replacements > 0
	return r, err
}

// replace spawns this program again. It does so on Self, which needs no other rank.
func (w *worker) replace(ctx context.Context) error {
	if w.replacements == maxReplacements {
		return errors.New("its replacements have died too")
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if w.replacements++; w.replacements > 1 {
		_ = w.comm.Free() // only an attribute could refuse
	}
	ctx, cancel := context.WithTimeout(ctx, spawnPatience)
	defer cancel()
	w.comm, err = w.comm.Session().Self().Spawn(ctx, 0, mpi.Program{Command: program, Ranks: 1})
	w.rank = 0
	return err
}

// dismiss takes a death after the last task lightly.
func (w *worker) dismiss(ctx context.Context) error {
	err := mpi.SendValue[*task](w.comm, nil, w.rank, taskTag)
	if w.replacements > 0 && err == nil {
		err = w.comm.Disconnect(ctx)
	}
	if errors.Is(err, mpi.ErrProcFailed) {
		return nil
	}
	return err
}
