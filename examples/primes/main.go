// Primes counts the primes below a limit, with one-sided communication.
//
// Each node holds one table of the small primes, which its first rank fills and
// all its ranks read. The work is cut into chunks, and a rank that is free takes
// the next from a counter on rank 0, which need not stop to hand it out.
//
//	go run ./cmd/mpirun-go -n 4 ./examples/primes
package main

import (
	"flag"
	"fmt"
	"math"

	"github.com/ompi-go/ompi-go/mpi"
)

const chunkSize = 1 << 18

func main() {
	limit := flag.Int("below", 1_000_000_000, "count the primes below this number")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error { return run(world, *limit) })
}

// share is what one rank has done.
type share struct {
	Tables, Chunks, Primes int
}

func run(world *mpi.Comm, limit int) error {
	if limit < 0 || limit > 1<<50 {
		return fmt.Errorf("-below must be between 0 and %d", 1<<50)
	}
	node, err := world.SplitType(mpi.TypeShared, 0, nil)
	if err != nil {
		return err
	}
	defer node.Free() //nolint:errcheck // only attributes can make it fail

	var mine share
	if node.Rank() == 0 {
		mine.Tables = 1
	}
	tableWin, table, err := shareTable(node, limit)
	if err != nil {
		return err
	}
	composite := make([]bool, chunkSize)
	err = handOut(world, (limit+chunkSize-1)/chunkSize, func(chunk int) {
		from := chunk * chunkSize
		mine.Chunks++
		mine.Primes += sieve(composite[:min(chunkSize, limit-from)], from, table)
	})
	if err != nil {
		return err
	}
	if err := tableWin.Free(); err != nil {
		return err
	}
	return report(world, mine, limit)
}

// shareTable returns the node's one copy of the primes up to the square root of limit.
func shareTable(node *mpi.Comm, limit int) (*mpi.Win, []int32, error) {
	var primes []int32
	if node.Rank() == 0 {
		primes = smallPrimes(int(math.Sqrt(float64(limit))))
	}
	win, part, err := mpi.WinAllocateShared[int32](node, len(primes), nil)
	if err != nil {
		return nil, nil, err
	}
	copy(part, primes)
	if err := win.Fence(); err != nil { // nobody reads before it is filled
		return nil, nil, err
	}
	table, err := mpi.SharedQuery[int32](win, 0)
	return win, table, err
}

// handOut calls work once for each number below n, on whichever rank is free.
func handOut(world *mpi.Comm, n int, work func(i int)) error {
	win, _, err := mpi.WinAllocate[int](world, 1, nil)
	if err != nil {
		return err
	}
	if err := win.LockAll(); err != nil {
		return err
	}
	one, next := 1, 0
	for {
		if err := win.FetchAndOp(mpi.Ptr(&one), mpi.Ptr(&next), mpi.Target{Rank: 0}, mpi.Sum); err != nil {
			return err
		}
		if err := win.Flush(0); err != nil {
			return err
		}
		if next >= n {
			break
		}
		work(next)
	}
	if err := win.UnlockAll(); err != nil {
		return err
	}
	return win.Free()
}

func report(world *mpi.Comm, mine share, limit int) error {
	shares := make([]share, world.Size())
	if err := world.Gather(mpi.Ptr(&mine), mpi.Slice(shares), 0); err != nil || world.Rank() != 0 {
		return err
	}
	var total share
	for rank, s := range shares {
		fmt.Printf("rank %d took %d chunks\n", rank, s.Chunks)
		total = share{total.Tables + s.Tables, total.Chunks + s.Chunks, total.Primes + s.Primes}
	}
	fmt.Printf("%d primes below %d (chunks: %d, copies of the table: %d)\n", total.Primes, limit, total.Chunks, total.Tables)
	return nil
}
