package mpitest

import (
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

// wantStallInWindow runs three ranks with a window, on each component. The
// report of their stall ends it, by a revocation.
func wantStallInWindow(t *testing.T, body func(world *mpi.Comm, w *mpi.Win), want ...string) {
	for _, component := range []string{"shm", "am"} {
		t.Run(component, func(t *testing.T) {
			t.Parallel()
			var log string
			var first *mpi.Comm
			var made, revoked sync.WaitGroup
			made.Add(1)
			o := &observer{recorder: recorder{TB: t}, logged: func(text string) {
				log += text
				revoked.Go(func() { made.Wait(); _ = first.Revoke() })
			}}
			Run(o, 3, func(_ testing.TB, world *mpi.Comm) {
				if world.Rank() == 0 {
					first = world
					made.Done()
				}
				w, _, _ := mpi.WinAllocate[int](world, 1, nil)
				_ = w.SetName("table")
				body(world, w)
			}, leftToHang, mpi.WithParam("mpi_stall_report", "300ms"), mpi.WithParam("osc", component))
			revoked.Wait()
			_, log, _ = strings.Cut(log, "\n")
			wantText(t, regexp.MustCompile(`mpitest/watch_window_test.go:\d+`).ReplaceAllString(log, "HERE")+strings.Join(o.errors, "\n"), want...)
		})
	}
}

func TestACycleThroughLocksIsReported(t *testing.T) {
	t.Parallel()
	wantStallInWindow(t, func(world *mpi.Comm, w *mpi.Win) {
		if me := world.Rank(); me == 0 {
			_, _ = world.Barrier(), w.Fence()
		} else { // each locks itself, and then the other
			_, _, _ = w.Lock(mpi.LockExclusive, me), world.Barrier(), w.Lock(mpi.LockShared, 3-me)
		}
	},
		`  rank 0: in Win.Fence on window "table", at HERE; not yet called by ranks 1-2`,
		`  rank 1: in Win.Lock to rank 2 on window "table", at HERE`,
		`  rank 2: in Win.Lock to rank 1 on window "table", at HERE`,
		`  locks that are waited for:`,
		`    rank 1: behind rank 2, for the lock of rank 2 on window "table"`,
		`    rank 2: behind rank 1, for the lock of rank 1 on window "table"`,
		`  cycle: rank 1 waits for rank 2, which waits for rank 1`)
}

// Rank 0 waits for rank 1, whose target it is, and yet is no part of the cycle.
func TestALockWaitsForItsHolderAndNotForItsTarget(t *testing.T) {
	t.Parallel()
	wantStallInWindow(t, func(world *mpi.Comm, w *mpi.Win) {
		if world.Rank() == 2 {
			_ = w.Lock(mpi.LockShared, 0)
		}
		if _ = world.Barrier(); world.Rank() == 1 {
			_ = w.Lock(mpi.LockExclusive, 0)
		} else {
			_, _ = world.Recv(mpi.Buffer{}, 1, 0)
		}
	},
		`  ranks 0,2: in Recv from rank 1, tag 0, on world, at HERE`,
		`  rank 1: in Win.Lock to rank 0 on window "table", at HERE`,
		`  locks that are waited for:`,
		`    rank 1: behind rank 2, for the lock of rank 0 on window "table"`,
		`  cycle: rank 1 waits for rank 2, which waits for rank 1`)
}

func TestACycleThroughActiveEpochsIsReported(t *testing.T) {
	t.Parallel()
	wantStallInWindow(t, func(world *mpi.Comm, w *mpi.Win) {
		switch others, _ := w.Group().Excl(world.Rank()); world.Rank() {
		case 0:
			_ = w.Start(others) // which only rank 1 lets it
		case 1:
			origin, _ := w.Group().Incl(0)
			_, _ = w.Post(origin), w.Wait()
		default:
			origin, _ := w.Group().Incl(1)
			for err := w.Post(origin); err == nil; time.Sleep(time.Millisecond) {
				_, err = w.Test()
			}
		}
	},
		`  rank 0: in Win.Start for rank 2 on window "table", at HERE`,
		`  rank 1: in Win.Wait for rank 0 on window "table", at HERE`,
		`  rank 2: polling with Win.Test for rank 1 on window "table", at HERE`,
		`  cycle: rank 0 waits for rank 2, which waits for rank 1, which waits for rank 0`)
}
