package cmpi

import (
	"cmp"
	"errors"
	"hash/crc32"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

type commObject struct {
	object
	*mpi.Comm
	buffer       attachedBuffer
	acknowledged []int // failed ranks
}

func (c *call) comm(w Word) *commObject {
	if c.session.Load() == nil || c.facts.finalized.Load() != 0 {
		c.fail(c.running())
		return nil
	}
	comm := lookup(c, &c.comms, w)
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

func (c *call) addComm(made *mpi.Comm) *commObject {
	comm := &commObject{object: object{kind: commKind}, Comm: made}
	comm.handler.Store(c.on.handler.Load())
	comm.handle = c.comms.add(comm)
	c.facts.addComm(comm)
	l := c.Library
	comm.begin(func() error { return cmp.Or(comm.Free(), l.comms.release(comm.handle)) })
	return comm
}

func (c *call) putComm(w Word, made *mpi.Comm) {
	if made == nil {
		c.putHandle(w, MPI_COMM_NULL)
		return
	}
	c.putHandle(w, c.addComm(made).handle)
}

func (c *call) putDuplicate(w Word, made *mpi.Comm) {
	if c.putHandle(w, MPI_COMM_NULL); made == nil {
		return
	}
	comm := c.addComm(made)
	if err := c.on.CopyAttributes(&comm.object); err != nil {
		c.fail(errors.Join(err, c.freeComm(comm)))
		return
	}
	c.putHandle(w, comm.handle)
}

func (l *Library) freeComm(comm *commObject) error {
	if err := l.comms.mortal(comm.handle); err != nil {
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

func (l *Library) disconnect(comm *commObject) error {
	if err := l.comms.mortal(comm.handle); err != nil {
		return err
	}
	if err := comm.Barrier(); err != nil {
		return err
	}
	return l.freeComm(comm)
}

// fromGroup makes a communicator without a parent. Every group is a part of the world, which stands in for one.
func (c *call) fromGroup(group *groupObject, tag string, info mpi.Info, handler *handlerObject) (*mpi.Comm, error) {
	c.on = &object{handle: MPI_COMM_NULL}
	c.on.handler.Store(handler)
	if err := c.running(); err != nil {
		return nil, err
	}
	made, err := c.world.CreateGroup(group.Group, numberOfTag(tag))
	if made == nil {
		return nil, err
	}
	return made, made.SetInfo(info)
}

func (c *call) fromGroups(local *groupObject, leader int, remote *groupObject, remoteLeader int,
	tag string, info mpi.Info, handler *handlerObject,
) (*mpi.Comm, error) {
	if remote.Size() == 0 {
		local = remote // either empty group gives the null handle
	}
	side, err := c.fromGroup(local, tag, nil, handler)
	if side == nil {
		return nil, err
	}
	inWorld := []int{mpi.Undefined} // which IntercommCreate refuses, on the leader alone
	if found, err := remote.TranslateRanks([]int{remoteLeader}, c.world.Group()); err == nil {
		inWorld = found
	}
	made, err := side.IntercommCreate(leader, c.world.Comm, inWorld[0], numberOfTag(tag))
	return made, cmp.Or(err, made.SetInfo(info), side.Free())
}

func numberOfTag(tag string) int { return int(crc32.ChecksumIEEE([]byte(tag)) & mpi.MaxTag) }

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

func (comm *commObject) acknowledge() (err error) {
	comm.acknowledged, err = comm.AckFailed()
	return err
}

func agree(comm *commObject, flag Word) error {
	if flag == 0 {
		return errNull
	}
	agreed, err := comm.Agree(int(*at[int32](flag)))
	*at[int32](flag) = int32(agreed)
	return err
}
