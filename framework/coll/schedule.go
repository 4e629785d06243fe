package coll

import (
	"fmt"
	"strings"
)

// Space is one of the three runs of packed bytes that a schedule works on.
type Space uint8

// The spaces. [Op] tells what the first two hold.
const (
	SendSpace Space = iota // read only
	RecvSpace
	TempSpace // the schedule's own; it starts with no defined contents
)

// String returns the name of the space.
func (s Space) String() string {
	if s > TempSpace {
		return fmt.Sprintf("Space(%d)", uint8(s))
	}
	return [...]string{"Send", "Recv", "Temp"}[s]
}

// Range is some bytes of a space. The zero Range is empty.
type Range struct {
	_           struct{}
	Space       Space
	Offset, Len int
	Stride      int // how far it advances in each turn of a loop
}

// Slice returns the bytes of r from offset from up to offset to.
func (r Range) Slice(from, to int) Range {
	r.Offset, r.Len = r.Offset+from, to-from
	return r
}

// Block returns the i-th block of r, cut into blocks of the given size.
func (r Range) Block(i, size int) Range { return r.Slice(i*size, (i+1)*size) }

// Advancing returns r, to be moved by stride bytes in each turn of a loop.
func (r Range) Advancing(stride int) Range {
	r.Stride = stride
	return r
}

// At returns where r is in the given turn of a loop, counted from 0.
func (r Range) At(turn int) Range {
	return Range{Space: r.Space, Offset: r.Offset + turn*r.Stride, Len: r.Len}
}

// End returns the offset just past r.
func (r Range) End() int { return r.Offset + r.Len }

// String returns r in the form Recv[8:16].
func (r Range) String() string {
	s := fmt.Sprintf("%v[%d:%d]", r.Space, r.Offset, r.End())
	if r.Stride != 0 {
		s += fmt.Sprintf("%+d", r.Stride)
	}
	return s
}

// Kind is what a step does.
type Kind uint8

// The kinds of step. Steps are taken in order, and only StepWait and StepSub wait.
// Until then, the range of a send must not be written, nor that of a receive touched.
const (
	// StepSend starts to send Src to Peer. It may not end before Peer receives it.
	StepSend Kind = iota

	// StepRecv starts to receive Dst from Peer. The n-th receive from a peer gets
	// that peer's n-th send to this rank, which must have the same length.
	StepRecv

	// StepWait waits for all sends and receives. A schedule ends with an implied one.
	StepWait

	// StepCopy copies Src to Dst, which must not overlap it.
	StepCopy

	// StepReduce sets Dst to Src ∘ Right. Dst is exactly one of them, or overlaps neither.
	StepReduce

	// StepLoop takes the next Body steps Turns times. Those are no loops or sub-calls.
	StepLoop

	// StepSub waits as StepWait does, and then runs Sub to its end.
	StepSub
)

// Step is one step of a schedule. Its Kind tells which fields count.
type Step struct {
	_               struct{}
	Kind            Kind
	Peer            int
	Dst, Src, Right Range
	Turns, Body     int
	Sub             *SubCall
}

// String returns the step in words.
func (s *Step) String() string {
	switch {
	case s.Kind == StepSend:
		return fmt.Sprintf("send %v to %d", s.Src, s.Peer)
	case s.Kind == StepRecv:
		return fmt.Sprintf("receive %v from %d", s.Dst, s.Peer)
	case s.Kind == StepWait:
		return "wait"
	case s.Kind == StepCopy:
		return fmt.Sprintf("copy %v to %v", s.Src, s.Dst)
	case s.Kind == StepReduce:
		return fmt.Sprintf("reduce %v and %v to %v", s.Src, s.Right, s.Dst)
	case s.Kind == StepLoop:
		return fmt.Sprintf("take the next %d steps %d times", s.Body, s.Turns)
	case s.Kind == StepSub && s.Sub != nil:
		return fmt.Sprintf("%v on %v from %v to %v", s.Sub.Op, s.Sub.Group, s.Sub.Send, s.Sub.Recv)
	default:
		return fmt.Sprintf("a step of kind %d", s.Kind)
	}
}

// Schedule is one rank's steps. It is made by a [Builder] and not changed after.
type Schedule struct {
	_     struct{}
	Steps []Step
	Temp  int // the size of the Temp space
}

// String returns the steps, one on each line.
func (s *Schedule) String() string {
	var text strings.Builder
	for i := range s.Steps {
		fmt.Fprintf(&text, "%d: %v\n", i, &s.Steps[i])
	}
	return text.String()
}
