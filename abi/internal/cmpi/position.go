package cmpi

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ompi-go/ompi-go/internal/callsite"
)

// nativePosition is the start of front/position.c's position.
type nativePosition struct {
	blockedAt, caller uintptr
	depth             int
	frames            [64]uintptr
}

// Positions tells of the thread that has started MPI. It gives up before the launcher would: the
// program may hold a lock that the search needs, and a large library's symbols take long to read.
func (c *callers) Positions() []callsite.Position {
	const patience = 1500 * time.Millisecond
	if !c.searching.TryLock() {
		return nil
	}
	found := make(chan callsite.Position, 1)
	go func() {
		p := c.position()
		c.searching.Unlock()
		found <- p
	}()
	select {
	case p := <-found:
		if p.Doing != "" {
			return []callsite.Position{p}
		}
	case <-time.After(patience):
	}
	return nil
}

func (c *callers) position() (p callsite.Position) {
	starter := c.starter.Load()
	seen := *at[nativePosition](c.host.Position(starter.id))
	switch {
	case seen.caller != 0:
		p = callsite.Position{Doing: "busy inside a call", Frames: []callsite.Frame{c.Frame(seen.caller)}}
	case seen.depth > 0:
		p = c.ownFrames(seen.frames[:seen.depth])
	case seen.blockedAt != 0:
		p.Doing = cmp.Or(c.native.Frame(seen.blockedAt).Function, "a system call")
	}
	if line := c.lineIn(starter.handle); line != 0 { // The frames are the interpreter's.
		if p.Frames = []callsite.Frame{c.Frame(line)}; seen.blockedAt == 0 {
			p.Doing = callsite.Running
		}
	}
	return p
}

// ownFrames keeps those of the executable, and those of any library that tells its lines.
func (c *callers) ownFrames(addresses []uintptr) callsite.Position {
	executable, _ := os.Executable() // without it, only lines tell
	p := callsite.Position{Doing: callsite.Running}
	for _, address := range addresses {
		frame := c.native.Frame(address)
		switch {
		case frame.Line > 0, strings.HasPrefix(frame.File, filepath.Base(executable)+"+"):
			if p.Frames = append(p.Frames, frame); frame.Function == "main" || len(p.Frames) == callsite.MaxFrames {
				return p
			}
		case len(p.Frames) == 0:
			p.Doing = cmp.Or(frame.Function, frame.File)
		}
	}
	return p
}
