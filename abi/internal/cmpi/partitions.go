package cmpi

import (
	"math"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// partitions is a buffer whose count, in C, is that of one of its n partitions.
type partitions struct {
	buffer mpi.Buffer
	n      int
}

func (c *call) partitions(address, n, count, dtype Word) partitions {
	switch {
	case n < 0:
		c.fail(mpierr.New(mpi.ErrArg, "the number of partitions, %d, is negative", n))
	case count < 0 || n > 0 && count > math.MaxInt/n:
		c.fail(mpierr.New(mpi.ErrCount, "there cannot be %d partitions of %d items", n, count))
	}
	return partitions{c.data(address, n*count, dtype), int(n)}
}

// partitioned reads only what stays the same while r lives, since other threads may be waiting for it.
func (c *call) partitioned(r *requestObject) *mpi.Persistent {
	c.on = r.on
	return r.persistent
}

func (c *call) arrived(h handle, partition int) (bool, error) {
	r := c.requestOrNull(h)
	if r == nil {
		return c.err == nil, c.err
	}
	return c.partitioned(r).Parrived(partition)
}
