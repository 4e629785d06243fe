package cmpi

import (
	"sync/atomic"

	"github.com/ompi-go/ompi-go/mpi"
)

// object is what sessions, communicators, windows and datatypes have in common.
//
// One that the program frees lasts, with its handle, for as long as a pending
// operation may hand it to an error handler or an operator.
type object struct {
	mpi.Attributes
	handle  handle
	kind    kind
	handler atomic.Pointer[handlerObject] // nil for a datatype
	owner   *sessionObject                // nil in the world model

	uses  atomic.Int64 // by the program, by requests and messages, and by types built from it
	freed atomic.Bool
	end   func() error // of a communicator or a window that is not predefined
}

// begin counts the program's own use.
func (o *object) begin(end func() error) {
	o.uses.Store(1)
	o.end = end
}

// free reports whether the program's own use had not ended yet. The caller must then drop it.
func (o *object) free() bool { return !o.freed.Swap(true) }

// hold and drop take a nil o.
func (o *object) hold() {
	if o != nil && o.end != nil {
		o.uses.Add(1)
	}
}

func (o *object) drop() error {
	if o != nil && o.end != nil && o.uses.Add(-1) == 0 {
		return o.end()
	}
	return nil
}

// keepForHandler makes an object that was freed outlast this call, since its error
// handler runs afterwards and need not return. It goes when the next one takes its place.
func (l *Library) keepForHandler(o *object) {
	if o != nil && o.freed.Load() {
		o.hold()
		_ = l.keptForHandler.Swap(o).drop() // the call that freed it has run all that can fail
	}
}
