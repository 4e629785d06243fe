package coll

// Attr is the collective attribute that every call carries: the error flag in
// bit 0, the subgroup in bits 8 to 15, and the variation from bit 16. The zero
// Attr is a healthy call on a whole communicator of processes.
type Attr uint32

const (
	failedBit  Attr = 1 << 0
	threadsBit Attr = 1 << 16

	groupShift      = 8
	groupBits  Attr = 0xff << groupShift
)

// Group returns the subgroup that the call runs on.
func (a Attr) Group() Group { return Group(a & groupBits >> groupShift) }

// WithGroup returns a, moved to the subgroup g.
func (a Attr) WithGroup(g Group) Attr { return a&^groupBits | Attr(g)<<groupShift }

// Failed reports that a step of this call has failed, here or upstream. It can
// differ between ranks, so it is never set in the Call that a module is asked about.
func (a Attr) Failed() bool { return a&failedBit != 0 }

// WithFailed returns a with the error flag set.
func (a Attr) WithFailed() Attr { return a | failedBit }

// Threads reports that the ranks are goroutines, so that a process may hold several.
func (a Attr) Threads() bool { return a&threadsBit != 0 }

// WithThreads returns a for a communicator of goroutines.
func (a Attr) WithThreads() Attr { return a | threadsBit }
