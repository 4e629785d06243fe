// Package io is the contract of MPI-IO: an io component moves the data of a file.
//
// The first rank of a file asks the components in falling priority, and the first that
// does not decline makes its [Module], and creates the file if need be. The other ranks
// then ask that component alone. All call Tune before the first access, and again when the
// hints or the atomicity change. Each closes its own module when the file is closed.
//
// The host checks arguments, and keeps views, file pointers and data representations to
// itself: a module sees only an [Access], which says which bytes go where. The host runs
// nonblocking calls on goroutines, and gives the error of any rank's part in a collective
// call to all ranks.
//
// Storage is slow, so unlike other components, these are called without the instance's
// lock, but for Open and Close of the Component. They take it to use Host.Memory.
package io

import (
	"log/slog"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/internal/base/sealed"
	"github.com/ompi-go/ompi-go/op"
)

// Framework makes the factories of io components.
var Framework = framework.Framework[Component]{Name: "io", Help: "Components for files that may be used"}

// Component serves files.
type Component interface {
	// Open readies the component, or declines with framework.Decline.
	Open(host *framework.Host) error

	// Module opens a file on this rank, or declines. It must not wait for other ranks.
	Module(f File) (Module, error)

	// Delete removes a file, or declines.
	Delete(name string, hints Hints) error

	framework.Component
}

// Module is one file at work on one rank. Goroutines may call it at once, but make
// only one collective call at a time, and none beside Tune or Close.
//
// The memory of an Access is the program's again when the call returns.
// An error that wraps a syscall.Errno gets the class that fits it.
type Module interface {
	// Tune is collective, with the same settings on all ranks. It returns the hints that are in force.
	Tune(s Settings) (Hints, error)

	// Read returns how many of the access's bytes lie before the end of the file, and fills
	// only those. Write writes all or fails, and changes no other byte, not even for a moment.
	Read(a Access) (int, error)
	Write(a Access) error

	// ReadAll and WriteAll are the same, but collective, and the access may be empty. After an
	// error of the storage, a rank must still play its part. After one of a Comm, it just returns.
	ReadAll(a Access) (int, error)
	WriteAll(a Access) error

	Size() (int, error)

	// Truncate and Allocate are called on one rank, while the others wait.
	// Allocate reserves storage for so many bytes from the start, and never shortens the file.
	Truncate(size int) error
	Allocate(size int) error

	// Sync returns when this rank's writes are on the storage device, and has later reads see those of others.
	Sync() error

	// Close waits for nobody.
	Close() error

	// Remove is for the mode DeleteOnClose. It is called on one rank, when all have closed the file.
	Remove() error
}

// Settings are what a program may change while a file is open.
type Settings struct {
	Hints Hints // all that it has given so far

	// Atomic asks that each access be indivisible against all others of the file's ranks.
	Atomic bool

	_ struct{}
}

// Hints are the keys and values of an MPI info. A module passes over those that it
// does not know. A [HintReader] warns of values that make no sense.
type Hints map[string]string

// File is what the host tells a module of its file. Only the library implements it.
type File interface {
	// Comm holds the file's ranks. It can be used from the first Tune on.
	Comm

	Name() string

	// Mode has Create and Excl only on the first rank.
	Mode() Mode

	// Hints are those that the first rank was given for opening.
	Hints() Hints

	// Dense is for ReadAll and WriteAll. It reports whether no rank's view has gaps, so that all accesses are contiguous.
	Dense() bool

	// Log is that of the component.
	Log() *slog.Logger

	// Moved tells the watch for hangs that a long access is getting on. Any goroutine may call it.
	Moved()
}

// Comm is a communicator that only the module uses, in its collective calls.
// Once a call fails on one rank, those of all fail. Only the library implements it.
type Comm interface {
	Rank() int
	Size() int

	// Process returns a rank's process. Several have the same if they are goroutines.
	Process(rank int) int

	// Context is a number that no other communicator of these ranks has.
	Context() uint64

	// Err returns why the communicator has failed, or nil. It needs the instance's lock.
	Err() error

	// Fail makes the calls of all ranks fail, for one that cannot play its part.
	Fail(cause error)

	Barrier() error
	Allreduce(values []int, op *op.Op) error // in place
	Allgather(mine []int) ([]int, error)

	// Sendrecv returns the length of the message received. Either rank may be NoRank.
	Sendrecv(send []byte, to int, recv []byte, from int) (int, error)

	// Split returns the ranks that give the same color, which is not negative, in their order.
	// The result lasts until the file is closed.
	Split(color int) (Comm, error)

	sealed.Interface
}

// NoRank is a peer with which nothing is exchanged.
const NoRank = -1

// Mode says how a file is opened. It has one of the first three, joined by | with any of the others.
type Mode uint

// The modes.
const (
	ReadOnly Mode = 1 << iota
	WriteOnly
	ReadWrite
	Create
	Excl
	DeleteOnClose
	UniqueOpen
	Sequential
	Append
)
