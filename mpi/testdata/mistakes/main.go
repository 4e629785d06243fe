// Command mistakes makes the mistake that its argument names, on three ranks. It
// drops the errors of its calls, so that only the check can end the job.
package main

import (
	"errors"
	"os"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		next, previous := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
		long, x := make([]int, 100000), []float64{1}
		switch os.Args[1] {
		case "reuse":
			if c.Rank() == 0 {
				sent := c.Isend(mpi.Slice(long), 1, 0) // reuse
				long[len(long)-1] = 1
				c.Barrier()
				sent.Wait()
			} else if c.Barrier(); c.Rank() == 1 {
				c.Recv(mpi.Slice(long), 0, 0)
			}
		case "one-inbox":
			first := c.Irecv(mpi.Slice(x), previous, 0)        // first inbox
			mpi.WaitAll(first, c.Irecv(mpi.Slice(x), next, 1)) // second inbox
		case "message-type":
			sent := c.Isend(mpi.Slice([]int{1}), next, 0) // sent ints
			c.Recv(mpi.Slice(x), previous, 0)             // received floats
			sent.Wait()
		case "bcast-type":
			if c.Rank() == 0 {
				c.Bcast(mpi.Slice([]int{1}), 0) // root's ints
			} else {
				c.Bcast(mpi.Slice(x), 0) // others' floats
			}
		case "other-collective":
			if c.Rank() == 0 {
				c.Bcast(mpi.Slice(x), 0) // one collective
			} else {
				c.Allreduce(mpi.InPlace, mpi.Slice(x), mpi.Sum) // another
			}
		case "send-first":
			c.Send(mpi.Slice(x), next, 0) // send first
			c.Recv(mpi.Slice(x), previous, 0)
		case "two-of-three":
			if c.Rank() == 0 {
				time.Sleep(time.Hour)
			}
			c.Recv(mpi.Slice(x), 3-c.Rank(), 0) // each other
		case "behind-free":
			win, _, _ := mpi.WinAllocate[int](c, 1, nil)
			defer win.Free()
			if c.Rank() == 1 {
				return errors.New("no input file")
			}
			return c.Barrier()
		case "none": // all wait, until a goroutine of one has had its sleep
			if c.Rank() == 0 {
				go func() {
					time.Sleep(500 * time.Millisecond)
					c.Send(mpi.Buffer{}, next, 0)
				}()
			}
			_, err := c.Recv(mpi.Buffer{}, previous, 0)
			if err == nil && c.Rank() != 0 {
				err = c.Send(mpi.Buffer{}, next, 0)
			}
			return err
		}
		return nil
	})
}
