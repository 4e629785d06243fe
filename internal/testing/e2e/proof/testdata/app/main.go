//go:build linux

// App plays the part that its argument names.
package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"runtime"
	"sync"
	"syscall"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

func main() {
	part := os.Args[1]
	if part == "confined" {
		if err := forbidPtrace(); err != nil {
			fmt.Println("no seccomp:", err)
			return
		}
	}
	mpi.Main(map[string]func(*mpi.Comm) error{
		"share": shareMemory, "confined": shareMemory, "linger": linger, "oversubscribed": oversubscribed, "goroutines": goroutines, "scale": scale,
	}[part])
}

// shareMemory uses long messages, collectives and a window.
func shareMemory(world *mpi.Comm) error {
	const block = 1 << 20
	rank, size := world.Rank(), world.Size()
	in := make([]byte, size*block)
	if err := world.Alltoall(mpi.Slice(bytes.Repeat([]byte{byte(rank + 1)}, len(in))), mpi.Slice(in)); err != nil {
		return err
	}
	win, mine, err := mpi.WinAllocateShared[byte](world, len(in), nil)
	if err != nil {
		return err
	}
	next, previous := (rank+1)%size, (rank+size-1)%size
	_, err = world.Sendrecv(mpi.Slice(bytes.Clone(in)), next, 0, mpi.Slice(in), previous, 0)
	if err := cmp.Or(err, win.Fence(), win.Put(mpi.Slice(in), mpi.Target{Rank: next}), win.Fence()); err != nil {
		return err
	}
	for from := range size {
		if bytes.Count(mine[from*block:][:block], []byte{byte(from + 1)}) != block {
			return fmt.Errorf("the block of rank %d has changed", from)
		}
	}
	fmt.Println("shared")
	return nil
}

func linger(world *mpi.Comm) error {
	if err := shareMemory(world); err != nil {
		return err
	}
	fmt.Println("pid", os.Getpid())
	_, err := world.Recv(mpi.Buffer{}, mpi.AnySource, 1)
	return err
}

// oversubscribed prints the CPU time that a lap of a token costs this rank.
func oversubscribed(world *mpi.Comm) error {
	const laps = 200
	var before, after syscall.Rusage
	err := cmp.Or(lap(world), syscall.Getrusage(syscall.RUSAGE_SELF, &before))
	for range laps {
		err = cmp.Or(err, lap(world))
	}
	err = cmp.Or(err, syscall.Getrusage(syscall.RUSAGE_SELF, &after))
	used := after.Utime.Nano() + after.Stime.Nano() - before.Utime.Nano() - before.Stime.Nano()
	fmt.Println("microseconds", time.Duration(used/laps).Microseconds())
	return err
}

// lap passes a token around the ring, from rank 0 and back to it.
func lap(world *mpi.Comm) (err error) {
	rank, size := world.Rank(), world.Size()
	if rank == 0 {
		err = world.Send(mpi.Buffer{}, 1, 0)
	}
	if err == nil {
		_, err = world.Recv(mpi.Buffer{}, (rank+size-1)%size, 0)
	}
	if err == nil && rank != 0 {
		err = world.Send(mpi.Buffer{}, (rank+1)%size, 0)
	}
	return err
}

// goroutines waits for a message that is sent only when the peer's other goroutines have done their work.
func goroutines(world *mpi.Comm) error {
	sent := make(chan error)
	go func() {
		var workers sync.WaitGroup
		for range 16 {
			workers.Go(func() {
				for range 10 {
					time.Sleep(time.Millisecond)
					runtime.Gosched()
				}
			})
		}
		workers.Wait()
		sent <- world.Send(mpi.Buffer{}, 1-world.Rank(), 0)
	}()
	_, err := world.Recv(mpi.Buffer{}, 1-world.Rank(), 0)
	fmt.Println("cpus", runtime.NumCPU())
	return cmp.Or(err, <-sent)
}
