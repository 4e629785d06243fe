package node

import "github.com/ompi-go/ompi-go/internal/base/sealed"

// Memory hands out memory that processes of one node share. It has no name in
// any file system, so nothing is left when they die.
//
// Processes meet at a segment by a name of their own choosing, which must be
// unique among the segments in transit between them: start it with the
// component's name. Methods need the instance's lock, and those that wait give
// it up meanwhile, so they must not be called from a callback.
//
// Only the library implements Memory, Array and Group, and they may gain methods.
type Memory interface {
	// Enable turns shared memory on for this process, or says why it cannot
	// be. The shm BTL calls it as it opens, and nothing else should.
	Enable() error

	// Off returns why this node shares no memory, or nil if it does. All its
	// processes give the same answer, from the time components are started.
	Off() error

	// InHeap reports whether the node's ranks are goroutines of this process, as
	// under mpitest. Its segments then lie in Go's heap.
	InHeap() bool

	// Alloc gives each of procs the same zeroed segment. All of them must call
	// it, with the same arguments. The first makes the segment and goes on; the
	// others wait for it. For a single process it is heap memory, on or off.
	Alloc(name string, procs []int, size int) (Segment, error)

	// Group is called like Alloc, and makes a Group of procs.
	Group(name string, procs []int) (Group, error)

	// Array is called like Alloc, and makes an Array of count segments of the given size.
	Array(name string, procs []int, count, size int) (Array, error)

	// Unless returns a view of the Memory whose calls, and whose Groups, give up
	// waiting once stop returns an error, and return that. It is for callers that
	// others may never join. Whoever makes stop fail must nudge the progress engine.
	Unless(stop func() error) Memory

	// Ring wakes a local process if it is asleep, and is nearly free if it is
	// not. Call it after the atomic store that the process may be waiting for.
	Ring(proc int)

	// Failed returns an error if the process is known to have failed. From the
	// first call for a local process on, its death does not go unnoticed.
	Failed(proc int) error

	sealed.Interface
}

// Segment is one process's view of shared memory. It never gains a method.
type Segment interface {
	// Bytes returns the memory, aligned to at least a cache line. Its address
	// differs between processes.
	Bytes() []byte

	// Release ends this process's view: Bytes must not be touched again.
	Release()

	// Retire is Release for memory that may yet be touched. The contents go, but
	// the addresses stay taken, so that touching it is harmless.
	Retire()
}

// Array is many zeroed segments, which take neither memory nor addresses until
// they are mapped. So it can have one for each pair of processes.
type Array interface {
	// Map returns a view of segment i. It needs nothing of the other processes,
	// so it never waits, and a callback may call it.
	Map(i int) (Segment, error)

	// Close ends the mapping of segments, but not the views that Map gave.
	Close()

	sealed.Interface
}

// SlotSize is the most that a member of a Group can Put.
const SlotSize = 64

// Group lets some processes of a node exchange a little data before, or
// without, any messaging. Only Barrier synchronizes: put, barrier, get, barrier.
//
// A group of one has no segment and makes no system call. Its Barrier and Put do
// nothing, and its Get and Query are errors.
type Group interface {
	// Barrier waits for all members, or fails if one has died.
	Barrier() error

	// Put copies data into this member's slot.
	Put(data []byte) error

	// Get fills data from the slot of the member with the given index.
	Get(member int, data []byte) error

	// Query returns a member's slot itself.
	Query(member int) ([]byte, error)

	// Alloc is Memory's Alloc over the members.
	Alloc(size int) (Segment, error)

	// Close releases this member's view of the slots, but not what Alloc gave.
	Close()

	sealed.Interface
}
