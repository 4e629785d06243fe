package wide

import (
	"fmt"

	"github.com/ompi-go/ompi-go/mpi"
)

// Goroutines has n goroutines of rank 0 send so many messages each to as many of rank 1, which
// check their order.
func Goroutines(world *mpi.Comm, n, each int) error {
	switch world.Rank() {
	case 0:
		return atOnce(n, func(tag int) error { return sendCount(world, tag, each) })
	case 1:
		return atOnce(n, func(tag int) error { return receiveCount(world, tag, each) })
	}
	return nil
}

func sendCount(c *mpi.Comm, tag, messages int) error {
	number := make([]int, 1)
	for i := range messages {
		number[0] = i
		if err := c.Send(mpi.Slice(number), 1, tag); err != nil {
			return err
		}
	}
	return nil
}

func receiveCount(c *mpi.Comm, tag, messages int) error {
	number := make([]int, 1)
	for i := range messages {
		if _, err := c.Recv(mpi.Slice(number), 0, tag); err != nil {
			return err
		}
		if number[0] != i {
			return fmt.Errorf("message %d of tag %d came in the place of message %d", number[0], tag, i)
		}
	}
	return nil
}
