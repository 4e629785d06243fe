//go:build linux

package main

import (
	"cmp"
	"fmt"

	"github.com/ompi-go/ompi-go/internal/testing/e2e/proof/usage"
	"github.com/ompi-go/ompi-go/mpi"
)

// scale prints what a rank holds with 2 peers in use, with 10, and after an Allreduce and a Split.
func scale(world *mpi.Comm) error {
	for stage, work := range []func() error{
		func() error { return greet(world, 1) },
		func() error { return greet(world, 5) },
		func() error { return reduceAndSplit(world) },
	} {
		// Laps keep the stages apart, where a barrier would bring in other peers.
		if err := cmp.Or(work(), lap(world), lap(world), usage.Print(world.Rank(), stage), lap(world), lap(world)); err != nil {
			return err
		}
	}
	return nil
}

// greet exchanges messages with the ranks up to that far away, on both sides.
func greet(world *mpi.Comm, reach int) error {
	rank, size := world.Rank(), world.Size()
	for shift := -reach; shift <= reach; shift++ {
		if _, err := world.Sendrecv(mpi.Buffer{}, (rank+size+shift)%size, 1, mpi.Buffer{}, (rank+size-shift)%size, 1); err != nil {
			return err
		}
	}
	return nil
}

func reduceAndSplit(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	sum, err := mpi.AllreduceOne(world, rank, mpi.Sum)
	if err != nil {
		return err
	}
	half, err := world.Split(rank%2, -rank)
	if err != nil {
		return err
	}
	highest, err := mpi.AllreduceOne(half, rank, mpi.Max)
	if err == nil && (sum != size*(size-1)/2 || highest != size-2+rank%2 || half.Rank() != (highest-rank)/2) {
		return fmt.Errorf("the sum is %d, and this is rank %d of a half whose highest is %d", sum, half.Rank(), highest)
	}
	return err
}
