package btl

// Remote memory (RMA, RDMA) is the optional side of a BTL by which one process
// reads and writes another's memory, while that one does something else.
//
// The target registers memory with its component, a Registrar, and sends the
// region's key to the origin in a frame. The origin's endpoint, a Remote, then
// takes accesses as it takes loans: it refuses those for which it has no room,
// and later calls Host.Ready. It may return a loan at once. Accesses are ordered
// neither among themselves nor with frames.

// Registrar is a Component that can open memory to its peers.
type Registrar interface {
	// Register opens memory, which is not empty, and may overlap other regions. It
	// may lie in Go's heap, so the region must keep the slice. After an error the
	// caller uses frames instead.
	Register(memory []byte) (Region, error)
}

// Offerer is a Registrar with a cheaper kind of region, for the data of one message.
// A NIC breaks the connection over an access that comes too late. So where any peer may
// have the key, Deregister must first ask those that have used it; here it need not.
type Offerer interface {
	// Offer opens memory, which may be read-only, to the Gets of one peer. The caller deregisters
	// it only when that peer has said that it is done, or is lost, or was never sent the key.
	Offer(memory []byte) (Region, error)
}

// Region is registered memory. It is deregistered once, before the BTL is closed.
type Region interface {
	// Key returns at most MaxKey bytes, which hold all that a peer's endpoint needs
	// to find the region: a provider's key, match bits, a virtual address.
	Key() []byte

	// Deregister closes the region. By its return no access touches the memory, and
	// those that come later fail, also when other memory has been registered since.
	Deregister()
}

// MaxKey is the length of the longest key. It fits a frame of any endpoint.
const MaxKey = 128

// Address is a place in a peer's region. The BTL does not keep the key.
type Address struct {
	Key    []byte
	Offset int // from the region's first byte
	_      struct{}
}

// Remote is an Endpoint that can access the regions of its peer. The local side
// of an access is any memory; a BTL that needs it registered sees to that itself.
//
// An access that the peer has no region for, wholly or in part, changes nothing
// outside the region. Its loan has the error, or for a Put that of the next Flush.
type Remote interface {
	// RemoteLimits returns the limits, or why this peer's memory cannot be
	// reached. It is asked once, when the peer's BTL has started.
	RemoteLimits() (RemoteLimits, error)

	// Put starts to write data, and returns the loan when data may be changed.
	Put(data []byte, to Address, loan Loan) bool

	// Get starts to read into data, and returns the loan when it is all there.
	Get(data []byte, from Address, loan Loan) bool

	// Flush returns the loan when all earlier Puts are in the peer's memory.
	Flush(loan Loan) bool
}

// Atomics is a Remote that can change one integer of a region indivisibly.
type Atomics interface {
	// Atomic starts an operation that the limits list. The integer is as wide as
	// before, and aligned to that. The loan is returned when the operation has
	// taken effect and before holds the old value, in the machine's byte order.
	Atomic(a Atomic, before []byte, at Address, loan Loan) bool
}

// Atomic is an operation on an unsigned integer of 4 or 8 bytes.
type Atomic struct {
	Op      AtomicOp
	Operand uint64
	Compare uint64 // of AtomicCompareSwap
	_       struct{}
}

// AtomicOp is an operation, or several joined with |.
type AtomicOp uint32

// The operations.
const (
	AtomicAdd AtomicOp = 1 << iota
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicSwap
	AtomicCompareSwap
)

// RemoteLimits say what a Remote can do.
type RemoteLimits struct {
	Size  int // the most that one Put or Get takes; at least MinFrame
	Short int // accesses of fewer bytes are cheaper as frames, if many follow one another

	// Offloaded says that an access only starts a transfer, and that a device or a
	// network sets its pace. Then a long message is quickest by one Get.
	Offloaded bool

	// Lead is how many bytes a frame can carry while a Get's request is on its way. A long message
	// then sends up to that many ahead. It must be the same at both ends, and is cut to the limit of a frame.
	Lead int

	// Atomic32 and Atomic64 are the operations of Atomics at each width. They are
	// atomic against each other from any peer, and if Coherent is set, against the
	// atomics of the target's processors too.
	Atomic32, Atomic64 AtomicOp
	Coherent           bool

	_ struct{}
}
