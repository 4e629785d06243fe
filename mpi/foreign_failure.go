package mpi

import "errors"

// What a binding needs for the calls of MPI's fault tolerance that Go has in a plainer form.

// Failed is [Comm.Failed] in the order in which this rank has learnt of the deaths. It first
// acknowledges as many of those as are asked for, and also returns how many are acknowledged.
func (Foreign) Failed(c *Comm, acknowledge int) (failed []int, acknowledged int, _ error) {
	err := c.locally(func() {
		for i, proc := range c.session.instance.Lost() {
			rank := c.peers.Rank(proc)
			if rank < 0 {
				continue
			}
			if failed = append(failed, rank); len(failed) <= acknowledge {
				c.acknowledged = max(c.acknowledged, i+1)
			}
			if i < c.acknowledged {
				acknowledged++
			}
		}
	})
	return failed, acknowledged, err
}

// Revoked reports whether this rank knows that c has been revoked.
func (Foreign) Revoked(c *Comm) bool { return errors.Is(c.usable(), ErrRevoked) }
