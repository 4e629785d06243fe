package core

import (
	"errors"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/internal/diagnose"
)

// Session is a view of an instance, with communicators, windows and requests of
// its own. Its methods are called with the lock held.
type Session interface {
	// Lost and Revoked pass on the news of a process, and of any session's context.
	Lost(proc int, err error)
	Revoked(context uint64, err error)

	// Withdraw lets go of what the session holds in an instance that stays open.
	// Done reports whether it has, and nothing of it is left to finish or to report.
	Withdraw()
	Done() bool

	// Closed says that the components have closed, so that nothing will complete.
	Closed()

	// Unseen is about waits that the engine cannot see: on Done channels, and for storage. It
	// returns a number that changes when one begins or gets on, and whether there is one now.
	Unseen() (activity uint64, waits bool)

	// Describe adds its communicators and requests, for a report.
	Describe(to *diagnose.Snapshot)
}

// Attach adds a session, and returns the contexts of its World and Self. The ranks'
// sessions of one name pair up in the order in which they are attached. It needs the lock.
func (j *Instance) Attach(s Session, name string) (world, self uint64) {
	if j.closed { // another session has abandoned it since Start
		s.Closed()
	}
	j.sessions = append(j.sessions, s)
	j.attached[name]++
	return j.Contexts.ofSession(name, j.attached[name]-1)
}

// Sessions returns those that are not done, oldest first. It needs the lock.
func (j *Instance) Sessions() []Session { return j.sessions }

// Lost returns the processes that have failed, in that order. It needs the lock.
func (j *Instance) Lost() []int { return j.lost }

func (j *Instance) lose(proc int, err error) {
	j.Router.Directory.Forget(proc)
	if errors.Is(err, btl.ErrDeparted) {
		return
	}
	j.lost = append(j.lost, proc)
	for _, s := range j.sessions {
		s.Lost(proc, err)
	}
}

func (j *Instance) revoked(context uint64, err error) {
	for _, s := range j.sessions {
		s.Revoked(context, err)
	}
}

func (j *Instance) closeSessions() {
	j.Progress.Lock()
	defer j.Progress.Unlock()
	for _, s := range j.sessions {
		s.Closed()
	}
}
