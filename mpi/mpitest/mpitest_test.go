package mpitest

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/ompi-go/ompi-go/mpi"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// recorder stands for a test that is meant to fail.
type recorder struct {
	testing.TB
	mu     sync.Mutex
	errors []string
	ending string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.errors = append(r.errors, fmt.Sprintf(format, args...))
}

func (r *recorder) end(how string) {
	r.ending = how
	runtime.Goexit()
}

func (r *recorder) Failed() bool { return len(r.errors) > 0 }
func (r *recorder) FailNow()     { r.end("failed") }
func (r *recorder) SkipNow()     { r.end("skipped") }

func (r *recorder) Fatal(args ...any) {
	r.Errorf("%s", fmt.Sprint(args...))
	r.FailNow()
}

func TestOneRankEndsTheJob(t *testing.T) {
	for name, c := range map[string]struct {
		act           func(testing.TB, *mpi.Comm)
		ending, error string
	}{
		"Fatal":  {func(t testing.TB, _ *mpi.Comm) { t.Fatalf("got %d", 7) }, "failed", "rank 2: got 7"},
		"panic":  {func(testing.TB, *mpi.Comm) { panic("oops") }, "failed", "rank 2: panic: oops"},
		"Abort":  {func(_ testing.TB, c *mpi.Comm) { c.Abort(3) }, "failed", "rank 2: Abort(3)"},
		"Goexit": {func(testing.TB, *mpi.Comm) { runtime.Goexit() }, "failed", "rank 2 called runtime.Goexit"},
		"Skip":   {func(t testing.TB, _ *mpi.Comm) { t.SkipNow() }, "skipped", ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := &recorder{TB: t}
			var released atomic.Int32
			var test sync.WaitGroup
			test.Go(func() {
				Run(r, 4, func(t testing.TB, world *mpi.Comm) {
					if world.Rank() == 2 {
						for range 3 {
							_, _ = world.Recv(mpi.Buffer{}, mpi.AnySource, 1)
						}
						c.act(t, world)
					}
					// Ranks 0 and 1 wait for each other, and rank 3 for anybody.
					_, err := world.Sendrecv(mpi.Buffer{}, 2, 1, mpi.Buffer{}, []int{1, 0, 0, mpi.AnySource}[world.Rank()], 0)
					if errors.Is(err, mpi.ErrProcAborted) {
						released.Add(1)
					}
					t.Fatal(err)
				})
			})
			test.Wait()
			if got := strings.Join(r.errors, "\n"); r.ending != c.ending || len(r.errors) > 1 || !strings.HasPrefix(got, c.error) {
				t.Errorf("the test %s with %q", r.ending, got)
			}
			if released.Load() != 3 {
				t.Errorf("%d ranks saw ErrProcAborted", released.Load())
			}
		})
	}
}

func TestTheEnvironmentIsNotRead(t *testing.T) {
	t.Setenv("OMPI_MCA_pml", "nonsense")
	t.Setenv("PMI_FD", "99")
	var sum atomic.Int32
	Run(t, 3, func(_ testing.TB, world *mpi.Comm) { sum.Add(int32(10*world.Size() + world.Rank())) })
	if sum.Load() != 93 {
		t.Errorf("the ranks add up to %d", sum.Load())
	}
}
