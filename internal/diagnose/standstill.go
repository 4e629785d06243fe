package diagnose

import (
	"slices"

	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
	"github.com/ompi-go/ompi-go/internal/core/ranks"
)

// Standstill is the State of a rank whose waits only other ranks' calls can end. It travels as JSON.
type Standstill struct {
	State
	Needs []Need // the rank goes on if any one is met

	// Sends and Receives are all that are pending. Two that match are on their way, however slowly.
	Sends, Receives []Message

	// Unbuffered says that it waits for a send which only mpi_check_buffering may keep from completing.
	Unbuffered bool
}

// Need says when a wait cannot end: if all of All are stuck, and so is one of any other that is set.
type Need struct {
	All      []int
	Everyone bool // stands for the whole job in All

	One  []int
	Late *Turn // the ranks that have yet to call it
	Lock bool  // those that the rank is behind

	// Members, if not 0, is how many processes Late needs. All are in All, and one that has freed the communicator is late too.
	Members int

	// Else, if not nil, is another reason.
	Else *Need
}

// Message is the envelope of a send or a receive, and the process that it is for.
type Message struct {
	Proc              int
	Context           uint64
	Source, Dest, Tag int32
}

// maxMessages bounds those of a Standstill.
const maxMessages = 4096

// Wait is what one goroutine needs, with the way to fail its call. Fail is nil for Finalize.
type Wait struct {
	Need
	Fail       func(error)
	unbuffered bool
}

// Waits returns what the goroutines of the traces wait for, in a job of the given
// size. It returns false if anything but another rank's call might end one of the waits.
func (s *Snapshot) Waits(traces []progress.Trace, size int) (waits []Wait, known bool) {
	if s.Interruptible || len(s.FileCalls) > 0 || slices.ContainsFunc(s.Requests, func(r *Request) bool { return r.DoneAt != nil }) {
		return nil, false
	}
	for _, trace := range traces {
		more := s.waitsOf(trace, len(traces) == 1, size)
		if len(more) == 0 {
			return nil, false
		}
		waits = append(waits, more...)
	}
	return waits, len(waits) > 0
}

func (s *Snapshot) waitsOf(trace progress.Trace, alone bool, size int) (waits []Wait) {
	if trace.Event == nil {
		return nil
	}
	if wait, ok := trace.Condition.(*onesided.Wait); ok {
		return s.windowWaits(wait)
	}
	for _, r := range s.Requests {
		if trace.Event == r.Event || slices.Contains(r.Watchers, trace.Event) {
			wait, known := s.requestWait(r, size)
			if !known {
				return nil
			}
			waits = append(waits, wait)
		}
	}
	if waits != nil {
		return waits
	}
	if c := s.blockedAt(trace.Event); c != nil {
		if _, on := c.Collectives.Blocked(); on != nil || alone {
			return []Wait{c.collectiveWait(c.turn(), c.Collectives.Checking(nil), size)}
		}
	} else if !s.Open {
		return []Wait{{Need: Need{Late: &finalizeTurn}}}
	}
	return nil
}

func (s *Snapshot) requestWait(r *Request, size int) (_ Wait, known bool) {
	switch {
	case r.Fail != nil && r.Peer == pml.Any:
		return Wait{Need: needAll(size, r.Comm.Peers), Fail: r.Fail}, true
	case r.Fail != nil:
		return Wait{Need{All: []int{r.Peer}}, r.Fail, r.Unbuffered}, true
	}
	if c, turn := s.collectiveOf(r); c != nil {
		checking := c.Collectives.Checking(r.Owner)
		return c.collectiveWait(turn, checking, size), checking || turn.Count > 0
	}
	return Wait{}, false
}

// collectiveWait asks less of a call in its argument check: that needs every rank and does no
// work, so it is stuck if all members are, or if one that is late is.
func (c *Comm) collectiveWait(turn Turn, checking bool, size int) Wait {
	wait := Wait{Need: needAll(size, c.Members, c.Peers), Fail: c.Fail}
	switch {
	case !checking:
		if wait.Late, wait.Members = &turn, len(wait.All); wait.Everyone {
			wait.Members = size
		}
	case turn.Count > 0:
		wait.Else = &Need{Late: &turn}
	}
	return wait
}

func needAll(size int, groups ...ranks.List) (need Need) {
	for _, group := range groups {
		for rank := range group.Len() {
			need.All = append(need.All, group.Proc(rank))
		}
	}
	slices.Sort(need.All)
	if need.All = slices.Compact(need.All); len(need.All) == size && need.All[size-1] == size-1 {
		return Need{Everyone: true}
	}
	return need
}

func (s *Snapshot) windowWaits(wait *onesided.Wait) []Wait {
	for c := range s.windows {
		if c.Window != wait.Window {
			continue
		}
		var need Need
		silent, signs := wait.Silent()
		for _, rank := range silent {
			need.One = append(need.One, c.Members.Proc(rank))
		}
		if !signs && uint(wait.Target) < uint(c.Members.Len()) {
			need = Need{All: []int{c.Members.Proc(wait.Target)}, Lock: true}
		}
		if need.One != nil || need.Lock {
			return []Wait{{Need: need, Fail: c.Fail}}
		}
	}
	return nil
}

// Standstill adds the waits to the rank's State. It returns false if there is too much to tell.
func (s *Snapshot) Standstill(state State, waits []Wait) (still Standstill, ok bool) {
	still.State = state
	for _, wait := range waits {
		still.Needs, still.Unbuffered = append(still.Needs, wait.Need), still.Unbuffered || wait.unbuffered
	}
	for _, r := range s.Requests {
		switch m := (Message{r.Peer, r.Context, r.Source, r.Dest, r.Tag}); {
		case r.Fail == nil:
		case r.Sending:
			still.Sends = append(still.Sends, m)
		default:
			m.Proc = state.Rank
			still.Receives = append(still.Receives, m)
		}
	}
	for i, c := range s.Comms[:min(len(s.Comms), maxGroups)] {
		if c.Collectives != nil && c.Collectives.Err() != nil { // the rank will be late for all its calls
			still.Entered[1+i].Count -= 1 << 30
		}
	}
	return still, state.AllFlows && len(s.Comms) <= maxGroups && len(still.Sends)+len(still.Receives)+len(still.Needs) <= maxMessages
}
