package cmpi

import (
	"sync"
	"time"

	"github.com/ompi-go/ompi-go/internal/profile"
)

// How C records calls. It is the value of Facts.recording.
const (
	_ = iota
	sampleCalls
	everyCall
)

const tallyBits = 12

// tallyFacts count the calls from one site that have not been timed. They belong to the main thread.
type tallyFacts struct {
	caller       Word
	number       int32
	untimed      int32 // how many more may be
	calls, bytes int
}

// Note is what front/record.c says of a call.
type Note struct {
	kind   noteKind
	number int32
	caller Word // or a region's name
	bytes  int
	value  int // a time, or the ticket of a call that has been entered
	tally  *tallyFacts
}

type noteKind int32

const (
	_         noteKind = iota
	counted            // it is in the tally, and has waited
	misjudged          // it was to be counted, but is a long collective
	timed
	sampled // timed, for those in the tally as well
	entered
	left
	evicted // another site takes the tally
	regionEntered
	regionLeft
)

// records holds the calls and regions that C has begun.
type records struct {
	recorder *profile.Recorder // set before Facts.recording

	mu      sync.Mutex
	calls   map[int]profile.Call
	tickets int
	regions map[string][]profile.Call
	open    int // regions
}

// mostRegions bounds those that are open, for a program that never ends them.
const mostRegions = 1 << 12

func (l *Library) startRecording(r *profile.Recorder) {
	if r == nil {
		return
	}
	l.records.recorder, l.records.calls, l.records.regions = r, map[int]profile.Call{}, map[string][]profile.Call{}
	r.Share(&l.facts.waited, &l.facts.moved)
	if r.Trace != "" {
		l.facts.recording.Store(everyCall)
	} else {
		l.facts.recording.Store(sampleCalls)
	}
}

func (l *Library) stopRecording() {
	if l.facts.recording.Swap(0) == sampleCalls {
		for i := range l.facts.tallies {
			l.records.empty(&l.facts.tallies[i], false)
		}
	}
}

func foreignSite(number int32, caller Word) profile.ForeignSite {
	return profile.ForeignSite{Name: functionNames[number>>1], Caller: uintptr(caller)}
}

func (r *records) empty(t *tallyFacts, justEnded bool) {
	if t.calls > 0 {
		r.recorder.Count(foreignSite(t.number, t.caller), t.calls, t.bytes, justEnded)
		t.calls, t.bytes = 0, 0
	}
}

// Record takes a note. Unlike Call, it leaves the queue alone, or it would move work out of the calls that it times.
func (l *Library) Record(n *Note) {
	switch r := &l.records; n.kind {
	case counted, evicted:
		r.empty(n.tally, n.kind == counted)
	case misjudged:
		r.recorder.Timed(foreignSite(n.tally.number, n.tally.caller), profile.OfCollective, r.recorder.SinceCollective(), false)
	case timed:
		r.recorder.Timed(foreignSite(n.number, n.caller), n.bytes, time.Duration(max(n.value, 0)), false)
	case sampled:
		r.empty(n.tally, false)
		n.tally.untimed = int32(r.recorder.Timed(foreignSite(n.number, n.caller), n.bytes, time.Duration(max(n.value, 0)), true))
	default:
		r.pair(n)
	}
}

// pair passes over the end of a region that has not begun.
func (r *records) pair(n *Note) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch n.kind {
	case entered:
		r.tickets++
		n.value, r.calls[r.tickets] = r.tickets, r.recorder.EnterForeign(foreignSite(n.number, n.caller), n.bytes)
	case left:
		r.recorder.Leave(r.calls[n.value])
		delete(r.calls, n.value)
	case regionEntered:
		if name := stringAt(n.caller); r.open < mostRegions {
			r.regions[name], r.open = append(r.regions[name], r.recorder.EnterRegion(name)), r.open+1
		}
	case regionLeft:
		name := stringAt(n.caller)
		if last := len(r.regions[name]) - 1; last >= 0 {
			r.recorder.Leave(r.regions[name][last])
			if r.regions[name], r.open = r.regions[name][:last], r.open-1; last == 0 {
				delete(r.regions, name)
			}
		}
	}
}
