// Command alltoall passes a large, checked message between every two ranks.
package main

import (
	"fmt"

	"github.com/ompi-go/ompi-go/mpi"
)

const block = 50_000

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		rank, size := world.Rank(), world.Size()
		item := func(from, to, i int) int { return (from*size+to)*block + i }
		var requests []mpi.Request
		send, recv := make([]int, size*block), make([]int, size*block)
		for i := range send {
			send[i] = item(rank, i/block, i%block)
		}
		for peer := range size {
			requests = append(requests,
				world.Irecv(mpi.Slice(recv[peer*block:][:block]), peer, 0),
				world.Isend(mpi.Slice(send[peer*block:][:block]), peer, 0))
		}
		if err := mpi.WaitAll(requests...); err != nil {
			return err
		}
		for i, got := range recv {
			if got != item(i/block, rank, i%block) {
				return fmt.Errorf("item %d from rank %d is %d", i%block, i/block, got)
			}
		}
		fmt.Println("ok")
		return nil
	})
}
