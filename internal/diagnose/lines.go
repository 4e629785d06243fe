package diagnose

import (
	"fmt"

	"github.com/ompi-go/ompi-go/framework/pml"
)

// How a report words a request, a collective and a communicator.

func (s *Snapshot) requestLine(r *Request) Line {
	switch c := r.Comm; {
	case c != nil && r.Sending:
		return s.peerLine(c, fmt.Sprintf("%s of %d bytes to ", r.Call, r.Data.Len()), r.Dest, r.Tag)
	case c != nil:
		return s.receiveLine(c, r.Call, r.Envelope)
	}
	if c, turn := s.collectiveOf(r); c != nil {
		return s.collectiveLine(c, r.Call, turn)
	}
	return s.accessLine(r)
}

// collectiveOf returns a nil Comm unless r is a collective that is under way.
func (s *Snapshot) collectiveOf(r *Request) (*Comm, Turn) {
	for _, c := range s.Comms {
		if c.Collectives == nil {
			continue
		}
		if count, running := c.Collectives.Running(r.Owner); running {
			return c, Turn{Group: c.turn().Group, Count: count}
		}
	}
	return nil, Turn{}
}

func (s *Snapshot) receiveLine(c *Comm, call string, e pml.Envelope) Line {
	if e.Source == pml.Any {
		return Text(call + " from any rank" + envelopeText(e.Tag, s.label(c), pml.Any, pml.Any))
	}
	return s.peerLine(c, call+" from ", e.Source, e.Tag)
}

func (s *Snapshot) peerLine(c *Comm, before string, peer, tag int32) Line {
	proc := c.Peers.Proc(int(peer))
	return Line{Before: before, Peer: proc, After: envelopeText(tag, s.label(c), peer, proc)}
}

// envelopeText follows the name of a process, which has the given rank in the communicator.
func envelopeText(tag int32, comm string, rank int32, proc int) string {
	text := fmt.Sprintf(", tag %d, on %s", tag, comm)
	if tag == pml.Any {
		text = ", any tag, on " + comm
	}
	if int(rank) != proc {
		text += fmt.Sprintf(" (where that is rank %d)", rank)
	}
	return text
}

func (s *Snapshot) collectiveLine(c *Comm, call string, turn Turn) Line {
	line := Text(call + " on " + s.label(c))
	if turn.Count > 0 { // the start of a persistent one has no place in the order
		line.Turn = &turn
	}
	return line
}

// turn returns the last collective that this rank has entered on c.
func (c *Comm) turn() Turn {
	turn := Turn{Group: Group{Context: c.Context, First: c.First}}
	if c.Collectives != nil {
		turn.Count = c.Collectives.Entered()
	}
	return turn
}

func (s *Snapshot) label(c *Comm) string {
	switch {
	case c.File != "":
		return fmt.Sprintf("file %.200q", c.File)
	case c.OfWindow && c.Name != "":
		return fmt.Sprintf("window %.64q", c.Name)
	case c.OfWindow:
		return fmt.Sprintf("window %d", s.Number(c.Context))
	case c.Name == "":
		return fmt.Sprintf("communicator %d", s.Number(c.Context))
	case c.Predefined:
		return fmt.Sprintf("%.64s", c.Name)
	}
	return fmt.Sprintf("%.64q", c.Name)
}
