package soft

import (
	"slices"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
)

// eventsPerMessage is the most that a message raises at its target.
const eventsPerMessage = 2

// portal is a PT.
type portal struct {
	queue       *queue
	list        []*entry
	flowControl bool
	disabled    bool
}

// entry is an ME.
type entry struct {
	ptl.Entry
	portal    *portal // nil once it is unlinked
	used      int     // with ManageLocal
	transfers int
}

// access is a message that has matched an entry, until its data has moved.
type access struct {
	entry   *entry
	queue   *queue
	event   ptl.Event
	unlinks bool
}

// PTAlloc implements ptl.NI.
func (ni *NI) PTAlloc(pt ptl.PT, eq ptl.EQ, flowControl bool) error {
	ni.mu.Lock()
	defer ni.mu.Unlock()
	q, err := ni.queue(eq)
	switch {
	case err != nil:
		return err
	case int(pt) > ni.config.Limits.HighestPT:
		return ptl.ErrArgInvalid
	case ni.portals[pt] != nil:
		return ptl.ErrPTInUse
	case flowControl && q == nil:
		return ptl.ErrPTEQNeeded
	}
	ni.portals[pt] = &portal{queue: q, flowControl: flowControl}
	return nil
}

func (ni *NI) portal(pt ptl.PT) (*portal, error) {
	if err := ni.usable(); err != nil {
		return nil, err
	}
	if ni.portals[pt] == nil {
		return nil, ptl.ErrArgInvalid
	}
	return ni.portals[pt], nil
}

// PTEnable implements ptl.NI.
func (ni *NI) PTEnable(pt ptl.PT) error {
	ni.mu.Lock()
	defer ni.mu.Unlock()
	p, err := ni.portal(pt)
	if err == nil {
		p.disabled = false
	}
	return err
}

// MEAppend implements ptl.NI.
func (ni *NI) MEAppend(pt ptl.PT, described ptl.Entry) (ptl.ME, error) {
	ni.mu.Lock()
	defer ni.mu.Unlock()
	p, err := ni.portal(pt)
	switch {
	case err != nil:
		return 0, err
	case ni.linked >= ni.config.Limits.Entries:
		return 0, ptl.ErrNoSpace
	case len(p.list) >= ni.config.Limits.ListLength:
		return 0, ptl.ErrListLong
	}
	me, e := ptl.ME(ni.newHandle()), &entry{Entry: described, portal: p}
	ni.entries[me], p.list = e, append(p.list, e)
	ni.linked++
	return me, nil
}

// MEUnlink implements ptl.NI.
func (ni *NI) MEUnlink(me ptl.ME) error { return ni.dropEntry(me, true) }

// MEForget implements ptl.NI.
func (ni *NI) MEForget(me ptl.ME) error { return ni.dropEntry(me, false) }

func (ni *NI) dropEntry(me ptl.ME, linked bool) error {
	ni.mu.Lock()
	defer ni.mu.Unlock()
	e := ni.entries[me]
	switch err := ni.usable(); {
	case err != nil:
		return err
	case e == nil || linked != (e.portal != nil):
		return ptl.ErrArgInvalid
	case e.transfers > 0:
		return ptl.ErrInUse
	case linked:
		ni.unlink(e)
	}
	delete(ni.entries, me)
	return nil
}

func (ni *NI) unlink(e *entry) {
	i := slices.Index(e.portal.list, e)
	e.portal.list = slices.Delete(e.portal.list, i, i+1)
	e.portal = nil
	ni.linked--
}

// match finds the memory for a request, or says why the request is discarded.
func (ni *NI) match(from ptl.Process, r *record) (*access, ptl.Status) {
	initiator, known := ni.name(from)
	p := ni.portals[r.pt]
	switch {
	case !known || p == nil:
		return nil, ptl.Dropped
	case p.disabled:
		return nil, ptl.PTDisabled
	}
	i := slices.IndexFunc(p.list, func(e *entry) bool { return e.matches(initiator, r) })
	switch {
	case p.flowControl && (i < 0 || p.queue.room() <= eventsPerMessage): // one is kept for this event
		p.disabled = true
		ni.post(p.queue, ptl.Event{Kind: ptl.EventPTDisabled})
		return nil, ptl.PTDisabled
	case i < 0:
		return nil, ptl.Dropped
	}

	e, kind, needs := p.list[i], ptl.EventPut, ptl.AllowPut
	switch r.kind {
	case getRecord:
		kind, needs = ptl.EventGet, ptl.AllowGet
	case atomicRecord:
		kind, needs = ptl.EventAtomic, ptl.AllowPut|ptl.AllowGet
	default:
	}
	if !e.has(needs) {
		return nil, ptl.OpViolation
	}
	offset := e.offset(r)
	a := &access{entry: e, queue: p.queue, event: ptl.Event{
		Kind: kind, Token: e.Token, Initiator: initiator, MatchBits: r.matchBits, HeaderData: r.headerData,
		Requested: r.length, Offset: offset, Moved: min(r.length, len(e.Memory)-offset),
	}}
	e.transfers++
	if e.has(ptl.ManageLocal) {
		e.used += a.event.Moved
	}
	if e.has(ptl.UseOnce) || e.has(ptl.ManageLocal) && len(e.Memory)-e.used < e.MinFree {
		a.unlinks = true
		ni.unlink(e)
	}
	if a.queue != nil {
		a.queue.promised += eventsPerMessage
	}
	return a, ptl.OK
}

func (e *entry) has(option ptl.Options) bool { return e.Options&option == option }

func (e *entry) offset(r *record) int {
	if e.has(ptl.ManageLocal) {
		return e.used
	}
	return min(r.offset, len(e.Memory))
}

func (e *entry) matches(initiator ptl.Process, r *record) bool {
	return (e.has(ptl.AnySource) || e.Source == initiator) &&
		(e.MatchBits^r.matchBits)&^e.IgnoreBits == 0 &&
		(!e.has(ptl.NoTruncate) || r.length <= len(e.Memory)-e.offset(r))
}

// memory returns the bytes that the message reaches.
func (a *access) memory() []byte {
	if a == nil {
		return nil
	}
	return a.entry.Memory[a.event.Offset:][:a.event.Moved]
}

// complete ends an access, which has failed if there is a cause. It takes nil
// for a request that was discarded.
func (ni *NI) complete(a *access, cause error) {
	if a == nil {
		return
	}
	a.entry.transfers--
	if a.queue != nil {
		a.queue.promised -= eventsPerMessage
	}
	if cause != nil {
		a.event.Status, a.event.Cause = ptl.Undeliverable, cause
	}
	ni.post(a.queue, a.event)
	if a.unlinks && !a.entry.has(ptl.SilentUnlink) {
		ni.post(a.queue, ptl.Event{Kind: ptl.EventAutoUnlink, Token: a.entry.Token})
	}
}
