// Sort sorts random keys that are spread over the ranks, by sample sort.
//
// Each rank sorts its keys and offers a few as samples. From all the samples, the
// ranks pick the same splitters, and send every key to the rank whose range it
// falls in. Afterwards no key of a rank is above a key of the next.
//
//	go run ./cmd/mpirun-go -n 4 ./examples/sort
package main

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

func main() {
	count := flag.Uint("keys", 1_000_000, "keys on each rank")
	seed := flag.Uint64("seed", 1, "seed of the keys")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		random := rand.New(rand.NewPCG(*seed, uint64(world.Rank())))
		keys := make([]uint64, *count)
		for i := range keys {
			keys[i] = random.Uint64()
		}
		return run(world, keys)
	})
}

func run(world *mpi.Comm, keys []uint64) error {
	start := time.Now()
	sorted, err := sampleSort(world, keys)
	if err != nil {
		return err
	}
	elapsed := time.Since(start)
	if err := verify(world, keys, sorted); err != nil {
		return err
	}
	shares := make([]int, world.Size())
	if err := world.Gather(mpi.Ptr(new(len(sorted))), mpi.Slice(shares), 0); err != nil {
		return err
	}
	if world.Rank() == 0 {
		fmt.Printf("sorted %d keys in %.3f s; a rank holds %d to %d of them\n",
			sum(shares), elapsed.Seconds(), slices.Min(shares), slices.Max(shares))
		fmt.Println("all are in order, and none is lost")
	}
	return nil
}

// sampleSort returns this rank's part of all keys, in order. It reorders keys.
func sampleSort(c *mpi.Comm, keys []uint64) ([]uint64, error) {
	slices.Sort(keys)
	splitters, err := pickSplitters(c, keys)
	if err != nil {
		return nil, err
	}
	sendCounts, recvCounts := make([]int, c.Size()), make([]int, c.Size())
	rest := keys
	for rank, splitter := range splitters {
		sendCounts[rank], _ = slices.BinarySearch(rest, splitter)
		rest = rest[sendCounts[rank]:]
	}
	sendCounts[c.Size()-1] = len(rest)
	if err := c.Alltoall(mpi.Slice(sendCounts), mpi.Slice(recvCounts)); err != nil {
		return nil, err
	}
	mine := make([]uint64, sum(recvCounts))
	if err := c.Alltoallv(mpi.Slice(keys), sendCounts, nil, mpi.Slice(mine), recvCounts, nil); err != nil {
		return nil, err
	}
	slices.Sort(mine)
	return mine, nil
}

// pickSplitters returns the lowest key of each rank's range, from rank 1 on. If no
// rank has a key, it returns none.
func pickSplitters(c *mpi.Comm, sorted []uint64) ([]uint64, error) {
	const samplesPerRank = 256 // more make the shares more even
	offers, err := mpi.AllgatherValue(c, quantiles(sorted, samplesPerRank+1))
	samples := slices.Concat(offers...)
	slices.Sort(samples)
	return quantiles(samples, c.Size()), err
}

// quantiles returns the keys that cut sorted into equal parts.
func quantiles(sorted []uint64, parts int) (cuts []uint64) {
	for i := 1; i < parts && len(sorted) > 0; i++ {
		cuts = append(cuts, sorted[i*len(sorted)/parts])
	}
	return cuts
}

// verify fails on all ranks unless after holds the keys of before, in order.
func verify(c *mpi.Comm, before, after []uint64) error {
	var highest, highestBelow uint64
	if len(after) > 0 {
		highest = after[len(after)-1]
	}
	if err := c.Exscan(mpi.Ptr(&highest), mpi.Ptr(&highestBelow), mpi.Max); err != nil {
		return err
	}
	totals := struct{ Disorders, Imbalance uint64 }{Imbalance: fingerprint(after) - fingerprint(before)}
	if !slices.IsSorted(after) || c.Rank() > 0 && len(after) > 0 && after[0] < highestBelow {
		totals.Disorders = 1
	}
	switch totals, err := mpi.AllreduceOne(c, totals, mpi.Sum); {
	case err != nil:
		return err
	case totals.Disorders > 0:
		return errors.New("the keys are out of order")
	case totals.Imbalance != 0:
		return errors.New("keys were lost or changed")
	}
	return nil
}

// fingerprint sums a hash of each key, so it does not depend on their order.
func fingerprint(keys []uint64) (total uint64) {
	for _, key := range keys {
		total += rand.NewPCG(key, 1).Uint64()
	}
	return total
}

func sum(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}
