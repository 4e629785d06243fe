// Stuck is an application that hangs, or leaves things undone. Its argument says how.
package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

func main() {
	what := os.Args[1]
	if what == "late" && os.Getenv("PMI_RANK") == "0" {
		time.Sleep(time.Hour)
	}
	mpi.Main(func(world *mpi.Comm) error {
		switch what {
		case "ring":
			fmt.Println("ready")
			_, err := world.Recv(mpi.Buffer{}, (world.Rank()+1)%world.Size(), 7) // ring
			return err
		case "polls":
			for request := world.Irecv(mpi.Buffer{}, mpi.AnySource, 7); ; time.Sleep(time.Millisecond) {
				if _, done, err := request.Test(); done {
					return err
				}
			}
		case "medley":
			return medley(world)
		case "endless":
			return endless(world)
		case "stopped":
			fmt.Println(world.Rank(), "is process", os.Getpid())
			if world.Rank() == 1 {
				return syscall.Kill(os.Getpid(), syscall.SIGSTOP)
			}
		case "slow":
			return slow(world)
		case "starved":
			return starved(world)
		}
		return world.Barrier()
	})
}

// medley has each of five ranks wait in its own way.
func medley(world *mpi.Comm) (err error) {
	fmt.Println("ready")
	switch world.Rank() {
	case 0:
		for found := false; !found && err == nil; time.Sleep(time.Millisecond) {
			_, found, err = world.Iprobe(1, 3) // probe
		}
	case 1:
		<-world.Irecv(mpi.Buffer{}, 2, 4).Done() // done
	case 2:
		err = world.Barrier() // barrier
	case 3:
		time.Sleep(time.Hour) // sleep
	}
	return err
}

// endless has rank 1 wait for value after value, which rank 0 is slow to send.
func endless(world *mpi.Comm) (err error) {
	fmt.Println("ready")
	for err == nil {
		if world.Rank() == 0 {
			time.Sleep(2 * time.Millisecond)
			err = mpi.SendValue(world, "more", 1, 6)
		} else {
			_, _, err = mpi.RecvValue[string](context.Background(), world, 0, 6) // value
		}
	}
	return err
}

// slow keeps rank 1 waiting for a second, and then the two busy for another.
func slow(world *mpi.Comm) error {
	if world.Rank() == 0 {
		time.Sleep(time.Second)
	}
	for range 40 {
		if err := world.Barrier(); err != nil {
			return err
		}
		time.Sleep(25 * time.Millisecond)
	}
	return nil
}

// starved leaves the last rank as many descriptors as the second argument says.
// Then it sends to all others or receives from them, and nobody heeds an error.
func starved(world *mpi.Comm) error {
	last, sends := world.Size()-1, os.Args[3] == "sends"
	if world.Rank() == last {
		spare, err := strconv.Atoi(os.Args[2])
		if err != nil {
			return err
		}
		if err := useUpDescriptors(spare); err != nil {
			return err
		}
	} else {
		time.Sleep(100 * time.Millisecond)
	}
	for peer := range last {
		switch rank := world.Rank(); {
		case rank == last && sends:
			_ = world.Ssend(mpi.Buffer{}, peer, 0)
		case rank == last:
			_, _ = world.Recv(mpi.Buffer{}, mpi.AnySource, 0)
		case rank == peer && sends:
			_, _ = world.Recv(mpi.Buffer{}, mpi.AnySource, 0)
		case rank == peer:
			_ = world.Ssend(mpi.Buffer{}, last, 0)
		}
	}
	return nil
}

func useUpDescriptors(spare int) error {
	if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 64, Max: 64}); err != nil {
		return err
	}
	var taken []int
	for fd, err := syscall.Dup(2); err == nil; fd, err = syscall.Dup(2) {
		taken = append(taken, fd)
	}
	for _, fd := range taken[:spare] {
		_ = syscall.Close(fd)
	}
	return nil
}
