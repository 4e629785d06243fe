package ft

import (
	"cmp"
	"errors"
	"slices"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/internal/core/ranks"
)

// An agreement sends values up a tree, and the root's decision down. A member's
// parent is its nearest living ancestor, or else the lowest living member, who
// is the root. When its parent dies it proposes to the next.
//
// Survivors cannot decide differently. A decision reaches a member only through
// its parent, and the dead are not listened to. A new root hears from every
// subtree before it decides, and one that has the old decision answers with
// that; so a member keeps its last decision after it has returned, until Forget.
const fanOut = 4

// Group is the members of a series of agreements.
type Group struct {
	Context uint64
	Rank    int
	Members ranks.List
	Err     func() error // a reason to stop waiting, which all members will have
}

type seriesKey struct {
	context uint64
	rank    int
}

// series is one member's side of the agreements of a Group.
type series struct {
	seriesKey
	decided  uint32 // how many
	decision *Value // the last of them
	open     *agreement

	group          ranks.List // its members, once this one has joined
	calls          []*call    // this member's that have not ended
	awaited, freed bool       // this member is in Agree; and has called Forget before its calls ended
}

// agreement is the next of a series. Others may begin it before this member does.
type agreement struct {
	*series
	watcher *Watcher
	members ranks.List // empty until this member joins
	value   *Value     // nil until somebody has brought one

	heard, asked map[int]bool
	listeners    map[int]int // the process of each member that waits for the decision
	parent       int         // whom the value was last proposed to, or nobody
	early        []early
	outcome      *Value
	messages     []*message // those that carry the outcome
}

const nobody = -1

// Agree returns the same Value to all members of g that survive, made of their
// own and perhaps those of some that died. Any member that has no part in it is
// among the Failed, and the router has lost all of those by the time it returns.
// It takes over the slices of own, and gives up the lock while it waits.
func (w *Watcher) Agree(g Group, own Value) (agreed *Value, err error) {
	s := w.seriesOf(seriesKey{g.Context, g.Rank})
	if s.awaited && g.Members.Len() > 1 && g.Err() == nil {
		w.FailOverlap(g.Context)
	}
	ended := false
	s.awaited = true
	w.StartAgree(g, own, func(v *Value, failure error) { agreed, err, ended, s.awaited = v, failure, true, false })
	w.Engine.WaitUntil(condition(func() bool { return ended }))
	return agreed, err
}

// call is this member's part in an agreement. Those of a series take their turns in the order of their start.
type call struct {
	Group
	own       Value
	done      func(*Value, error)
	agreement *agreement // nil until its turn
}

// StartAgree starts an Agree, whose result goes to done. That may be called at once.
func (w *Watcher) StartAgree(g Group, own Value, done func(*Value, error)) {
	s := w.seriesOf(seriesKey{g.Context, g.Rank})
	s.group, s.calls = g.Members, append(s.calls, &call{Group: g, own: own, done: done})
	if len(s.calls) == 1 {
		w.calling = append(w.calling, s)
	}
	w.serveCalls()
}

// Review has the agreements that are under way look again at their Err.
func (w *Watcher) Review() {
	if len(w.calling) > 0 {
		w.Engine.Defer((*reviewer)(w))
	}
}

type reviewer Watcher

func (r *reviewer) Run() { (*Watcher)(r).serveCalls() }

func (w *Watcher) serveCalls() {
	for _, s := range slices.Clone(w.calling) {
		for len(s.calls) > 0 {
			c := s.calls[0]
			agreed, err := w.outcomeOf(s, c)
			if agreed == nil && err == nil {
				break
			}
			if s.calls = slices.Delete(s.calls, 0, 1); len(s.calls) == 0 {
				if w.calling = slices.DeleteFunc(w.calling, func(other *series) bool { return other == s }); s.freed {
					w.Forget(s.context, s.rank)
				}
			}
			c.done(agreed, err)
			w.Engine.Nudge()
		}
	}
}

// outcomeOf takes the first call of a series as far as it can go. Both results are nil if that is not the end.
func (w *Watcher) outcomeOf(s *series, c *call) (*Value, error) {
	if c.agreement == nil && w.err == nil && c.Err() == nil {
		c.agreement = s.next(w)
		c.agreement.join(c.Members, &c.own)
	}
	if w.err != nil || c.agreement == nil || c.agreement.outcome == nil {
		return nil, cmp.Or(w.err, c.Err())
	}
	agreed := c.agreement.outcome
	for _, proc := range agreed.Failed {
		if w.Router.Lost(proc) == nil {
			w.learn(&death{rank: proc, reporter: noReporter, cause: errAgreedDead})
		}
	}
	if w.err != nil || slices.ContainsFunc(agreed.Failed, func(proc int) bool { return w.Router.Lost(proc) == nil }) {
		return nil, w.err
	}
	return agreed, nil
}

var errAgreedDead = errors.New("other ranks have found it dead")

func (w *Watcher) await(done func() bool) error {
	w.Engine.WaitUntil(condition(func() bool { return w.err != nil || done() }))
	return w.err
}

type condition func() bool

func (c condition) Holds() bool { return c() }

func (w *Watcher) seriesOf(key seriesKey) *series {
	if w.series[key] == nil {
		w.series[key] = &series{seriesKey: key}
	}
	return w.series[key]
}

func (s *series) next(w *Watcher) *agreement {
	if s.open == nil {
		s.open = &agreement{
			series: s, watcher: w, parent: nobody,
			heard: map[int]bool{}, asked: map[int]bool{}, listeners: map[int]int{},
		}
	}
	return s.open
}

func (k seriesKey) header(op uint8, number uint32, member int) btl.Header {
	return btl.Header{Op: op, Context: k.context, ID: number, Source: int32(k.rank), Dest: int32(member)}
}

func (w *Watcher) handleAgreement(peer int, h *btl.Header, payload []byte) (err error) {
	if w.Router.Lost(peer) != nil && h.Context != leaveContext || w.answerForgotten(peer, h) {
		return nil
	}
	var value *Value
	if h.Op != opAsk {
		if value, err = decodeValue(payload, w.Procs); err != nil {
			return err
		}
	}
	s, member := w.seriesOf(seriesKey{h.Context, int(h.Dest)}), int(h.Source)
	switch {
	case h.ID+1 == s.decided && s.decision != nil && h.Op != opDecide:
		w.send(peer, s.header(opDecide, h.ID, member), s.decision.encode(w.Procs))
	case h.ID == s.decided+1 && s.open != nil && h.Op != opDecide:
		s.open.early = append(s.open.early, early{peer, *h, payload})
	case h.ID != s.decided:
	case h.Op == opDecide:
		if s.open != nil && s.open.joined() {
			s.open.decide(value)
		}
	default:
		a := s.next(w)
		if a.listeners[member] = peer; h.Op == opPropose {
			a.heard[member] = true
			a.add(value)
			a.advance()
		}
	}
	return nil
}

// early is a frame of the following agreement. After a death, a member may have
// the decision before its new parent does.
type early struct {
	peer    int
	header  btl.Header
	payload []byte
}

func (a *agreement) joined() bool { return a.members.Len() > 0 }

func (a *agreement) join(members ranks.List, own *Value) {
	a.members = members
	a.add(own)
	a.advance()
}

func (a *agreement) add(v *Value) {
	if a.value == nil {
		a.value = v
	} else {
		a.value.merge(v)
	}
}

func (a *agreement) dead(member int) bool {
	return a.watcher.Router.Lost(a.members.Proc(member)) != nil
}

// findParent returns nobody to the root.
func (a *agreement) findParent() int {
	for member := a.rank; member > 0; {
		if member = (member - 1) / fanOut; !a.dead(member) {
			return member
		}
	}
	for member := range a.rank {
		if !a.dead(member) {
			return member
		}
	}
	return nobody
}

// missing returns the children that have not proposed yet.
func (a *agreement) missing() (children []int) {
	var visit func(member int)
	visit = func(member int) {
		if member != a.rank && !a.dead(member) {
			if !a.heard[member] {
				children = append(children, member)
			}
			return
		}
		for child := fanOut*member + 1; child < min(fanOut*(member+1)+1, a.members.Len()); child++ {
			visit(child)
		}
	}
	if a.findParent() == nobody {
		visit(0)
	} else {
		visit(a.rank)
	}
	return children
}

// advance does what a new value or a death calls for.
func (a *agreement) advance() {
	w := a.watcher
	if !a.joined() || w.err != nil || a.closing() && w.last != nil {
		return
	}
	missing := a.missing()
	for _, child := range missing {
		a.reach(child)
		if adopted := (child-1)/fanOut != a.rank; adopted && !a.asked[child] {
			a.asked[child] = true
			w.send(a.members.Proc(child), a.header(opAsk, a.decided, child), nil)
		}
	}
	if len(missing) > 0 {
		return
	}
	for proc := range w.deaths {
		if w.Router.Lost(proc) != nil && a.members.Rank(proc) >= 0 {
			a.value.addFailed(proc)
		}
	}
	switch parent := a.findParent(); parent {
	case nobody:
		a.decide(a.value)
	case a.parent:
	default:
		a.parent = parent
		a.reach(parent)
		w.send(a.members.Proc(parent), a.header(opPropose, a.decided, parent), a.value.encode(w.Procs))
	}
}

// reach gives up a member that no BTL leads to.
func (a *agreement) reach(member int) {
	router, proc := a.watcher.Router, a.members.Proc(member)
	if err := router.Link(proc).Err(); err != nil {
		router.Lose(proc, err)
	}
}

func (a *agreement) decide(v *Value) {
	w := a.watcher
	number, payload := a.decided, v.encode(w.Procs)
	a.outcome, a.decision, a.open = v, v, nil
	if a.decided++; a.closing() {
		delete(w.series, a.seriesKey)
		delete(w.series, a.closed())
	}
	for member, proc := range a.listeners {
		a.messages = append(a.messages, w.send(proc, a.header(opDecide, number, member), payload))
	}
	w.Review()
	for _, e := range a.early {
		_ = w.handleAgreement(e.peer, &e.header, e.payload) // it has been decoded before
	}
}
