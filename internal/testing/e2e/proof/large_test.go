package proof

import (
	"bytes"
	"runtime/debug"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func Test1024RanksInOneProcess(t *testing.T) {
	heavy(t)
	t.Cleanup(debug.FreeOSMemory)
	const ranks, colors = 1024, 4
	mpitest.Run(t, ranks, func(t testing.TB, world *mpi.Comm) {
		rank := world.Rank()
		sum, err := mpi.AllreduceOne(world, rank, mpi.Sum)
		must(t, err)
		part, err := world.Split(rank%colors, -rank)
		must(t, err)
		lowest, err := mpi.AllreduceOne(part, rank, mpi.Min)
		must(t, err)
		if sum != ranks*(ranks-1)/2 || lowest != rank%colors || part.Size() != ranks/colors || part.Rank() != (ranks-1-rank)/colors {
			t.Errorf("the sum is %d, and this is rank %d of %d whose lowest is %d", sum, part.Rank(), part.Size(), lowest)
		}
	}, mpi.WithParam("mpi_check_buffers", "false"))
}

// The last rank's block even starts past 2 GiB.
func TestAGatherWhoseTotalPasses2GiB(t *testing.T) {
	heavy(t)
	t.Cleanup(debug.FreeOSMemory)
	const ranks, piece, pieces = 9, 1<<20 + 1, 256
	repeated, err := datatype.Vector(pieces, piece, 0, datatype.Byte)
	must(t, err)
	pattern := func(rank int) []byte {
		b := make([]byte, piece)
		for i := range b {
			b[i] = byte(i%251 + rank)
		}
		return b
	}
	mpitest.Run(t, ranks, func(t testing.TB, world *mpi.Comm) {
		var all []byte
		if world.Rank() == 0 {
			all = make([]byte, ranks*pieces*piece)
		}
		must(t, world.Gather(mpi.Typed(pattern(world.Rank()), 1, repeated), mpi.Slice(all), 0))
		for rank := 0; len(all) > 0; rank++ {
			want := pattern(rank)
			for i := range pieces {
				if !bytes.HasPrefix(all, want) {
					t.Fatalf("piece %d of rank %d arrived changed", i, rank)
				}
				all = all[piece:]
			}
		}
	}, mpi.WithParam("mpi_check_buffers", "false"))
}

func TestAValueOver2GiBIsNotSent(t *testing.T) {
	heavy(t)
	t.Cleanup(debug.FreeOSMemory)
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		wantRefusal(t, mpi.SendValue(world, make([]byte, 1<<31+1), 0, 0), mpi.ErrType, "the limit is 2147483648")
	}, mpi.WithParam("mpi_check_buffers", "false"))
}

// A segment of 1,001 bytes ends inside an item, however a rank counts them.
func TestASegmentedBcastBetweenTypesThatDiffer(t *testing.T) {
	const ranks, n = 6, 20_000
	whole, err := datatype.Contiguous(n, datatype.Int32)
	must(t, err)
	spread, err := datatype.Vector(n, 1, 2, datatype.Int32)
	must(t, err)
	body := func(t testing.TB, world *mpi.Comm) {
		for root := range 3 {
			memory, stride := make([]int32, 2*n), 1
			buffer := []mpi.Buffer{mpi.Typed(memory, 1, whole), mpi.Slice(memory[:n]), mpi.Typed(memory, 1, spread)}[world.Rank()%3]
			if world.Rank()%3 == 2 {
				stride = 2
			}
			want := make([]int32, 2*n)
			for i := range n {
				want[i*stride] = int32(0x01010101*(root+1) + i)
			}
			if world.Rank() == root {
				copy(memory, want)
			}
			must(t, world.Bcast(buffer, root))
			for i := range want {
				if memory[i] != want[i] {
					t.Fatalf("from root %d, word %d is %#x, want %#x", root, i, memory[i], want[i])
				}
			}
		}
	}
	for _, algorithm := range []string{"basic_linear", "chain", "pipeline", "binary_tree", "binomial", "knomial", "scatter_allgather", "scatter_allgather_ring"} {
		t.Run(algorithm, func(t *testing.T) {
			mpitest.Run(t, ranks, body,
				mpi.WithParam("coll_tuned_bcast_algorithm", algorithm), mpi.WithParam("coll_tuned_bcast_algorithm_segmentsize", "1001"))
		})
	}
	for _, nodes := range []string{"1", "2"} {
		t.Run("shared memory on nodes: "+nodes, func(t *testing.T) {
			mpitest.Run(t, ranks, body, mpi.WithParam("coll_shm_warmup_calls", "0"), mpi.WithParam("topo_virtual_nodes", nodes))
		})
	}
}
