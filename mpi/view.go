package mpi

// view is a session as its instance sees it. It implements core.Session, here and
// in diagnosis.go, and all that it does needs the lock.
type view Session

// siblings returns the sessions of the instance, v's own among them.
func (v *view) siblings() (sessions []*Session) {
	for _, s := range v.instance.Sessions() {
		sessions = append(sessions, (*Session)(s.(*view)))
	}
	return sessions
}

func (v *view) Lost(proc int, err error) {
	(*Session)(v).emitDeath(proc, err)
	(*Session)(v).lose(proc, err)
}

func (v *view) Revoked(context uint64, err error) {
	(*Session)(v).emit(EventRevoked, int(v.instance.Contexts.Number(context)), err)
	(*Session)(v).revoke(context, err)
}

// Withdraw lets sends go on, since their receivers may come to them later.
func (v *view) Withdraw() {
	v.withdrawn, v.bsendErr = true, v.bsendFailures.first()
	for c := range v.comms.all {
		v.instance.Windows.Abandon(c.context, errFinalized)
		if c.stack != nil {
			c.stack.Fail(errFinalized)
		}
		c.retire()
	}
	for _, o := range v.operations.active() {
		if o.comm != nil && !o.Sending {
			v.pml.Cancel(&o.Request, errFinalized)
		}
	}
	v.engine.Nudge() // a root may be asleep at a port
}

func (v *view) Done() bool {
	return v.withdrawn && len(v.operations.active()) == 0 && len(v.unseen.warnings()) == 0
}

func (v *view) Closed() {
	v.setErr(errFinalized)
	v.bsendErr = v.bsendFailures.first()
	for _, o := range v.operations.active() {
		o.finish(emptyStatus, errFinalized)
	}
}
