package ptl

import (
	"errors"
	"fmt"
)

// The return codes that a caller may act on.
var (
	ErrArgInvalid = errors.New("PTL_ARG_INVALID")
	ErrEQDropped  = errors.New("PTL_EQ_DROPPED")
	ErrEQEmpty    = errors.New("PTL_EQ_EMPTY")
	ErrFail       = errors.New("PTL_FAIL")
	ErrIgnored    = errors.New("PTL_IGNORED")
	ErrInUse      = errors.New("PTL_IN_USE")
	ErrListLong   = errors.New("PTL_LIST_TOO_LONG")
	ErrNoInit     = errors.New("PTL_NO_INIT")
	ErrNoSpace    = errors.New("PTL_NO_SPACE")
	ErrPTEQNeeded = errors.New("PTL_PT_EQ_NEEDED")
	ErrPTInUse    = errors.New("PTL_PT_IN_USE")
)

// Kind says what an Event is about.
type Kind uint8

// The kinds of Event. Operations are matched in the order of their issue, but may
// complete in any: even an AutoUnlink can precede the Put of an earlier message.
const (
	EventOther      Kind = iota
	EventSend            // the source of a put may be reused; says nothing of delivery
	EventAck             // the target is done with a put
	EventReply           // the data of a get, or the old value of an atomic, is in place
	EventPut             // at the target
	EventGet             // at the target
	EventAtomic          // at the target
	EventAutoUnlink      // follows the Put or Get that used the entry up
	EventPTDisabled      // flow control has set in
)

// Status is the outcome of an operation. Truncation counts as success.
type Status uint8

// The statuses.
const (
	OK            Status = iota
	Undeliverable        // the peer cannot be reached
	Dropped              // no entry matched
	PTDisabled           // discarded by flow control; resending is the initiator's job
	OpViolation          // the entry that matched does not allow the operation
	Failed               // any other failure
)

// String returns the status's name in C.
func (s Status) String() string {
	switch s {
	case OK:
		return "PTL_NI_OK"
	case Undeliverable:
		return "PTL_NI_UNDELIVERABLE"
	case Dropped:
		return "PTL_NI_DROPPED"
	case PTDisabled:
		return "PTL_NI_PT_DISABLED"
	case OpViolation:
		return "PTL_NI_OP_VIOLATION"
	default:
		return "an unexpected failure"
	}
}

// Event reports on an operation.
type Event struct {
	Kind   Kind
	Status Status
	Cause  error  // more than Status says, if the provider knows more
	Token  uint64 // the Operation's at the initiator, the Entry's at the target
	Moved  int

	// At the target only.
	Initiator  Process
	MatchBits  uint64
	HeaderData uint64
	Requested  int
	Offset     int // within the entry's memory
}

// Err returns why the operation failed, or nil.
func (e *Event) Err() error {
	switch {
	case e.Status == OK:
		return nil
	case e.Cause != nil:
		return fmt.Errorf("%v: %w", e.Status, e.Cause)
	default:
		return errors.New(e.Status.String())
	}
}
