package cmpi

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/ompi-go/ompi-go/internal/callsite"
	"github.com/ompi-go/ompi-go/internal/callsite/native"
	"github.com/ompi-go/ompi-go/internal/core"
)

// A caller is a return address, unless one of these is set. front/callers.c makes them.
const (
	pythonLine   = 1 << 62 // the rest is the address of a lineOfPython
	pythonThread = 1 << 61 // the rest is a thread, whose line must be asked for
)

type lineOfPython struct {
	function, file Word
	line           int
}

// callers is a callsite.Foreign.
type callers struct {
	host   Host
	native native.Namer

	searching sync.Mutex // held while a position is looked for
	starter   atomic.Pointer[thread]
}

// thread is one of the program's, as the C library and the kernel know it.
type thread struct{ handle, id Word }

// option runs on the thread that starts MPI.
func (c *callers) option(o *core.Options) {
	o.Callers = c
	c.starter.Store(&thread{c.host.Thread(), c.host.ThreadID()})
}

func (c *callers) Caller() uintptr { return uintptr(c.host.Caller()) }

func (c *callers) Frame(caller uintptr) callsite.Frame {
	if caller&pythonThread != 0 {
		caller = c.lineIn(Word(caller &^ pythonThread))
	}
	switch {
	case caller == 0:
		return callsite.Frame{}
	case caller&pythonLine != 0:
		l := at[lineOfPython](Word(caller &^ pythonLine))
		return callsite.Frame{Function: stringAt(l.function), File: stringAt(l.file), Line: l.line}
	}
	return c.native.Frame(caller)
}

// lineIn gives up if the interpreter's lock is not to be had, since its holder may be waiting for this very goroutine.
func (c *callers) lineIn(thread Word) uintptr {
	const patience = 250 * time.Millisecond
	line := make(chan Word, 1)
	go func() { line <- c.host.PythonLine(thread) }()
	select {
	case l := <-line:
		return uintptr(l)
	case <-time.After(patience):
		return 0
	}
}
