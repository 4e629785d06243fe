// Package bridge lends the C library those abilities of package mpi that no Go
// program should have, because they trust raw addresses.
//
// Package mpi imports this one, so its types appear here as type parameters.
package bridge

import (
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/onesided"
)

// Funcs are the abilities.
type Funcs[Buffer, Request, Comm, Win any] struct {
	// Buffer is count items of t with displacement 0 at origin. Nothing is checked.
	Buffer func(origin unsafe.Pointer, count int, t *datatype.Type) Buffer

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

	// Abort is Comm.Abort with a reason.
	Abort func(c *Comm, code int, reason error)
}

// Lent is the Funcs of package mpi, which sets it once as it is initialized.
var Lent any
