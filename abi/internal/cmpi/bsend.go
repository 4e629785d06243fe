package cmpi

import (
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// attachedBuffer is remembered to be given back. Only its size is used: Bsend keeps its copies elsewhere.
type attachedBuffer struct {
	address Word
	size    int
}

// bsendBuffer is the process's or a communicator's.
type bsendBuffer struct {
	*attachedBuffer
	pool mpi.BsendPool
}

func (c *call) process() bsendBuffer {
	if c.fail(c.running()); c.err != nil {
		return bsendBuffer{}
	}
	return bsendBuffer{&c.buffer, c.foreign.SessionPool()}
}

func (comm *commObject) ownBuffer() bsendBuffer {
	return bsendBuffer{&comm.buffer, raw.CommPool(comm.Comm)}
}

func (b bsendBuffer) attach(address Word, size int) error {
	switch {
	case b.address != 0:
		return mpierr.New(mpi.ErrBuffer, "a buffer is attached already; detach it first")
	case address == MPI_BUFFER_AUTOMATIC:
		size = 0
		b.pool.Attach(-1)
	case size < 0:
		return mpierr.New(mpi.ErrArg, "the size %d is negative", size)
	default:
		b.pool.Attach(size)
	}
	*b.attachedBuffer = attachedBuffer{address, size}
	return nil
}

func (b bsendBuffer) detach() (Word, int, error) {
	old := *b.attachedBuffer
	*b.attachedBuffer = attachedBuffer{}
	return old.address, old.size, b.pool.Detach()
}
