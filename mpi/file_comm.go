package mpi

import (
	"cmp"
	"errors"

	"github.com/ompi-go/ompi-go/framework/io"
	"github.com/ompi-go/ompi-go/internal/base/sealed"
)

// fileComm is a fileio.Comm. A file's communicators fail together: a rank that
// leaves a call would otherwise keep those of its node waiting.
type fileComm struct {
	sealed.Mark
	*Comm
	family *fileFamily
	id     uint64 // unlike the context, no earlier file has had it
}

// fileFamily is the communicators of one file. The instance's lock guards it.
type fileFamily struct {
	own   *Comm
	comms []*Comm // that and its parts, until the file is closed
	cause error   // why this rank has revoked them
}

func newFileComm(c *Comm, name string, id uint64) *fileComm {
	return (&fileFamily{own: c}).add(c, name, id)
}

func (f *fileFamily) add(c *Comm, name string, id uint64) *fileComm {
	c.session.engine.Lock()
	defer c.session.engine.Unlock()
	c.fileName, f.comms = name, append(f.comms, c)
	return &fileComm{Comm: c, family: f, id: id}
}

// takeSpareFileComm returns the communicator of the last file, or nil. A new one would plan its
// collectives anew and start without shared memory, which takes longer than all else in a short life.
func (c *Comm) takeSpareFileComm() (spare *Comm) {
	c.session.engine.Lock()
	defer c.session.engine.Unlock()
	if spare, c.spareFileComm = c.spareFileComm, nil; spare != nil && !spare.open() {
		spare.retire()
		return nil
	}
	return spare
}

func (c *fileComm) Process(rank int) int { return c.members.Proc(rank) }
func (c *fileComm) Context() uint64      { return c.id }

func (c *fileComm) Err() error {
	return cmp.Or(c.family.cause, c.family.own.failedPeer(), c.unusable())
}

func (c *fileComm) Fail(cause error) { _ = c.check(cause) }

// check revokes the family after an error, and returns the best account of it.
func (c *fileComm) check(err error) error {
	if err == nil {
		return nil
	}
	c.session.engine.Lock()
	defer c.session.engine.Unlock()
	if errors.Is(err, ErrRevoked) {
		err = cmp.Or(c.Err(), err)
	}
	c.family.cause = cmp.Or(c.family.cause, err)
	for _, member := range c.family.comms {
		if member.open() {
			member.revoke()
		}
	}
	return err
}

func (c *fileComm) Barrier() error { return c.check(c.Comm.Barrier()) }

func (c *fileComm) Allreduce(values []int, op *Op) error {
	return c.check(c.Comm.Allreduce(InPlace, Slice(values), op))
}

func (c *fileComm) Allgather(mine []int) ([]int, error) {
	all := make([]int, len(mine)*c.Size())
	return all, c.check(c.Comm.Allgather(Slice(mine), Slice(all)))
}

func (c *fileComm) Bcast(values []int, root int) error {
	return c.check(c.Comm.Bcast(Slice(values), root))
}

func (c *fileComm) BcastText(text string, root int) (string, error) {
	length := []int{len(text)}
	if err := c.Bcast(length, root); err != nil {
		return "", err
	}
	bytes := make([]byte, length[0])
	copy(bytes, text)
	err := c.Comm.Bcast(Slice(bytes), root)
	return string(bytes), c.check(err)
}

func (c *fileComm) Scan(value int) (int, error) {
	err := c.Comm.Scan(InPlace, Ptr(&value), Sum)
	return value, c.check(err)
}

func (c *fileComm) Sendrecv(send []byte, to int, recv []byte, from int) (int, error) {
	peer := func(rank int) int {
		if rank == io.NoRank {
			return ProcNull
		}
		return rank
	}
	status, err := c.Comm.Sendrecv(Slice(send), peer(to), 0, Slice(recv), peer(from), 0)
	return status.Bytes, c.check(err)
}

func (c *fileComm) Split(color int) (io.Comm, error) {
	part, err := c.Comm.Split(color, c.rank)
	if err != nil {
		return nil, c.check(err)
	}
	return c.family.add(part, c.fileName, part.context), nil
}
