// Pair is a job of two ranks for the tests of the network.
//
//	pair exchange     both ranks send to each other at once
//	pair idle FILE    as exchange; then rank 0 waits for what rank 1 sends once FILE exists
//	pair flood FILE   as exchange; then rank 0 sends more than any socket holds once FILE exists
package main

import (
	"bytes"
	"fmt"
	"os"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		if err := exchange(world); err != nil {
			return err
		}
		if os.Args[1] != "exchange" {
			if err := sendLater(world, os.Args[1] == "flood", os.Args[2]); err != nil {
				return err
			}
		}
		fmt.Println("done")
		return nil
	})
}

func exchange(world *mpi.Comm) error {
	const size = 3 << 20
	peer := 1 - world.Rank()
	out, in := bytes.Repeat([]byte{byte(1 + world.Rank())}, size), make([]byte, size)
	if _, err := world.Sendrecv(mpi.Slice(out), peer, 0, mpi.Slice(in), peer, 0); err != nil {
		return err
	}
	if bytes.Count(in, []byte{byte(1 + peer)}) != size {
		return fmt.Errorf("rank %d received the wrong bytes", world.Rank())
	}
	return nil
}

func sendLater(world *mpi.Comm, flood bool, signal string) error {
	sender, data := 1, make([]byte, 1)
	if flood {
		sender, data = 0, make([]byte, 32<<10)
	}
	fmt.Println("ready")
	for world.Rank() == sender && !exists(signal) {
		time.Sleep(10 * time.Millisecond)
	}
	for range 500 {
		var err error
		if world.Rank() == sender {
			err = world.Send(mpi.Slice(data), 1-sender, 0)
		} else {
			_, err = world.Recv(mpi.Slice(data), sender, 0)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
