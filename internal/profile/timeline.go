package profile

import (
	"slices"
	"time"
)

// span is a call, a run of polls from one site, or a region.
type span struct {
	Site, Lane   int
	Began, Ended instant
	Calls, Bytes int
	Waited       time.Duration
	Late         int // the rank that it waited for longest, or nobody

	// A span that is under way when a batch leaves is sent twice, so that a job that hangs shows where.
	Unfinished, Announced bool

	polls bool // so it may grow
}

// message is the N-th of a stream.
type message struct {
	Stream stream
	N      uint64
}

// end is the tail or the head of an arrow.
type end struct {
	Message   message
	Receiving bool
	Lane      int
	At        instant
}

// lane holds spans that do not overlap. Goroutines that call at once get one each, and so do regions within regions.
type lane struct {
	span
	busy bool
	held bool // the span has yet to join the batch
}

// timeline is the part of a rank's trace that it has yet to send.
type timeline struct {
	calls, regions []*lane
	spans          []span
	ends           []end
	unclaimed      []end // by any call

	room    int // for further events
	dropped int
	full    instant // when room ran out
}

const (
	mostLanes = 64
	pollGap   = 50 * time.Microsecond // polls that are closer make one span
)

// spend reports whether there is room for an event.
func (t *timeline) spend(now instant) bool {
	if t.room > 0 {
		t.room--
		return true
	}
	if t.dropped++; t.full == 0 {
		t.full = now
	}
	return false
}

// begin returns nil if the span is dropped.
func (t *timeline) begin(s *site, now instant) *lane {
	lanes := &t.calls
	if s.Region {
		lanes = &t.regions
	}
	i := slices.IndexFunc(*lanes, func(l *lane) bool { return !l.busy })
	if i < 0 {
		if i = len(*lanes); i == mostLanes {
			t.dropped++
			return nil
		}
		*lanes = append(*lanes, new(lane))
	}
	l := (*lanes)[i]
	if !s.polls || !l.held || l.Site != s.number || now-l.Ended > pollGap {
		if t.commit(l); !t.spend(now) {
			return nil
		}
		l.span = span{Site: s.number, Lane: i, Began: max(now, l.Ended+1), Late: nobody}
	}
	l.busy, l.held, l.polls = true, true, s.polls
	return l
}

// end takes a nil l.
func (l *lane) end(now instant, bytes int, w wait) {
	if l == nil {
		return
	}
	l.busy, l.Ended = false, max(now, l.Began+2) // which leaves room for an arrow
	l.Calls, l.Bytes = l.Calls+1, l.Bytes+bytes
	if w.length > 0 {
		l.Waited, l.Late = l.Waited+w.length, w.peer
	}
}

func (t *timeline) commit(l *lane) {
	if l.held {
		t.spans, l.held = append(t.spans, l.span), false
	}
}

// claimEnds puts into a call the arrows' ends that fell within it. The only
// call also gets those of messages that have arrived while the program computed.
func (t *timeline) claimEnds(c Call, now instant, only bool) {
	t.unclaimed = slices.DeleteFunc(t.unclaimed, func(e end) bool {
		switch {
		case e.At < c.began && !only:
			return false
		case c.lane == nil:
			t.dropped++
		default:
			e.Lane, e.At = c.lane.Lane, max(min(e.At, now-1), c.began+1, c.lane.Began+1)
			t.ends = append(t.ends, e)
		}
		return true
	})
}

// onlyPolls reports whether all that is new, if anything, is tests and probes that have found nothing.
func (t *timeline) onlyPolls() bool {
	isNews := func(l *lane) bool { return l.held && !l.polls && (!l.busy || !l.Announced) }
	return len(t.ends) == 0 && !slices.ContainsFunc(t.spans, func(s span) bool { return !s.polls }) &&
		!slices.ContainsFunc(t.calls, isNews) && !slices.ContainsFunc(t.regions, isNews)
}

// take moves all that is new into a batch.
func (t *timeline) take(b *batch, now instant) {
	for _, l := range slices.Concat(t.calls, t.regions) {
		switch {
		case !l.busy && (!l.polls || b.Totals != nil || now-l.Ended > pollGap):
			t.commit(l)
		case l.held && !l.Announced:
			unfinished := l.span
			unfinished.Unfinished, l.Announced = true, true
			t.spans = append(t.spans, unfinished)
		}
	}
	b.Spans, b.Ends, b.Dropped, b.Full = t.spans, t.ends, t.dropped, t.full
	t.spans, t.ends = nil, nil
}
