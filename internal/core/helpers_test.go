package core_test

import (
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/mpi"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// eachRank runs a job in this process. Sessions that a rank starts with the option share its Process.
func eachRank(t *testing.T, ranks int, body func(rank int, inJob mpi.Option)) {
	world := inproc.NewWorld(make([]int, ranks))
	var all sync.WaitGroup
	for rank := range ranks {
		all.Go(func() {
			process := new(core.Process)
			body(rank, func(o *core.Options) { o.World, o.Rank, o.Logs, o.Process = world, rank, t.Output(), process })
			check(t, process.Close())
		})
	}
	all.Wait()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errOf[T any](_ T, err error) error { return err }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, which should say %q", err, words)
	}
}

// onEachBTL runs a test over shared memory, and over tcp.
func onEachBTL(t *testing.T, test func(t *testing.T, btl mpi.Option)) {
	for _, name := range []string{"shm", "tcp"} {
		t.Run(name, func(t *testing.T) { test(t, mpi.WithParam("btl", "self,"+name)) })
	}
}

func wantSum(t *testing.T, c *mpi.Comm, each int) {
	t.Helper()
	if sum, err := mpi.AllreduceOne(c, each, mpi.Sum); err != nil || sum != each*c.Size() {
		t.Errorf("%d from each of %d ranks makes %d, %v", each, c.Size(), sum, err)
	}
}
