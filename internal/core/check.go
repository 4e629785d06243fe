package core

import (
	"errors"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/internal/check"
)

// The kinds of note that the checks send.
const (
	noteLabel uint8 = iota
	noteDeadlock
)

// openChecks follows the opening of the frameworks, and leaves Checker nil if no check is on.
func (j *Instance) openChecks() {
	if !j.Checks.Any() {
		return
	}
	j.Sites.Exact = true
	k := check.New(j.Checks, check.Host{
		Sites: j.Sites, Fatal: j.fatal,
		SendLabel: func(peer int, label []byte) { j.Failures.Note(peer, noteLabel, label) },
	})
	j.Checker = k
	j.Failures.OnNote(func(peer int, kind uint8, note []byte) {
		if kind == noteLabel {
			k.Learn(peer, note)
		} else if peer < j.Size {
			j.takeDeadlockNote(peer, note)
		}
	})
	j.Router.OnLost(func(peer int, err error) {
		if errors.Is(err, btl.ErrDeparted) {
			k.Forget(peer)
		}
	})
	if k.Collectives {
		j.Collectives.CheckCalls(k)
	}
	if k.Buffers {
		j.Windows.Wrap = k.Window
	}
}
