package cmpi

import (
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// failed returns the group of the ranks that have died, or of those whose death has been acknowledged.
func (comm *commObject) failed(onlyAcknowledged bool) (mpi.Group, error) {
	ranks, acknowledged, err := raw.Failed(comm.Comm, 0)
	if err != nil {
		return mpi.Group{}, err
	}
	if onlyAcknowledged {
		ranks = ranks[:acknowledged]
	}
	return comm.peers().Incl(ranks...)
}

func (comm *commObject) acknowledge(n int) (int, error) {
	if n < 0 {
		return 0, mpierr.New(mpi.ErrArg, "the number of failures to acknowledge, %d, is negative", n)
	}
	_, acknowledged, err := raw.Failed(comm.Comm, n)
	return acknowledged, err
}

func agree(comm *commObject, flag Word) error {
	if flag == 0 {
		return errNull
	}
	agreed, err := comm.Agree(int(*at[int32](flag)))
	*at[int32](flag) = int32(agreed)
	return err
}

func iagree(comm *commObject, flag Word) (mpi.Request, error) {
	if flag == 0 {
		return mpi.Request{}, errNull
	}
	value := int(*at[int32](flag))
	request := comm.Iagree(&value)
	raw.After(request, func(error) { *at[int32](flag) = int32(value) })
	return request, nil
}

// ishrink hands out the handle at once, and tells C of the ranks when they are known.
func (c *call) ishrink(parent *commObject) (handle, mpi.Request) {
	made, request := parent.Ishrink()
	if made == nil {
		return MPI_COMM_NULL, request
	}
	comm, facts := c.newComm(made, c.on), c.facts
	raw.After(request, func(err error) {
		if err == nil && !comm.freed.Load() {
			facts.addComm(comm)
		}
	})
	return comm.handle, request
}
