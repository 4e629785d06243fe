package mpi

import "github.com/ompi-go/ompi-go/framework/pml"

// lose fails the receives from any source that a dead process might have been
// meant to serve. The PML has failed those that name it.
func (s *Session) lose(proc int, err error) {
	s.lost = append(s.lost, proc)
	for _, o := range s.operations.active() {
		if o.comm != nil && o.Peer == pml.Any && o.comm.peers.Rank(proc) >= 0 {
			s.pml.Cancel(&o.Request, err)
		}
	}
}

// failedPeer returns the error of a process of c that has failed, or nil.
func (c *Comm) failedPeer() error {
	for _, proc := range c.session.lost {
		if c.peers.Rank(proc) >= 0 {
			return c.session.job.Router.Lost(proc)
		}
	}
	return nil
}
