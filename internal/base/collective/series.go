package collective

import "github.com/ompi-go/ompi-go/framework/coll"

// Series numbers the starts of a persistent operation. Ranks make their
// persistent operations in the same order, but may start them in any.
//
// A rank that could not make its own will never start it. So a series opens with
// a barrier in the background, which carries that failure to all the others.
type Series struct {
	comm *Comm
	tags tags
	open bool  // the barrier is over
	err  error // and has failed

	// The start that waits for the barrier, if any.
	args  *Args
	owner Owner
}

// NewSeries returns the Series of the communicator's next persistent operation.
// A rank whose arguments are wrong calls it too, with the fault.
func (c *Comm) NewSeries(fault error) *Series {
	c.persistents++
	s := &Series{comm: c, tags: tags{context: c.spec.Context + persistentContexts, call: c.persistents}}
	c.launch(&Args{Args: coll.Args{Op: coll.Barrier}, Fault: fault}, &s.tags, 0, s)
	return s
}

// CollectiveDone implements Owner, for the barrier.
func (s *Series) CollectiveDone(err error) {
	s.open, s.err = true, err
	if a, owner := s.args, s.owner; owner != nil {
		s.args, s.owner = nil, nil
		s.Start(a, owner)
		s.comm.leave()
	}
}

// Start starts the operation, whose previous start must be complete. It may keep a, which must be joined.
func (s *Series) Start(a *Args, owner Owner) {
	switch {
	case !s.open:
		s.args, s.owner = a, owner
		s.comm.running++
	case s.err != nil:
		owner.CollectiveDone(s.err)
	default:
		s.comm.start(a, &s.tags, owner)
	}
}
