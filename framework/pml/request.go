package pml

import "github.com/ompi-go/ompi-go/datatype"

// Any stands for every source, tag or peer in a receive.
const Any = -1

// Envelope addresses a message. A receive matches it if all but Flags agree.
type Envelope struct {
	Context      uint64
	Source, Dest int32  // ranks in the communicator; one process may hold several
	Tag          int32  // not negative
	Flags        uint16 // the caller's own: a message's basic type, or a collective's failure
	_            struct{}
}

// Mode says what a request does.
type Mode uint8

// The modes of a request.
const (
	Standard     Mode = iota
	Synchronous       // a send that completes only once it is matched
	Probe             // completes with the status of a match, which stays where it is
	MatchedProbe      // takes the match out of the queue and sets Message
	Matched           // receives Message
)

// Request is one send or receive. Its caller sets the first group of fields and
// leaves it alone until Owner is called. After that it may be started again,
// and doing so is how a steady exchange allocates nothing.
type Request struct {
	Envelope
	Sending bool // true for Module.Send, and false for Module.Recv
	Mode    Mode
	Peer    int // the other process, or Any
	Data    datatype.Data
	Owner   Owner
	Message Message

	// Status and Err are the outcome; a send has no Status.
	Status Status
	Err    error

	// State is for the module that carries the messages, which may keep it
	// from one use of the request to the next.
	State any

	_ struct{}
}

// Owner hears of the end of its requests.
type Owner interface {
	// Complete is called once for each start of r. It must not call the module:
	// it fires an event, or defers a task.
	Complete(r *Request)
}

// Status describes a message.
type Status struct {
	Envelope
	Peer  int // the process that sent it
	Bytes int // packed; after a receive, no more than were stored
	_     struct{}
}

// Message is a module's handle on a message that a MatchedProbe has taken.
type Message interface {
	// Status describes the message.
	Status() Status
}
