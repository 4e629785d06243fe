package mpitest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

// observer is a recorder with a deadline, and a log that can be read.
type observer struct {
	recorder
	deadline time.Time
	output   bytes.Buffer
	logged   func(string)
}

func (o *observer) Deadline() (time.Time, bool)     { return o.deadline, !o.deadline.IsZero() }
func (o *observer) Logf(format string, args ...any) { o.logged(fmt.Sprintf(format, args...)) }
func (o *observer) Output() io.Writer               { return o }

func (o *observer) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.output.Write(p)
}

// leftToHang is for a test of the reports, whose deadlock the check would end first.
var leftToHang = mpi.WithParam("mpi_check_deadlocks", "false")

func wantText(t *testing.T, got string, want ...string) {
	t.Helper()
	got = regexp.MustCompile(`mpitest/watch_test.go:\d+`).ReplaceAllString(got, "HERE")
	if want := strings.Join(want, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestReportBeforeTheDeadline(t *testing.T) {
	t.Parallel()
	o := &observer{recorder: recorder{TB: t}, deadline: time.Now().Add(2 * time.Second)}
	var test sync.WaitGroup
	test.Go(func() {
		Run(o, 5, func(_ testing.TB, world *mpi.Comm) {
			odd, _ := world.Split(world.Rank()%2, 0)
			_ = odd.SetName("odd")
			switch world.Rank() {
			case 1:
				world.Irecv(mpi.Buffer{}, mpi.AnySource, mpi.AnyTag)
				_ = odd.Ssend(mpi.Ptr(new(int32)), 1, 8)
			case 3:
				_, _ = odd.Irecv(mpi.Buffer{}, 0, 9).Wait()
			default:
				_ = world.Barrier()
			}
		}, leftToHang)
	})
	test.Wait()
	wantText(t, o.ending+": "+strings.Join(o.errors, "\n"),
		"failed: the test's deadline is near, and the ranks are here:",
		"  ranks 0,2,4: in Barrier on world, at HERE; not yet called by ranks 1,3",
		`  rank 1: in Ssend of 4 bytes to rank 3, tag 8, on "odd" (where that is rank 1), at HERE`,
		`  rank 3: in Wait for Irecv from rank 1, tag 9, on "odd" (where that is rank 0), at HERE`,
		"  other requests that are pending:",
		"    rank 1: Irecv from any rank, any tag, on world",
		"  messages that arrived and matched nothing:",
		`    rank 3: 4 bytes from rank 1, tag 8, on "odd" (where that is rank 0)`,
		"  cycle: rank 1 waits for rank 3, which waits for rank 1")
}

func receive(c chan struct{}) { <-c }

func TestReportOfRanksOutsideMPI(t *testing.T) {
	t.Parallel()
	o := &observer{recorder: recorder{TB: t}, deadline: time.Now().Add(2 * time.Second)}
	var test sync.WaitGroup
	var held sync.Mutex
	held.Lock()
	release := make(chan struct{})
	test.Go(func() {
		Run(o, 3, func(_ testing.TB, world *mpi.Comm) {
			switch world.Rank() {
			case 0:
				_ = world.Barrier()
				close(release)
				held.Unlock()
			case 1:
				go receive(release)
				receive(release)
			case 2:
				held.Lock()
			}
		}, leftToHang)
	})
	test.Wait()
	const body = "mpitest.TestReportOfRanksOutsideMPI.func1.1 at HERE"
	lines := strings.Split(strings.Join(o.errors, "\n"), "\n")
	slices.SortStableFunc(lines, func(a, b string) int { return len(a) - len(b) }) // goroutines are in no fixed order
	wantText(t, strings.Join(lines, "\n"),
		"the test's deadline is near, and the ranks are here:",
		"  rank 0: in Barrier on world, at HERE; not yet called by ranks 1-2",
		"  rank 1: not waiting in MPI: chan receive, in mpitest.receive at HERE",
		"  rank 2: not waiting in MPI: sync.(*Mutex).Lock, in "+body,
		"  rank 1: not waiting in MPI: chan receive, in mpitest.receive at HERE, from "+body)
}

func TestReportOfOperationsInSeveralSteps(t *testing.T) {
	t.Parallel()
	o := &observer{recorder: recorder{TB: t}, deadline: time.Now().Add(2 * time.Second)}
	var test sync.WaitGroup
	test.Go(func() {
		Run(o, 3, func(_ testing.TB, world *mpi.Comm) {
			buf := mpi.Slice(make([]byte, 8))
			switch world.Rank() {
			case 0:
				_, _ = world.PsendInit(buf, 1, 1, 6, nil)
				send, _ := world.PsendInit(buf, 4, 1, 5, nil)
				request := send.Start()
				_ = send.Pready(2)
				_, _ = request.Wait()
			case 1:
				recv, _ := world.PrecvInit(buf, 2, 0, 5, nil)
				_, _ = recv.Start().Wait()
			default:
				_, _ = mpi.IallgatherValue(world, "text", new([]string)).Wait()
			}
		}, leftToHang)
	})
	test.Wait()
	wantText(t, strings.Join(o.errors, "\n"),
		"the test's deadline is near, and the ranks are here:",
		"  rank 0: in Wait for Psend (3 of 4 partitions not ready) of 8 bytes to rank 1, tag 5, on world, at HERE",
		"  rank 1: in Wait for Precv (3 of the sender's 4 partitions missing) from rank 0, tag 5, on world, at HERE",
		"  rank 2: in Wait for IallgatherValue on world, at HERE; not yet called by ranks 0-1",
		"  messages that arrived and matched nothing:",
		"    rank 0: 0 bytes from rank 2, for a collective on world",
		"    rank 1: a PsendInit from rank 0, tag 6, on world",
		"  cycle: rank 0 waits for rank 1, which waits for rank 0")
}

func TestStallIsLoggedAndTheTestGoesOn(t *testing.T) {
	t.Parallel()
	ctx, release := context.WithCancel(t.Context())
	defer release()
	var log string
	o := &observer{recorder: recorder{TB: t}, logged: func(text string) { log += text; release() }}
	Run(o, 3, func(t testing.TB, world *mpi.Comm) {
		switch world.Rank() {
		case 0:
			_, _ = world.Probe(ctx, 1, 0)
			_ = world.Send(mpi.Buffer{}, 1, 0)
		case 1:
			for r, done := world.Irecv(mpi.Buffer{}, 0, 0), false; !done; time.Sleep(time.Millisecond) {
				_, done, _ = r.Test()
			}
		}
		if err := waitFor(world.Ibarrier()); err != nil {
			t.Error(err)
		}
	}, leftToHang, mpi.WithParam("mpi_stall_report", "100ms"))
	wantText(t, log+strings.Join(o.errors, "\n"),
		"the ranks have waited 100ms with nothing moving (mpi_stall_report):",
		"  rank 0: in Probe from rank 1, tag 0, on world, at HERE",
		"  rank 1: polling with Test for Irecv from rank 0, tag 0, on world, at HERE",
		"  rank 2: in Wait for Ibarrier on world, at HERE; not yet called by ranks 0-1",
		"  cycle: rank 0 waits for rank 1, which waits for rank 0")
}

func waitFor(r mpi.Request) error {
	_, err := r.Wait()
	return err
}

func TestFinalizeWarnsOfLeftovers(t *testing.T) {
	o := &observer{recorder: recorder{TB: t}}
	Run(o, 2, func(_ testing.TB, world *mpi.Comm) {
		if world.Rank() == 0 {
			for range 3 {
				_ = world.Send(mpi.Ptr(new(int64)), 1, 5)
			}
		} else {
			world.Irecv(mpi.Buffer{}, 0, 6)
		}
	})
	wantText(t, o.output.String(),
		"ompi-go: warning: rank 1 finalizes with a message that was never received: 8 bytes from rank 0, tag 5, on world (3 times)",
		"ompi-go: warning: rank 1 finalizes with a request that was never completed: Irecv from rank 0, tag 6, on world", "")
}
