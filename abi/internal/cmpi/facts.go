package cmpi

import "sync/atomic"

// Facts is the C memory from which libmpi.so answers calls by itself. That saves the way
// into Go, and works where there is none: in a signal handler, and in a child made by fork.
// front/facts.c has the same layout. An object that is beyond its array is left to Go.
//
// Ordering rule: Go stores running, or an entry's handle, after what that vouches
// for. C loads it first.
type Facts struct {
	initialized, finalized atomic.Int32 // the world model
	running                atomic.Int32 // the library, for that or for sessions
	threadLevel            int32
	errorsReturn           atomic.Int32  // those of MPI_COMM_WORLD
	launcher               atomic.Int32  // the descriptor of the connection to the launcher, or 0
	exact                  atomic.Int32  // a tool wants the caller of every call
	recording              atomic.Int32  // 0, sampleCalls or everyCall
	waited                 atomic.Int32  // a call has waited, and Go must be told which
	spent                  atomic.Uint32 // the latest request that C has finished
	moved                  atomic.Int64  // the bytes of the latest collective, while calls are recorded
	queue                  callQueue
	comms                  [predefinedSlots + 1<<16]commFacts
	types                  [1 << 14]typeFacts
	requests               [1 << 16]requestFacts
	parts                  [partPlaces]partFacts
	aborts                 [256]abortFacts // by exit code
	tallies                [1 << tallyBits]tallyFacts
}

type commFacts struct {
	handle     atomic.Uint32
	rank, size int32
	peers      int32 // the ranks that a message can name
}

type typeFacts struct {
	handle           atomic.Uint32
	dense            int32 // any number of items are one run of bytes, from the buffer's address on
	size, lb, extent int

	trueLB, trueExtent int
}

// requestFacts belong to the thread that has the handle, in C or in Go.
type requestFacts struct {
	handle    handle
	state     requestState
	role      requestRole
	nextSpent handle

	// The status of one that has succeeded.
	source, tag int32
	bytes       int
}

type requestState int32

const (
	unused    requestState = iota
	idle                   // persistent, and not started
	pending                // or complete, but nobody has looked
	over                   // complete, and only Go can finish it
	succeeded              // complete, and C can finish it too
)

type requestRole int32

const (
	once   requestRole = iota
	shared             // doneRequest, which is never spent
	persistent
	shortReceive // persistent, and its start may be queued
	shortSend    // likewise
)

// entryOf returns the entry that only h can have, or one that C does not see.
func entryOf[T any](entries []T, h handle) *T {
	if i := h.index(); i < len(entries) {
		return &entries[i]
	}
	return new(T)
}

func (f *Facts) addComm(comm *commObject) {
	entry := entryOf(f.comms[:], comm.handle)
	entry.rank, entry.size, entry.peers = int32(comm.Rank()), int32(comm.Size()), int32(comm.peerCount())
	entry.handle.Store(uint32(comm.handle))
}

func (f *Facts) removeComm(comm *commObject) { entryOf(f.comms[:], comm.handle).handle.Store(0) }

func (f *Facts) addType(t *typeObject) {
	entry := entryOf(f.types[:], t.handle)
	entry.size = t.Size()
	entry.lb, entry.extent = t.Extent()
	entry.trueLB, entry.trueExtent = t.TrueExtent()
	entry.dense = int32(flag(t.dense()))
	entry.handle.Store(uint32(t.handle))
}

func (f *Facts) removeType(t *typeObject) { entryOf(f.types[:], t.handle).handle.Store(0) }
