// Farm counts primes and finds the widest gap between two, with a master that
// hands out ranges of numbers to whichever worker is free.
//
// Tasks and results are plain Go values. Every rank is a worker, and rank 0 runs
// the master beside its worker, on another goroutine.
//
//	go run ./cmd/mpirun-go -n 4 ./examples/farm
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"

	"github.com/ompi-go/ompi-go/mpi"
)

const masterRank = 0

const (
	taskTag   = iota // a *task; nil tells the worker to stop
	resultTag        // a result
)

func main() {
	below := flag.Int("below", 200_000_000, "look at the numbers below this one")
	tasks := flag.Int("tasks", 200, "ranges to cut them into")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		if *below < 0 || *below > maxBelow || *tasks < 1 || *tasks > maxTasks {
			return fmt.Errorf("-below must be between 0 and %d, and -tasks between 1 and %d", maxBelow, maxTasks)
		}
		results, err := farm(world, cut(*below, *tasks))
		if err == nil && world.Rank() == masterRank {
			report(results, *below, world.Size())
		}
		return err
	})
}

// farm returns the result of each task to the master's rank, and nil to the others.
func farm(c *mpi.Comm, tasks []task) ([]result, error) {
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	if c.Rank() != masterRank {
		return nil, work(ctx, c)
	}
	stopped := make(chan error, 1)
	go func() {
		err := work(ctx, c)
		if err != nil {
			cancel(err) // or the master would wait for this worker
		}
		stopped <- err
	}()
	results, err := master(ctx, c, tasks)
	if err != nil {
		return nil, fmt.Errorf("master: %w", cmp.Or(context.Cause(ctx), err))
	}
	return results, <-stopped
}

// master gives each worker a task, and another for each result, until none is left.
func master(ctx context.Context, c *mpi.Comm, tasks []task) ([]result, error) {
	next := 0
	assign := func(worker int) error {
		var t *task
		if next < len(tasks) {
			t = &tasks[next]
			next++
		}
		return mpi.SendValue(c, t, worker, taskTag)
	}
	for worker := range c.Size() {
		if err := assign(worker); err != nil {
			return nil, err
		}
	}
	results := make([]result, len(tasks))
	for range tasks {
		r, status, err := mpi.RecvValue[result](ctx, c, mpi.AnySource, resultTag)
		if err != nil {
			return nil, err
		}
		r.worker = status.Source
		results[r.id] = r
		if err := assign(status.Source); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// work does tasks until the master has no more.
func work(ctx context.Context, c *mpi.Comm) error {
	for {
		t, _, err := mpi.RecvValue[*task](ctx, c, masterRank, taskTag)
		if t == nil {
			return err
		}
		if err := mpi.SendValue(c, t.do(), masterRank, resultTag); err != nil {
			return err
		}
	}
}

func report(results []result, below, workers int) {
	var all primes
	done := make([]int, workers)
	for _, r := range results {
		all.extend(r.primes)
		done[r.worker]++
	}
	fmt.Printf("%d primes below %d\n", all.count, below)
	if all.gap > 0 {
		fmt.Printf("the widest gap is %d, after %d\n", all.gap, all.gapAfter)
	}
	fmt.Printf("%d tasks; by each rank: %v\n", len(results), done)
}
