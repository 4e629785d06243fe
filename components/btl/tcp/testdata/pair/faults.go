package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

// words is how many messages lastWords sends.
const words = 100

func lastWords(world *mpi.Comm) error {
	size, err := strconv.Atoi(os.Args[2])
	if err != nil {
		return err
	}
	if err := exchange(world); err != nil {
		return err
	}
	data := make([]byte, size)
	if len(os.Args) > 3 {
		awaitFile(os.Args[3])
	}
	if world.Rank() == 1 {
		for i := range words {
			data[size-1] = byte(i)
			if err := world.Send(mpi.Slice(data), 0, 0); err != nil {
				return err
			}
		}
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	}
	for got := 0; ; got++ {
		_ = world.Isend(mpi.Slice([]byte{0}), 1, 1) // input that is unread at a death resets the connection
		if _, err := world.Recv(mpi.Slice(data), 1, 0); errors.Is(err, mpi.ErrProcFailed) {
			fmt.Println("received", got)
			return nil
		} else if err != nil || data[size-1] != byte(got) {
			return fmt.Errorf("message %d ends with %d: %w", got, data[size-1], err)
		}
	}
}

func meet(world *mpi.Comm) error {
	if os.Args[1] == "meet" {
		if err := exchange(world); err != nil {
			return err
		}
	}
	awaitFile(os.Args[2])
	if world.Rank() == 0 {
		return world.Ssend(mpi.Slice([]byte{0}), 1, 0)
	}
	_, err := world.Recv(mpi.Slice([]byte{0}), 0, 0)
	return err
}

func cross(world *mpi.Comm) error {
	if err := exchange(world); err != nil {
		return err
	}
	awaitFile(os.Args[2])
	peer := 1 - world.Rank()
	if world.Rank() == 1 {
		time.AfterFunc(300*time.Millisecond, func() { _ = syscall.Kill(os.Getpid(), syscall.SIGSTOP) })
	}
	return mpi.WaitAll(world.Issend(mpi.Slice([]byte{0}), peer, 0), world.Irecv(mpi.Slice([]byte{0}), peer, 0))
}

func badBuffer(world *mpi.Comm) error {
	const size = 4 << 20
	data, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err == nil && world.Rank() == 0 {
		err = syscall.Mprotect(data[size/2:], syscall.PROT_NONE)
	}
	if err != nil {
		return err
	}
	if (world.Rank() == 0) == (os.Args[2] == "send") {
		err = world.Send(mpi.Slice(data), 1-world.Rank(), 0)
	} else {
		_, err = world.Recv(mpi.Slice(data), 1-world.Rank(), 0)
	}
	if err == nil { // a sender may be done before the receiver fails
		err = world.Barrier()
	}
	fmt.Printf("rank %d: %v\n", world.Rank(), err)
	return nil
}

// vanish has rank 1 lose its sockets but not its process, so that the launcher has no death to tell of.
func vanish(world *mpi.Comm) error {
	if world.Rank() == 1 {
		return syscall.Exec("/bin/sleep", []string{"sleep", "1000"}, nil)
	}
	awaitFile(os.Args[2])
	return world.Ssend(mpi.Slice([]byte{0}), 1, 0)
}

func awaitFile(path string) {
	fmt.Println("ready")
	for !exists(path) {
		time.Sleep(10 * time.Millisecond)
	}
}
