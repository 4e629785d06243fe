package cmpi

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// One session of Go's serves the world model and all of C's sessions. Its end waits for the
// whole job, and most launchers let a process join only once. So in a program that has
// called MPI_Session_init, it lasts until the process exits.

// life counts who uses that session.
type life struct {
	mu      sync.Mutex
	users   int         // C's open sessions, and the world model
	lingers atomic.Bool // MPI_Session_init has been called
	exiting bool
}

// enter adds a user. It needs the lock of life.
func (l *Library) enter() error {
	if l.facts.running.Load() == 0 {
		if err := l.open(); err != nil {
			return err
		}
	}
	l.life.users++
	return nil
}

func (l *Library) open() error {
	if err := l.adoptEnviron(); err != nil {
		return err
	}
	s, foreign, err := l.tools.startSession(mpi.InitForeign)
	if err != nil {
		return err
	}
	l.foreign = foreign
	l.world.Comm, l.self.Comm = s.World(), s.Self()
	l.facts.threadLevel, l.mainThread = MPI_THREAD_MULTIPLE, l.host.Thread()
	l.facts.addComm(l.world)
	l.facts.addComm(l.self)
	l.facts.addLauncher(foreign)
	l.facts.exact.Store(int32(flag(foreign.Exact())))
	l.startRecording(foreign.Recorder())
	l.openQueue()
	l.session.Store(s)
	l.facts.running.Store(1)
	return cmp.Or(l.world.SetName("MPI_COMM_WORLD"), l.self.SetName("MPI_COMM_SELF"), l.adoptParent(s.Parent()))
}

// release takes users away, and ends Go's session if that is due.
func (l *Library) release(users int) error {
	l.tools.deliverEvents()
	l.life.mu.Lock()
	defer l.life.mu.Unlock()
	if l.life.users -= users; l.life.users > 0 || l.life.lingers.Load() && !l.life.exiting || l.facts.running.Load() == 0 {
		return nil
	}
	for win := range l.wins.all {
		win.unshare()
	}
	l.stopRecording()
	err := l.session.Load().Finalize()
	l.facts.launcher.Store(0)
	l.facts.running.Store(0)
	return err
}

// exit is called as the process exits with success. A later exit hook may still finalize a session.
func (l *Library) exit() error {
	l.life.mu.Lock()
	l.life.exiting = true
	l.life.mu.Unlock()
	return l.release(0)
}

func (l *Library) start(level int) error {
	l.life.mu.Lock()
	defer l.life.mu.Unlock()
	if l.facts.initialized.Load() != 0 {
		return mpierr.New(mpi.ErrOther, "MPI_Init can be called only once; MPI_Session_init has no such limit")
	}
	if err := l.enter(); err != nil {
		return err
	}
	if l.mainThread = l.host.Thread(); !l.life.lingers.Load() { // a session's threads may be at work already
		l.facts.threadLevel = int32(level)
	}
	l.describeJob(level)
	l.facts.initialized.Store(1)
	return nil
}

// providedLevel is the thread level that is asked for, or the nearest that there is: every call is safe from any thread.
func providedLevel(required int) int {
	return min(max(required, MPI_THREAD_SINGLE), MPI_THREAD_MULTIPLE)
}

func (l *Library) startAt(level int) (int, error) {
	err := l.start(providedLevel(level))
	return int(l.facts.threadLevel), err
}

var (
	errNotInitialized = mpierr.New(mpi.ErrOther, "MPI_Init has not been called")
	errFinalized      = mpierr.New(mpi.ErrOther, "MPI_Finalize has been called")
)

// running returns an error unless Go's session has begun and not ended.
func (l *Library) running() error {
	switch {
	case l.facts.running.Load() != 0:
		return nil
	case l.session.Load() == nil:
		return errNotInitialized
	}
	return errFinalized
}

func (l *Library) finalize() error {
	switch {
	case l.facts.initialized.Load() == 0:
		return errNotInitialized
	case l.facts.finalized.Load() != 0:
		return errFinalized
	}
	l.finishPolling()
	err := cmp.Or(l.self.DeleteAttributes(), l.world.DeleteAttributes())
	if l.life.lingers.Load() { // other jobs wait for this in their own MPI_Finalize
		err = cmp.Or(err, l.freeCommsOf(nil))
	}
	err = cmp.Or(err, l.release(1))
	l.facts.finalized.Store(1)
	return err
}

// job returns the session, for a call that needs MPI to have started and names no object.
func (c *call) job() *mpi.Session {
	c.fail(c.running())
	return c.session.Load()
}
