package osc

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/base/sealed"
)

// Flavor says where a window's memory comes from.
type Flavor int

// The flavors of window.
const (
	FlavorCreate   Flavor = iota + 1 // from the application
	FlavorAllocate                   // from the library
	FlavorDynamic                    // from the application, piece by piece
	FlavorShared                     // from the library, for all ranks to load and store
)

// Part describes one rank's part of a window.
type Part struct {
	_    struct{}
	Size int // in bytes
	Unit int // the bytes that a displacement of 1 stands for
}

// Window is what a component sees of a window. The host implements it, and may
// add methods. They all need the instance's lock.
type Window interface {
	// Rank and Size are within the window. Each of its ranks is another process.
	Rank() int
	Size() int

	// Process returns the index in the process table of the process that holds rank.
	Process(rank int) int

	// Context is equal on all members, and differs from that of any other
	// window or communicator that one of them belongs to.
	Context() uint64

	// Barrier and Allgather give up the instance's lock while they wait.
	Barrier() error
	Allgather(mine, all []byte) error

	Flavor() Flavor

	// Info returns a hint that the window was made with.
	Info(key string) (value string, ok bool)

	// Part describes a rank's part. In a dynamic window its size is 0 and its unit 1.
	Part(rank int) Part

	// Local returns the window's ranks on this node, in ascending order. The
	// caller must not change the slice.
	Local() []int

	// Register tells the host of a module that is being made for this window. It
	// then stays the window's btl.Handler, [Mourner] and [Arbiter], as far as it
	// is one, inside a wrapper that embeds it as a mere [Module]. Of several, the
	// last to register comes first, and the one that is returned before them all.
	// Nothing stays of a component that declines.
	Register(m Module)

	// Maps reports whether this process can reach a rank's memory, as it can its own.
	Maps(rank int) bool

	// Memory returns a rank's part, or nil if it is empty or not mapped here.
	Memory(rank int) []byte

	// Put, Get and Accumulate are those of a [Module], for a rank that is mapped here.
	Put(origin datatype.Data, at Target, done Completion) error
	Get(result datatype.Data, at Target, done Completion) error
	Accumulate(u Update, at Target, done Completion) error

	// Locate returns the memory of a target whose rank is mapped here. It checks
	// every byte, so the offset, count and type may come from a peer.
	Locate(at Target) (datatype.Data, error)

	// TryApply accumulates u into as many bytes, at most [MaxPiece], of what Locate
	// gave for a target of the given rank and type. It is atomic for each element
	// against all other accumulations of the window, whichever process makes them.
	//
	// It never waits for long, so it may be called while a frame is being delivered.
	// If another process is in the way it does nothing, and returns false.
	TryApply(rank int, target datatype.Data, t *datatype.Type, u Update) (bool, error)

	// Await makes progress until ready reports true or an error, or the window has
	// an Err. Then the module may be closed, and must not touch its memory again.
	// The report of a hang names target as the rank that the wait is about.
	//
	// If ready looks at shared memory, whoever changes that must ring this process
	// (see node.Memory). Await must not be called while a frame is being delivered.
	Await(target int, ready func() (bool, error)) error

	// Err returns why the window cannot be used any more, or nil. The death of
	// some of its ranks is no such reason.
	Err() error

	// Hopeless returns Err, or else the death of any rank. After either, some ranks
	// may have given up making the window, so nobody may wait for them to.
	Hopeless() error

	// InTransit reports whether a transport may still read or write this rank's
	// part at the address that the hooks gave, as after a Free that was cut short.
	InTransit() bool

	// Foreign reports whether this rank's application is not in Go, and so may not
	// touch the window's memory after Free.
	Foreign() bool

	// Failed returns an error if the rank is known to be dead.
	Failed(rank int) error

	// Watch is Failed for a rank that is being waited for: it sees to it that its
	// death is noticed.
	Watch(rank int) error

	sealed.Interface
}
