package profile

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// Only all its ranks together can tell who came last to a collective. So each keeps its times
// for some collectives, and rank 0 compares them. The choice is a priority sample: the chance
// grows with the time since the communicator's last collective, and the random number is a hash of
// the turn. So ranks keep the same ones without a message, and none misses one that took long.

// Turn is the Count-th collective of a communicator.
type Turn struct {
	Context uint64
	First   int // its first process, since the parts of a Split may share a context
	Count   uint32
}

// Collective is one rank's part in a collective.
type Collective struct {
	Turn          Turn
	Entered, Left instant
	Weight        time.Duration // since it left the one before

	// The Recorder's mu guards these.
	Site   int
	Waited time.Duration

	priority float64
	history  *History // nil once it has ended
}

// collectives is a rank's sample. The instance's lock guards it, and all that this file has of a History.
type collectives struct {
	inCall      *History // of the blocking call that was entered last, until that ends
	lastEntered instant
	threshold   float64 // which the priorities of those that are kept exceed; it doubles when there is no room
	kept        []*Collective
	room        int
}

func newCollectives(ranks int) collectives {
	const inJob, least, most = 1 << 19, 128, 1024
	return collectives{room: min(max(inJob/ranks, least), most)}
}

// History is what a communicator keeps of its collectives.
type History struct {
	recorder *Recorder
	lastLeft instant

	// Of its blocking call. Most are short and never sampled, so a Collective is made only on demand.
	turn    Turn
	entered instant
	made    *Collective
}

// NewHistory returns one for the communicator with that context and first process.
func (r *Recorder) NewHistory(context uint64, first int) *History {
	return &History{recorder: r, turn: Turn{Context: context, First: first}}
}

// Moves notes the bytes of the collective that is about to be entered, for a call that gave OfCollective.
func (h *History) Moves(bytes int) { h.recorder.moved.Store(int64(bytes)) }

// Start notes that this rank enters the count-th collective, which does not block.
func (h *History) Start(count uint32) *Collective {
	c := &Collective{Turn: h.turn, Entered: h.recorder.now(), history: h}
	c.Turn.Count, h.recorder.collectives.lastEntered = count, c.Entered
	return c
}

// End follows Start.
func (c *Collective) End() {
	r := c.history.recorder
	r.cause = cause{peer: nobody, collective: c, idle: r.host.Waits.Waited()}
	c.leave(r.now())
}

// Enter is Start for a collective that blocks. A communicator has one at a time.
func (h *History) Enter(count uint32) {
	all := &h.recorder.collectives
	h.turn.Count, h.entered = count, h.recorder.now()
	all.inCall, all.lastEntered = h, h.entered
}

// Leave follows Enter.
func (h *History) Leave() {
	r := h.recorder
	if r.collectives.inCall != h { // another goroutine's has been entered since, and was taken for the cause of all waits
		h.blocking().End()
		h.made = nil
		return
	}
	switch r.collectives.inCall = nil; {
	case h.made != nil:
		h.made.leave(r.now())
	case float64(h.weight(h.entered)) > r.collectives.threshold*h.turn.uniform():
		h.blocking().leave(h.entered) // one with no wait is not worth a reading of the clock
	default:
		h.lastLeft = h.entered
		return
	}
	h.made = nil
}

// blocking returns the blocking collective that is under way, or nil for a nil h.
func (h *History) blocking() *Collective {
	if h == nil {
		return nil
	}
	if h.made == nil {
		h.made = &Collective{Turn: h.turn, Entered: h.entered, history: h}
	}
	return h.made
}

func (h *History) weight(left instant) time.Duration {
	return max(left-max(h.lastLeft, h.recorder.began), 1)
}

// leave ends c, and offers it to the sample.
func (c *Collective) leave(at instant) {
	h, all := c.history, &c.history.recorder.collectives
	c.Left, c.Weight, c.history = at, h.weight(at), nil
	h.lastLeft = at
	if c.priority = float64(c.Weight) / c.Turn.uniform(); !all.drops(c) {
		for all.kept = append(all.kept, c); len(all.kept) > all.room; {
			all.threshold = max(2*all.threshold, 1)
			all.kept = slices.DeleteFunc(all.kept, all.drops)
		}
	}
}

func (all *collectives) drops(c *Collective) bool { return c.priority <= all.threshold }

// uniform returns a hash above 0 and up to 1 that is the same on all ranks.
func (t Turn) uniform() float64 {
	const odd = 0x9e3779b97f4a7c15
	h := t.Context*odd + uint64(t.First)<<32 + uint64(t.Count)
	for range 2 {
		h = (h ^ h>>31) * odd
	}
	return (float64(h) + 1) / math.MaxUint64
}

// participation is a Collective as rank 0 has it.
type participation struct {
	rank          int
	entered, left instant
	waited        time.Duration
	represents    float64 // how many collectives this sample stands for
	row           *row    // of the call that waited, or nil
}

// blame gives the rows their evidence from one collective. A rank has waited for the last to
// enter before it left, and for no longer than that one came after it; the rest is the collective's own work.
func blame(all []participation) {
	if len(all) < 2 {
		return
	}
	slices.SortFunc(all, func(a, b participation) int { return cmp.Compare(a.entered, b.entered) })
	for _, a := range all {
		if a.row == nil {
			continue
		}
		a.row.sampled += a.represents * float64(a.waited)
		before, _ := slices.BinarySearchFunc(all, a.left+1, func(b participation, t instant) int { return cmp.Compare(b.entered, t) })
		if last := all[max(before-1, 0)]; last.entered > a.entered {
			a.row.evidence[last.rank] += a.represents * float64(min(a.waited, last.entered-a.entered))
		}
	}
}
