// Command sender passes a known number of bytes around a ring, and then keeps the
// job running until rank 0's standard input ends. With an argument it does a little
// of everything else too, and with the argument "fail" rank 0 ends in an error.
package main

import (
	"fmt"
	"io"
	"os"

	"github.com/ompi-go/ompi-go/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	sent := 0
	for _, n := range []int{8, 1000 + rank, 3<<20 + rank} {
		_, err := world.Sendrecv(mpi.Slice(make([]byte, n)), (rank+1)%size, 0, mpi.Slice(make([]byte, 4<<20)), (rank+size-1)%size, 0)
		if err != nil {
			return err
		}
		sent += n
	}
	if len(os.Args) > 1 {
		refused := world.Send(mpi.Slice([]byte{}), size, 0)
		if os.Args[1] == "fail" && rank == 0 {
			return refused
		}
		if err := world.Barrier(); err != nil {
			return err
		}
	}
	fmt.Printf("rank %d, process %d, sent %d\n", rank, os.Getpid(), sent)
	if rank == 0 {
		_, _ = io.Copy(io.Discard, os.Stdin)
	}
	return world.Barrier() // Finalize would send a few bytes more
}
