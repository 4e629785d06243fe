package proof

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
	"github.com/ompi-go/ompi-go/params"
)

// Here are the limits of docs/limits.md that no test of their own package crosses.

func wantRefusal(t testing.TB, err, class error, words string) {
	t.Helper()
	if !errors.Is(err, class) || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want one of class %q with %q", err, class, words)
	}
}

func TestTooManyThreadsAreRefused(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		wantRefusal(t, world.Threads(1<<16+1, (*mpi.Comm).Barrier), mpi.ErrArg, "65536")
	})
}

// The sender names a terabyte, which could not be allocated.
func TestTooLongAValueIsRefused(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		for _, pieces := range []int{1<<11 + 1, 1 << 20} {
			if world.Rank() == 0 {
				repeated, err := datatype.Vector(pieces, 1<<20, 0, datatype.Byte)
				must(t, err)
				must(t, world.Send(mpi.Typed(make([]byte, 1<<20), 1, repeated), 1, 0))
				continue
			}
			_, _, err := mpi.RecvValue[string](t.Context(), world, 0, 0)
			wantRefusal(t, err, mpi.ErrType, "from rank 0")
		}
	})
}

func TestTooLongATargetTypeIsRefused(t *testing.T) {
	displs := make([]int, 10_000)
	for i := range displs {
		displs[i] = 4*i + i*i%3
	}
	scattered, err := datatype.IndexedBlock(1, displs, datatype.Byte)
	must(t, err)
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		win, _, err := mpi.WinAllocate[byte](world, 4*len(displs), nil)
		must(t, err)
		must(t, win.Fence())
		err = win.Put(mpi.Slice(make([]byte, len(displs))), mpi.Target{Rank: 1 - world.Rank(), Count: 1, Type: scattered})
		wantRefusal(t, err, mpi.ErrType, "osc_am_type_limit")
		must(t, win.Fence())
		must(t, win.Free())
	}, mpi.WithParam("osc", "am"), mpi.WithParam("osc_am_type_limit", "4k"))
}

// greedy is a coll component that adds subgroups until one is refused.
type greedy struct{ refusal error }

func (*greedy) Open(*framework.Host) error { return nil }
func (*greedy) Close() error               { return nil }

func (g *greedy) Module(comm coll.Comm) (coll.Module, error) {
	for range coll.MaxGroups {
		_, g.refusal = comm.AddSubgroup([]int{0})
	}
	return nil, framework.Decline("it only adds subgroups")
}

func TestTooManySubgroupsAreRefused(t *testing.T) {
	g := new(greedy)
	factory := coll.Framework.Factory(framework.Info{Name: "greedy", Priority: 100, Help: "Adds subgroups"},
		func(*params.Scope) coll.Component { return g })
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) { must(t, world.Barrier()) }, mpi.WithComponents(factory))
	wantRefusal(t, g.refusal, mpi.ErrGroup, "64 levels")
}

func TestTooLargeATrialJobIsRefused(t *testing.T) {
	e2e.Command(t, e2e.Build(t, "./cmd/ompi-info-go"), "--select", "-n", "1025").Run().Exits(1, "from 1 to 1024")
}

func TestAProgramDoesNotStartPastALimit(t *testing.T) {
	rules := filepath.Join(t.TempDir(), "rules")
	must(t, os.WriteFile(rules, nil, 0o600))
	must(t, os.Truncate(rules, 16<<20+1))
	program := e2e.Build(t, "./examples/primes")
	e2e.Command(t, program).Setenv("OMPI_MCA_coll_tuned_dynamic_rules_filename="+rules).Run().Exits(1, "16 MiB")
	e2e.Command(t, program).Setenv("PMI_FD=9", "PMI_RANK=0", "PMI_SIZE=16777217").Run().Exits(1, "16777216")
	for name, limit := range map[string]int{
		"btl_tcp_eager_limit": 4 << 20, "btl_tcp_max_send_size": 4 << 20,
		"btl_shm_eager_limit": 256 << 20, "btl_shm_max_send_size": 256 << 20,
		"btl_self_eager_limit":     1 << 30,
		"btl_portals4_eager_limit": 1 << 30, "btl_portals4_max_send_size": 1 << 30, "btl_portals4_max_msg_size": 1 << 30,
	} {
		e2e.Command(t, program).Setenv(fmt.Sprint("OMPI_MCA_", name, "=", limit+1)).Run().Exits(1, name, strconv.Itoa(limit))
	}
}

func TestTooLongALineOfOutputIsPassedOnInPieces(t *testing.T) {
	const limit = 1 << 20
	job := e2e.Mpirun(t, "-n", "1", "sh", "-c", fmt.Sprintf(`head -c %d /dev/zero | tr '\0' x; read -r _; echo`, 3*limit))
	input, err := job.StdinPipe()
	must(t, err)
	job.Start().Await("x", 2*limit) // though the line has not ended
	must(t, input.Close())
	if out := job.Wait().OK().Stdout; strings.Count(out, "x") != 3*limit {
		t.Errorf("%d bytes came out", len(out))
	}
}
