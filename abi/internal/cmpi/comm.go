package cmpi

import (
	"cmp"
	"errors"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

type commObject struct {
	object
	*mpi.Comm
	buffer  attachedBuffer
	streams *commStreams // nil for most
}

func (c *call) comm(w Word) *commObject {
	if c.facts.running.Load() == 0 {
		c.fail(c.running())
		return nil
	}
	comm := c.comms.find(handle(w))
	if comm == nil {
		comm = c.threadsComm(handle(w))
	}
	if comm != nil && c.within == nil {
		c.within, c.on = comm, &comm.object
	}
	return comm
}

func (c *call) intercomm(w Word) *commObject {
	comm := c.comm(w)
	if comm != nil && !comm.IsInter() {
		c.fail(mpierr.New(mpi.ErrComm, "the call needs an intercommunicator"))
	}
	return comm
}

// peer is a communicator that counts only on some ranks, and may be anything on others.
func (c *call) peer(w Word) *mpi.Comm {
	if comm, err := c.comms.get(handle(w)); err == nil {
		return comm.Comm
	}
	return nil
}

func (c *call) splitKind(w Word) mpi.SplitKind { return choice(c, splitKinds, int(w), "kind of split") }

// addComm makes one that takes its error handler and its session from parent.
func (l *Library) addComm(made *mpi.Comm, parent *object) *commObject {
	comm := l.newComm(made, parent)
	l.facts.addComm(comm)
	return comm
}

// newComm is addComm for one whose ranks C is not to know yet.
func (l *Library) newComm(made *mpi.Comm, parent *object) *commObject {
	comm := &commObject{object: object{kind: commKind, owner: parent.owner}, Comm: made}
	comm.handler.Store(parent.handler.Load())
	if comm.owner != nil {
		raw.SharePool(made, comm.owner.buffer.pool)
	}
	comm.handle = l.comms.add(comm)
	comm.begin(func() error { return cmp.Or(comm.Free(), comm.streams.free(), l.comms.release(comm.handle)) })
	return comm
}

func (c *call) putComm(w Word, made *mpi.Comm) {
	if made == nil {
		c.putHandle(w, MPI_COMM_NULL)
		return
	}
	c.putHandle(w, c.addComm(made, c.on).handle)
}

func (c *call) putDuplicate(w Word, made *mpi.Comm) {
	if c.putHandle(w, MPI_COMM_NULL); made == nil {
		return
	}
	comm := c.addComm(made, c.on)
	comm.streams = c.within.streams.inherited()
	if err := c.on.CopyAttributes(&comm.object); err != nil {
		c.fail(errors.Join(err, c.freeComm(comm)))
		return
	}
	c.putHandle(w, comm.handle)
}

func (l *Library) freeComm(comm *commObject) error {
	if err := l.comms.checkFreeable(comm.handle); err != nil {
		return err
	}
	if err := comm.DeleteAttributes(); err != nil {
		return err
	}
	if !comm.free() {
		return l.comms.unknown(comm.handle)
	}
	l.facts.removeComm(comm)
	return comm.drop()
}

// peers returns the group that the ranks in a message refer to.
func (comm *commObject) peers() mpi.Group {
	if comm.IsInter() {
		return comm.RemoteGroup()
	}
	return comm.Group()
}

func (comm *commObject) peerCount() int {
	if comm.IsInter() {
		return comm.RemoteSize()
	}
	return comm.Size()
}
