// Pair is a job of two ranks for the tests of the network.
//
//	pair exchange     both ranks send to each other at once
//	pair idle FILE    as exchange; then rank 0 waits for what rank 1 sends once FILE exists
//	pair flood FILE   as exchange; then rank 0 sends more than any socket holds once FILE exists
//	pair first FILE   rank 0 sends synchronously once FILE exists
//	pair meet FILE    as exchange, and then as first
//	pair cross FILE   as meet, but rank 1 sends too, and stops itself
//	pair vanish FILE  as first, but rank 1 has closed all its sockets
//
//	pair lastwords SIZE [FILE]    rank 1 sends messages and dies; rank 0 counts them
//	pair badbuffer send|receive   half of rank 0's buffer is out of bounds
package main

import (
	"bytes"
	"fmt"
	"os"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

func main() {
	modes := map[string]func(*mpi.Comm) error{
		"exchange": exchange, "idle": sendLater, "flood": sendLater,
		"first": meet, "meet": meet, "cross": cross, "vanish": vanish, "lastwords": lastWords, "badbuffer": badBuffer,
	}
	mpi.Main(func(world *mpi.Comm) error {
		if err := modes[os.Args[1]](world); err != nil {
			return err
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

func sendLater(world *mpi.Comm) error {
	if err := exchange(world); err != nil {
		return err
	}
	sender, data, signal := 1, make([]byte, 1), os.Args[2]
	if os.Args[1] == "flood" {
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
