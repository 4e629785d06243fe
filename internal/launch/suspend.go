package launch

import (
	"os"
	"syscall"
	"time"
)

// flushGrace lets a stop signal reach other hosts before the launcher stops itself.
const flushGrace = 100 * time.Millisecond

// A suspension stops the launcher a moment after SIGTSTP, unless SIGCONT comes first.
type suspension struct {
	due     <-chan time.Time // when to call stop
	wanted  bool             // SIGTSTP has come, and no SIGCONT since
	unasked time.Time        // when a SIGCONT came that ended no suspension
}

// request takes a SIGTSTP, and reports whether it stands. Of two signals that wait together Go
// delivers the lower number first, so a SIGCONT may have overtaken the SIGTSTP that it ends.
func (s *suspension) request() bool {
	if time.Since(s.unasked) < flushGrace {
		s.unasked = time.Time{}
		return false
	}
	s.due, s.wanted = time.After(flushGrace), true
	return true
}

// cancel takes a SIGCONT.
func (s *suspension) cancel() {
	if !s.wanted {
		s.unasked = time.Now()
	}
	s.due, s.wanted = nil, false
}

// stop stops the process, but only when no signal waits, which might be SIGCONT.
func (s *suspension) stop(signals <-chan os.Signal) {
	if len(signals) > 0 {
		s.due = time.After(flushGrace)
		return
	}
	s.due = nil
	_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
}
