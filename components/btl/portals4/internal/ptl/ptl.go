// Package ptl is the part of Portals 4 that the BTL needs, as a Go interface.
//
// Names follow the specification: an NI is a network interface, a PT an entry of
// its portal table, an ME a match entry (memory exposed at a target), an MD a
// memory descriptor (memory at an initiator) and an EQ an event queue. Every NI
// is a matching one, every ME goes on the priority list, and every put is
// acknowledged. Memory is given as slices, which the provider keeps in place.
package ptl

// Process names a peer: by node and process on a physical NI, and by [Rank] on a
// logical one.
type Process struct {
	NID, PID uint32
}

// Rank returns the name of a peer on a logical NI. As in C, it overlays the NID.
func Rank(rank int) Process { return Process{NID: uint32(rank)} }

// EQ is the handle of an event queue. Like the other handles, zero is none.
type EQ uint64

// MD is the handle of a memory descriptor.
type MD uint64

// ME is the handle of a match entry.
type ME uint64

// PT is an index into the portal table.
type PT uint8

// NI is an open network interface; a provider's NIInit makes one. Its methods
// must not be called concurrently, and none of them waits for a peer but Fini.
//
// On a logical NI, only Limits, GetPhysID, GetMap and Fini may precede SetMap.
type NI interface {
	Limits() Limits
	GetPhysID() (Process, error)

	// SetMap says that rank i is the process with the physical id ids[i].
	SetMap(ids []Process) error
	GetMap() ([]Process, error)

	EQAlloc(events int) (EQ, error)

	// EQGet takes the oldest event, or returns ErrEQEmpty. With ErrEQDropped the
	// event is valid, but older ones have been overwritten.
	EQGet(eq EQ, event *Event) error

	// Notify asks for one call of wake, on any goroutine, when an event comes.
	Notify(wake func())

	// PTAlloc takes exactly the given index. With flow control, the portal
	// disables itself when a message finds no entry or no room for its events.
	PTAlloc(pt PT, eq EQ, flowControl bool) error
	PTEnable(pt PT) error

	MDBind(memory []byte, eq EQ) (MD, error)
	MDRelease(md MD) error

	// MEAppend raises no LINK event.
	MEAppend(pt PT, entry Entry) (ME, error)

	// MEUnlink removes an entry. During a transfer it returns ErrInUse, and for
	// an entry that has unlinked itself ErrArgInvalid.
	MEUnlink(me ME) error

	// MEForget lets go of the memory of an entry that has unlinked itself and
	// whose transfers have all ended. C has no such call, as it has no collector.
	MEForget(me ME) error

	Put(op Operation) error
	Get(op Operation) error

	// FetchAtomic is PtlFetchAtomic or PtlSwap, on an unsigned integer of 4 or 8 bytes. The
	// operation's memory holds the operand, and at the Reply the old value is right behind it.
	// The entry must allow both puts and gets.
	FetchAtomic(op Operation, atomic AtomicOp, compare uint64) error

	// Fini frees the NI and all its objects, and touches their memory no more.
	Fini() error
}

// Connected is an NI that keeps connections, which hardware does not. So it can
// tell that a peer has gone without sending to it.
type Connected interface {
	// NextDeparture returns a peer that has gone, after all its events have been
	// queued. Notify takes a departure for an event.
	NextDeparture() (Departure, bool)

	// Disconnect fails every transfer to and from a peer, now and from now on.
	Disconnect(peer Process)

	// Abandon makes peers take the coming Fini for a failure.
	Abandon()
}

// Departure is the end of a peer.
type Departure struct {
	Physical Process
	Orderly  bool // it called Fini, and not Abandon
	Cause    error
}

// Limits are the most that an NI has of each thing.
type Limits struct {
	Entries     int // over all portals
	ListLength  int // entries on one portal
	MDs, EQs    int
	HighestPT   int
	MessageSize int
}

// Entry describes memory that peers may reach.
type Entry struct {
	Memory     []byte
	Options    Options
	Source     Process // the only initiator that matches, unless AnySource is set
	MatchBits  uint64
	IgnoreBits uint64
	MinFree    int    // with ManageLocal, the entry unlinks itself once less than this is left
	Token      uint64 // comes back in its events
}

// Options say how an Entry behaves.
type Options uint8

// The options of an Entry.
const (
	AllowPut     Options = 1 << iota // puts may write it
	AllowGet                         // gets may read it
	AnySource                        // it matches every initiator
	UseOnce                          // it unlinks itself after one message
	ManageLocal                      // messages are packed one after another, whatever offset they ask for
	NoTruncate                       // a message that does not fit does not match
	SilentUnlink                     // it raises no AutoUnlink event
)

// Operation is a put or a get.
type Operation struct {
	MD             MD
	Offset, Length int // within the MD
	Target         Process
	PT             PT
	MatchBits      uint64
	RemoteOffset   int
	HeaderData     uint64 // of a put
	Token          uint64 // comes back in its events
}

// AtomicOp is what FetchAtomic does.
type AtomicOp uint8

// The operations.
const (
	Sum AtomicOp = iota
	BitAnd
	BitOr
	BitXor
	Swap
	CompareSwap
)
