package osc

// Sharer is a Component that can put windows in shared memory. The best one
// that has hooks serves every window, whichever component makes its module.
type Sharer interface {
	// Hooks returns nil if this node shares no memory.
	Hooks() Hooks
}

// Hooks start the shared state of windows.
type Hooks interface {
	// Init is called by all of w.Local(), if they are more than one.
	Init(w Window) (Node, error)
}

// Node is what the ranks of one window share on one node. They call Gather, and
// then Allocate, Detect or neither, all together and with the same parts: one
// for each rank of the window. A barrier follows.
type Node interface {
	// Gather returns the node's one copy of parts, to be read after the barrier,
	// and as many zeroed, shared bytes as asked for, aligned to a cache line.
	Gather(parts []Part, scratch int) ([]Part, []byte, error)

	// Allocate makes the node's parts in one segment, in rank order, each
	// starting at a multiple of align.
	Allocate(parts []Part, align int) error

	// Detect reports whether the memory that each rank has brought lies in
	// segments that all of them map. All get the same answer.
	Detect(parts []Part, own []byte) (bool, error)

	// Query returns the part of the i'th of w.Local() in this process's address
	// space, once it has been allocated or detected. It lies in a shared mapping.
	Query(i int) []byte

	// Free releases this rank's hold, and waits for nobody. If the window is
	// InTransit, touching what Query gave must stay harmless. Otherwise it can be
	// unmapped: the host gives Go programs the same pages at addresses of their own.
	Free()
}

// Screener is a Node that can tell by itself that there will be nothing to share.
// For such a window the host calls only Free, unless its table of parts is large.
type Screener interface {
	// Detectable returns false if Detect would, whatever the other ranks bring.
	Detectable(own []byte) bool
}
