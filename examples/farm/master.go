package main

import (
	"context"
	"errors"
	"slices"

	"github.com/ompi-go/ompi-go/mpi"
)

// master gives each free worker a task until all are done. The task of a worker
// that dies goes back in the queue, so no worker is dismissed before the end.
func master(ctx context.Context, c *mpi.Comm, tasks []task) ([]result, error) {
	b := board{comm: c, queue: slices.Clone(tasks), given: map[int]task{}}
	for worker := range c.Size() {
		b.free = append(b.free, worker)
	}
	results := make([]result, len(tasks))
	for len(b.queue)+len(b.given) > 0 {
		err := b.handOut()
		if err == nil {
			err = b.collect(ctx, results)
		}
		if errors.Is(err, mpi.ErrProcFailed) {
			err = b.takeBack()
		}
		if err != nil {
			return nil, err
		}
	}
	for _, worker := range b.free {
		if err := mpi.SendValue[*task](c, nil, worker, taskTag); err != nil && !errors.Is(err, mpi.ErrProcFailed) {
			return nil, err
		}
	}
	return results, nil
}

// board is who does what.
type board struct {
	comm  *mpi.Comm
	queue []task
	given map[int]task // by worker
	free  []int
}

func (b *board) handOut() error {
	for len(b.queue) > 0 && len(b.free) > 0 {
		t, worker := b.queue[0], b.free[0]
		b.queue, b.free, b.given[worker] = b.queue[1:], b.free[1:], t
		if err := mpi.SendValue(b.comm, &t, worker, taskTag); err != nil {
			return err
		}
	}
	return nil
}

func (b *board) collect(ctx context.Context, results []result) error {
	r, status, err := mpi.RecvValue[result](ctx, b.comm, mpi.AnySource, resultTag)
	if _, expected := b.given[status.Source]; err != nil || !expected { // the last words of a dead worker come too late
		return err
	}
	r.worker = status.Source
	results[r.id] = r
	delete(b.given, r.worker)
	b.free = append(b.free, r.worker)
	return nil
}

// takeBack takes the tasks of the dead. Until their deaths are acknowledged, a
// receive from AnySource fails instead of waiting.
func (b *board) takeBack() error {
	dead, err := b.comm.AckFailed()
	for _, worker := range dead {
		if t, ok := b.given[worker]; ok {
			b.queue = append(b.queue, t)
			delete(b.given, worker)
		}
	}
	b.free = slices.DeleteFunc(b.free, func(worker int) bool { return slices.Contains(dead, worker) })
	return err
}
