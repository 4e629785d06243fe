package mpi

// coreSession is a session as its instance sees it. It implements core.Session, here
// and in diagnosis.go, and all that it does needs the lock.
type coreSession Session

// siblings returns the sessions of the instance, s among them.
func (s *coreSession) siblings() (sessions []*Session) {
	for _, sibling := range s.instance.Sessions() {
		sessions = append(sessions, (*Session)(sibling.(*coreSession)))
	}
	return sessions
}

func (s *coreSession) Lost(proc int, err error) {
	(*Session)(s).emitDeath(proc, err)
	(*Session)(s).failWildcardReceives(proc, err)
}

func (s *coreSession) Revoked(context uint64, err error) {
	(*Session)(s).emit(EventRevoked, int(s.instance.Contexts.Number(context)), err)
	(*Session)(s).revoke(context, err)
}

// Withdraw lets sends go on, since their receivers may come to them later.
func (s *coreSession) Withdraw() {
	s.withdrawn, s.bsendErr = true, s.bsendFailures.first()
	for c := range s.comms.all {
		s.instance.Windows.Abandon(c.context, errFinalized)
		if c.stack != nil {
			c.stack.Fail(errFinalized)
		}
		c.retire()
	}
	for _, o := range s.operations.active() {
		if o.comm != nil && !o.Sending {
			s.pml.Cancel(&o.Request, errFinalized)
		}
	}
	s.engine.Nudge() // a root may be asleep at a port
}

func (s *coreSession) Done() bool {
	return s.withdrawn && len(s.operations.active()) == 0 && len(s.unseen.warnings()) == 0
}

func (s *coreSession) Closed() {
	s.setErr(errFinalized)
	s.bsendErr = s.bsendFailures.first()
	for _, o := range s.operations.active() {
		o.finish(emptyStatus, errFinalized)
	}
}
