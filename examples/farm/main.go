// Farm counts primes and finds the widest gap between two, with a master that
// hands out ranges of numbers to whichever worker is free.
//
// Tasks and results are plain Go values. Every rank is a worker, and rank 0 runs
// the master beside its worker, on another goroutine.
//
//	go run ./cmd/mpirun-go -n 4 ./examples/farm
//
// If a worker dies, the master spawns another in its place. Kill one, or have it done:
//
//	go run ./cmd/mpirun-go -n 4 --enable-recovery ./examples/farm -kill 2
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"syscall"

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
	victim := flag.Int("kill", -1, "a rank that is killed when it has been given its first task")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		if *below < 0 || *below > maxBelow || *tasks < 1 || *tasks > maxTasks {
			return fmt.Errorf("-below must be between 0 and %d, and -tasks between 1 and %d", maxBelow, maxTasks)
		}
		if master := world.Session().Parent(); master != nil { // this is a replacement
			if err := work(context.Background(), master); err != nil {
				return err
			}
			return master.Disconnect(context.Background())
		}
		if world.Rank() == *victim {
			return dieAtWork(world)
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

func dieAtWork(c *mpi.Comm) error {
	if c.Rank() == masterRank {
		return errors.New("-kill must name a worker: the farm cannot do without its master")
	}
	if _, _, err := mpi.RecvValue[*task](context.Background(), c, masterRank, taskTag); err != nil {
		return err
	}
	return syscall.Kill(os.Getpid(), syscall.SIGKILL)
}

func report(results []result, below, workers int) {
	var all primes
	done, byReplacements := make([]int, workers), 0
	for _, r := range results {
		all.extend(r.primes)
		if r.byReplacement {
			byReplacements++
		} else {
			done[r.worker]++
		}
	}
	fmt.Printf("%d primes below %d\n", all.count, below)
	if all.gap > 0 {
		fmt.Printf("the widest gap is %d, after %d\n", all.gap, all.gapAfter)
	}
	fmt.Printf("%d tasks; by each rank: %v\n", len(results), done)
	if byReplacements > 0 {
		fmt.Printf("and by replacements: %d\n", byReplacements)
	}
}
