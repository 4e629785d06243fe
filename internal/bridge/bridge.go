// Package bridge lends the C library those abilities of package mpi that no Go
// program should have, because they trust raw addresses or serve only C's ways.
//
// Package mpi imports this one, so its types appear here as type parameters.
package bridge

import (
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
)

// Funcs are the abilities.
type Funcs[Buffer, Request, Comm, Win any] struct {
	// Buffer is count items of t with displacement 0 at origin. Nothing is checked.
	Buffer func(origin unsafe.Pointer, count int, t *datatype.Type) Buffer

	// SkipTypeChecks lets the buffers of c's session match those of any basic type. Call it before any message.
	SkipTypeChecks func(c *Comm)

	// Faulty is a Buffer that fails with err in a call that uses it.
	Faulty func(err error) Buffer

	// Succeeded equals the request of every send that was done at once.
	Succeeded Request

	// Refusal is the error of a request that was complete from the start, or nil.
	Refusal func(Request) error

	// NewWin makes a window with any displacement unit.
	NewWin func(c *Comm, spec onesided.Spec, info map[string]string) (*Win, error)

	// Query is SharedQuery in bytes, with the rank's displacement unit.
	Query func(w *Win, rank int) (memory []byte, unit int, _ error)

	// SessionPool is the pool of c's session, and CommPool c's own, which counts only while it has a buffer.
	SessionPool, CommPool func(c *Comm) BsendPool[Request]

	// LauncherSocket is the descriptor on which c's session speaks PMI-1, or 0.
	LauncherSocket func(c *Comm) int

	// Abort is Comm.Abort with a reason.
	Abort func(c *Comm, code int, reason error)
}

// BsendPool accounts for the copies that buffered sends make.
type BsendPool[Request any] interface {
	// Attach bounds them as a buffer of that size would; a negative one grows as needed.
	Attach(size int)

	// Detach undoes that, and is a Flush.
	Detach() error

	// Flush and Iflush wait for the copies that it has now.
	Flush() error
	Iflush() Request
}

// Lent is the Funcs of package mpi, which sets it once as it is initialized.
var Lent any
