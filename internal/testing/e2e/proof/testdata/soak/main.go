// Soak runs random messages, collectives and window accesses from several goroutines,
// checks every byte, and prints what each rank holds after each epoch.
package main

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"

	"github.com/ompi-go/ompi-go/internal/testing/e2e/proof/usage"
	"github.com/ompi-go/ompi-go/mpi"
)

const lanes = 8

var (
	seed     = flag.Uint64("seed", 1, "what decides all traffic")
	epochs   = flag.Int("epochs", 1, "how many epochs")
	messages = flag.Int("messages", 1000, "least number of point-to-point messages in an epoch, over all ranks")
	profiles = flag.String("profiles", "", "folder for each rank's heap profile after each epoch")
	leaks    = flag.Bool("leak", false, "have rank 0 leak all that is measured, to show that this is noticed")
)

// lane is one goroutine's share of the work. Its random numbers are the same on
// every rank, so each knows what the others will send.
type lane struct {
	*rand.Rand
	index      int
	rank, size int
	world      *mpi.Comm // shared by all lanes
	own        *mpi.Comm
	win        *mpi.Win
	planned    int // messages, over all ranks
	received   int // by this rank
	total      int64
}

func main() {
	flag.Parse()
	if *profiles != "" {
		runtime.MemProfileRate = 16 << 10
	}
	makeNoise()
	mpi.Main(func(world *mpi.Comm) error {
		all := make([]*lane, lanes)
		for i := range all {
			l := &lane{Rand: rand.New(rand.NewPCG(*seed, uint64(i))), index: i, rank: world.Rank(), size: world.Size(), world: world}
			if err := l.open(); err != nil {
				return err
			}
			all[i] = l
		}
		fmt.Println("pid", os.Getpid())
		for epoch := range *epochs {
			if err := runEpoch(world, all, epoch); err != nil {
				return fmt.Errorf("seed %d, epoch %d: %w", *seed, epoch, err)
			}
		}
		received := 0
		for _, l := range all {
			received += l.received
			if err := l.win.Free(); err != nil {
				return err
			}
		}
		received, err := mpi.AllreduceOne(world, received, mpi.Sum)
		if world.Rank() == 0 {
			fmt.Println("received", received)
		}
		return err
	})
}

func runEpoch(world *mpi.Comm, all []*lane, epoch int) error {
	results := make(chan error, len(all))
	for _, l := range all {
		go func() { results <- l.run((epoch + 1) * *messages) }()
	}
	for range all {
		if err := <-results; err != nil {
			return err
		}
	}
	if *leaks && world.Rank() == 0 && epoch > 0 {
		if err := leak(); err != nil {
			return err
		}
	}
	if err := world.Barrier(); err != nil {
		return err
	}
	if err := errors.Join(usage.Print(world.Rank(), epoch), writeProfile(world.Rank(), epoch)); err != nil {
		return err
	}
	return world.Barrier()
}

func writeProfile(rank, epoch int) error {
	if *profiles == "" {
		return nil
	}
	file, err := os.Create(filepath.Join(*profiles, fmt.Sprintf("rank%d-epoch%d.pprof", rank, epoch)))
	if err != nil {
		return err
	}
	return errors.Join(pprof.WriteHeapProfile(file), file.Close())
}

// run goes on until the lanes have planned that many messages between them.
func (l *lane) run(until int) error {
	others := []func() error{l.bcast, l.allreduce, l.alltoall, l.split, l.putAndGet, l.accumulate}
	for l.planned*lanes < until {
		if err := l.exchange(); err != nil {
			return fmt.Errorf("lane %d, before message %d: %w", l.index, l.planned, err)
		}
		if step := l.IntN(2 * len(others)); step < len(others) {
			if err := others[step](); err != nil {
				return fmt.Errorf("lane %d, step %d after message %d: %w", l.index, step, l.planned, err)
			}
		}
	}
	return nil
}
