package proof

import (
	"cmp"
	"runtime"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func liveHeap() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// In the soak the caches of plans fill too slowly to reach their bound. Here each call needs a new plan.
func TestCollectivesOfEverNewSizesTakeBoundedMemory(t *testing.T) {
	heavy(t)
	const ranks, calls, perRank = 4, 3000, 2 << 20
	for _, nodes := range []string{"1", "2"} {
		mpitest.Run(t, ranks, func(t testing.TB, world *mpi.Comm) {
			data := make([]byte, calls)
			var first int
			for n := range calls {
				must(t, world.Allreduce(mpi.InPlace, mpi.Slice(data[:n]), mpi.BOr))
				if world.Rank() != 0 || n%250 != 100 {
					continue
				}
				heap := liveHeap()
				if first = cmp.Or(first, heap); heap > first+ranks*perRank {
					t.Fatalf("on %s nodes, %d calls have taken %d bytes", nodes, n, heap-first)
				}
			}
		}, mpi.WithParam("topo_virtual_nodes", nodes), mpi.WithParam("mpi_check", "false"))
	}
}
