package cmpi

import (
	"context"

	"github.com/ompi-go/ompi-go/mpi"
)

func iprobe(comm *commObject, source, tag int) (bool, mpi.Status, error) {
	s, found, err := comm.Iprobe(source, tag)
	return found, s, err
}

type messageObject struct {
	*mpi.Message
	comm *commObject
}

// message reads a handle and spends it.
func (c *call) message(w Word) *mpi.Message {
	if handle(w) == MPI_MESSAGE_NO_PROC {
		m, _, err := c.self.Improbe(mpi.ProcNull, mpi.AnyTag)
		c.fail(err)
		return m
	}
	m := lookup(c, &c.messages, w)
	if m == nil {
		return nil
	}
	c.on = &m.comm.object
	c.fail(c.messages.release(handle(w)))
	c.keepForHandler(c.on)
	c.fail(c.on.drop())
	return m.Message
}

func (c *call) messageHandle(m *mpi.Message, s mpi.Status) handle {
	switch {
	case m == nil:
		return MPI_MESSAGE_NULL
	case s.Source == mpi.ProcNull:
		return MPI_MESSAGE_NO_PROC
	}
	c.within.hold()
	return c.messages.add(&messageObject{m, c.within})
}

func (c *call) putMessage(w Word, h handle) { c.putHandle(w, h) }

func (c *call) mprobe(comm *commObject, source, tag int) (handle, mpi.Status, error) {
	m, s, err := comm.Mprobe(context.Background(), source, tag)
	return c.messageHandle(m, s), s, err
}

func (c *call) improbe(comm *commObject, source, tag int) (bool, handle, mpi.Status, error) {
	m, s, err := comm.Improbe(source, tag)
	return m != nil, c.messageHandle(m, s), s, err
}
