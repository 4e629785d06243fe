// Package mpitest runs a whole MPI job inside one test.
//
// Each rank is a goroutine with a session of its own, over the same components
// as in a real job, so the race detector and coverage see all of it.
package mpitest

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/mpi"
)

// Run calls body on the given number of ranks, and returns when all are done.
// It reads no parameter file and no environment: only the options count.
//
// What a rank reports through its t starts with its number. If one calls Fatal
// or Skip, or panics, the pending and later calls of the others fail with
// ErrProcAborted, and Run ends the test in the same way.
//
// The checks of mpi_check are on, but for mpi_check_buffering. A mistake fails its
// call, and the test goes on. For a benchmark, set mpi_check to false.
//
// Shortly before the test's deadline, Run fails the test with a report of what each rank waits for.
// It logs that report earlier if all have waited for mpi_stall_report.
//
// In a bubble of testing/synctest, set the parameter btl to "self,shm": the
// bubble's clock never advances while the tcp BTL listens.
func Run(t testing.TB, ranks int, body func(t testing.TB, world *mpi.Comm), opts ...mpi.Option) {
	t.Helper()
	if ranks < 1 {
		t.Fatalf("mpitest.Run needs at least one rank, not %d", ranks)
	}
	j := &testJob{t: t, world: inproc.NewWorld(hostsOf(ranks, opts)), deadlocks: core.NewWorldWatch(ranks)}
	w := newWatcher(j, ranks)
	started := func(rank *core.Instance) {
		w.add(rank)
		j.deadlocks.Add(rank)
	}
	opts = append(checked(started), opts...)
	var all, watching sync.WaitGroup
	watching.Go(w.watchForStall)
	watching.Go(w.watchDeadline)
	for rank := range ranks {
		all.Go(func() { j.runRank(rank, body, opts) })
	}
	all.Wait()
	j.deadlocks.Close()
	close(w.done)
	watching.Wait()

	switch cause := j.world.Cause(); {
	case cause == nil:
	case j.skipped.Load():
		t.SkipNow()
	case t.Failed():
		t.FailNow()
	default:
		t.Fatal(cause)
	}
}

// checked returns the options that the caller's come on top of.
func checked(started func(*core.Instance)) []mpi.Option {
	return []mpi.Option{
		mpi.WithParam("mpi_check", "true"), mpi.WithParam("mpi_check_buffering", "false"), mpi.WithParam("mpi_check_abort", "false"),
		func(o *core.Options) { o.Started = started },
	}
}

// hostsOf puts all ranks on one host, unless one of the library's own tests has placed them.
func hostsOf(ranks int, opts []mpi.Option) []int {
	var options core.Options
	for _, opt := range opts {
		if opt != nil {
			opt(&options)
		}
	}
	if len(options.Hosts) == ranks {
		return options.Hosts
	}
	return make([]int, ranks)
}

type testJob struct {
	t         testing.TB
	world     *inproc.World
	deadlocks *core.WorldWatch
	skipped   atomic.Bool
}

func (j *testJob) runRank(rank int, body func(testing.TB, *mpi.Comm), opts []mpi.Option) {
	j.deadlocks.Enter()
	t := &rankT{TB: j.t, job: j, rank: rank}
	inProcess := func(o *core.Options) { o.World, o.Rank, o.Logs = j.world, rank, j.t.Output() }
	session, err := mpi.Init(append([]mpi.Option{inProcess}, opts...)...)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Finalize() //nolint:errcheck // if body does not return; otherwise checked below
	returned := false
	defer func() {
		if p := recover(); p != nil {
			t.Fatalf("panic: %v\n%s", p, debug.Stack())
		}
		if !returned {
			j.world.Abort(fmt.Errorf("rank %d called runtime.Goexit", rank))
		}
	}()
	body(t, session.World())
	returned = true
	if err := session.Finalize(); err != nil && j.world.Cause() == nil {
		t.Error(err)
	}
}
