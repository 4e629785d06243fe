package mpi_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/mpi"
)

func TestTheCauseOfAFailedCollectiveIsPrinted(t *testing.T) {
	for kind, words := range map[string][]string{
		"count":       {"Allreduce", "must agree on the counts, at app/mistake.go:20"},
		"nonblocking": {"Iallreduce", "must agree on the counts, at app/mistake.go:22"},
		"buffer":      {"rank 1", "needs them equal, at app/mistake.go:25"},
		"persistent":  {"AllreduceInit", "must agree on the counts, at app/mistake.go:33"},
		"operator":    {"rank 1", "divide by zero", "app/mistake.go:40"},
		"color":       {"rank 1", "Split", "the color -1 is negative", "app/mistake.go:27"},
		"value":       {"rank 1", "AllgatherValue", "func", "app/mistake.go:29"},
	} {
		for ending, code := range map[string]int{"main": 1, "fatal": 1, "ignore": 0} {
			t.Run(kind+" "+ending, func(t *testing.T) {
				e2e.Mpirun(t, "-n", "8", e2e.Build(t, app), "mistake", kind, ending).Run().Exits(code, words...)
			})
		}
	}
}

func TestAnErrorThatEveryRankHasIsLeftToTheProgram(t *testing.T) {
	run := func(ending string) e2e.Result {
		return e2e.Mpirun(t, "-n", "3", e2e.Build(t, app), "mistake", "everywhere", ending).Run()
	}
	if result := run("ignore").OK(); result.Stderr != "" {
		t.Error(result)
	}
	run("main").Exits(1, "overlap", "app/mistake.go:31")
}

func TestWithAnotherLauncherARankPrintsItsOwnCause(t *testing.T) {
	logs := logsOf(t, 3, func(t testing.TB, world *mpi.Comm) {
		for range 3 {
			if world.Allreduce(bufferOf[int](1), bufferOf[int](pick(world.Rank() == 2, 1, 2)), mpi.Sum) == nil {
				t.Error("it succeeded")
			}
		}
	})
	if wantWords(t, errors.New(logs), "failed on rank 2: Allreduce", "needs them equal, at mpi/cause_test.go:"); strings.Count(logs, "\n") != 1 {
		t.Errorf("want one line, got:\n%s", logs)
	}
}

func TestFinalizeReportsFailedRequestsThatNobodyLookedAt(t *testing.T) {
	logs := logsOf(t, 1, func(t testing.TB, c *mpi.Comm) {
		truncated := func(tag int) mpi.Request {
			must(t, c.Send(bufferOf[int](2), 0, tag))
			return c.Irecv(bufferOf[int](1), 0, tag)
		}
		truncated(1)
		<-truncated(1).Done()
		c.Isend(mpi.Buffer{}, 99, 0)
		p, err := c.RecvInit(bufferOf[int](1), 0, 2)
		must(t, errors.Join(err, c.Send(bufferOf[float64](1), 0, 2), c.Send(bufferOf[int](1), 0, 2)))
		<-p.Start().Done()
		must(t, waitFor(p.Start()))
		must(t, c.Send(bufferOf[int](2), 0, 3))
		<-c.Isendrecv(mpi.Buffer{}, mpi.ProcNull, 0, bufferOf[int](1), 0, 3).Done()

		// None of these is reported.
		var many []mpi.Request
		for tag := range 100 {
			many = append(many, truncated(10+tag))
		}
		wantClass(t, mpi.WaitAll(many...), mpi.ErrTruncate)
		wantClass(t, waitFor(truncated(1)), mpi.ErrTruncate)
		wantClass(t, waitFor(c.Isend(mpi.Buffer{}, 98, 0)), mpi.ErrRank)
		must(t, c.Irecv(mpi.Buffer{}, 0, 4).Cancel())
	})
	const start = "finalizes with a request that failed and was never waited for: "
	wantWords(t, errors.New(logs), start+"Irecv: message truncated", "with tag 1, but the buffer of rank 0 holds 8 (2 times)",
		start+"Isend: invalid rank", "sent Float64 with tag 2", start+"Isendrecv: message truncated")
	if strings.Count(logs, "\n") != 4 {
		t.Errorf("want four lines, got:\n%s", logs)
	}
}
