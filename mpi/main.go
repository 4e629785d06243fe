package mpi

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
)

// Exit codes of a job that Main ends. A panic has the code that Go gives it.
const (
	exitError = 1
	exitPanic = 2
)

// Main calls [Init], then body, then [Session.Finalize], and returns if all succeed.
// Otherwise it reports why and ends the whole job, so that no rank waits for this
// one. The exit code is then 1, or 2 if body has panicked.
func Main(body func(world *Comm) error, opts ...Option) {
	instance, s, err := start(append([]Option{final}, opts...))
	if err != nil {
		instance.Abort(exitError, err)
	}
	returned := false
	defer func() {
		if p := recover(); p != nil {
			instance.Abort(exitPanic, fmt.Errorf("panic: %v\n\n%s", p, debug.Stack()))
		}
		if !returned {
			instance.Abort(exitError, errors.New("the body of mpi.Main called runtime.Goexit"))
		}
	}()
	if err = body(s.world); err == nil {
		err = s.Finalize()
	}
	if returned = true; err != nil {
		instance.Abort(exitError, err)
	}
}

// Abort ends every rank of the job, whose exit code becomes code. It does not return.
func (c *Comm) Abort(code int) {
	if c == nil {
		os.Exit(code) // the launcher sees a rank fail, and ends the rest
	}
	c.session.instance.Abort(code, fmt.Errorf("Abort(%d) was called", code))
}
