package cmpi

import (
	"context"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// status reads one that the call cannot do without.
func (c *call) status(w Word) *status {
	if w == 0 || w == MPI_STATUS_IGNORE {
		c.fail(mpierr.New(mpi.ErrArg, "the status is null or MPI_STATUS_IGNORE"))
		return nil
	}
	return at[status](w)
}

// statusAt returns element i of an array of statuses, or nil if they are not wanted.
func statusAt(w Word, i int) *status {
	if w == 0 || w == MPI_STATUS_IGNORE {
		return nil
	}
	return &array[status](w, i+1)[i]
}

// fill leaves the error field alone, as the standard asks.
func (s *status) fill(from mpi.Status, canceled bool) {
	if s != nil {
		s.source, s.tag = int32(toC(from.Source)), int32(toC(from.Tag))
		s.set(from.Bytes, canceled)
	}
}

func (s *status) empty() {
	if s != nil {
		*s = status{source: MPI_ANY_SOURCE, tag: MPI_ANY_TAG}
	}
}

func (*call) putStatus(w Word, s mpi.Status) { statusAt(w, 0).fill(s, false) }

func orUndefined(n int, err error) int {
	if err != nil {
		return MPI_UNDEFINED
	}
	return n
}

func elements(s *status, t *typeObject) int {
	return orUndefined(mpi.Status{Bytes: s.bytes()}.Elements(t.Type))
}

// setElements finds by bisection the fewest bytes that hold n elements.
func setElements(s *status, t *typeObject, n int) error {
	perItem, _ := t.Elements(t.Size())
	if n < 0 || n > 0 && perItem == 0 {
		return mpierr.New(mpi.ErrCount, "a message cannot have %d elements of %v", n, t.Type)
	}
	low, high := 0, (n/max(perItem, 1)+1)*t.Size()
	for low < high {
		middle := low + (high-low)/2
		if held, _ := t.Elements(middle); held < n {
			low = middle + 1
		} else {
			high = middle
		}
	}
	s.set(low, s.canceled())
	return nil
}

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
