package profile

import (
	"time"

	"github.com/ompi-go/ompi-go/internal/callsite"
)

// Any goroutine may call what this file has, without the instance's lock.

// Call is a call or a region that is under way. The zero Call is one that does not count.
type Call struct {
	site  *site
	began instant
	bytes int
	lane  *lane // nil unless it is in the trace
}

// Counts is false for a call that is a part of another.
func (c Call) Counts() bool { return c.site != nil }

// OfCollective stands for the bytes of the collective that a call makes.
const OfCollective = -1

// Enter begins a Go program's call. A function of package mpi must call it, and not through another.
func (r *Recorder) Enter(bytes int) Call {
	var origin callsite.Origin
	r.host.Sites.Note(&origin)
	r.mu.Lock()
	defer r.mu.Unlock()
	if s := r.sites.of(&origin, r.host.Sites); s != nil {
		return r.enter(s, bytes)
	}
	return Call{}
}

// EnterRegion begins a region, which Leave ends.
func (r *Recorder) EnterRegion(name string) Call {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.enter(r.sites.find(siteKey{label: label{Name: name, Region: true}}), 0)
}

func (r *Recorder) enter(s *site, bytes int) Call {
	c := Call{site: s, began: r.now(), bytes: bytes}
	if !s.Region {
		r.open++
	}
	if r.Trace != "" {
		c.lane = r.timeline.begin(s, c.began)
	}
	return c
}

// Leave ends a call or a region.
func (r *Recorder) Leave(c Call) {
	s := c.site
	if s == nil {
		return
	}
	now := r.now()
	r.mu.Lock()
	defer r.mu.Unlock()
	var longest wait
	if !s.Region {
		r.open--
		longest = r.claimWaits(s, c.began)
		r.timeline.claimEnds(c, now, r.open == 0)
	}
	bytes := r.bytes(c.bytes)
	s.Calls, s.Bytes, s.Time = s.Calls+1, s.Bytes+bytes, s.Time+now-c.began
	c.lane.end(now, bytes, longest)
}

func (r *Recorder) bytes(given int) int {
	if given == OfCollective {
		return int(r.moved.Load())
	}
	return given
}

// cause is the latest thing to have happened that may end a wait.
type cause struct {
	peer       int
	collective *Collective
	idle       time.Duration // how long the rank had waited in all, by then
}

// wait is a time in which nothing moved. It belongs to the next call to end that had begun before it.
type wait struct {
	began    instant
	length   time.Duration
	peer     int
	finished *Collective // the nonblocking collective whose end it waited for
	within   *Collective // the blocking one that some goroutine was in
}

// mostWaits bounds those that are unclaimed.
const mostWaits = 1024

// noteWait runs under the instance's lock. The times are how long the rank had waited in all.
func (r *Recorder) noteWait(before, after time.Duration) {
	w := wait{began: r.now() - (after - before), length: after - before, peer: nobody, within: r.collectives.inCall.blocking()}
	if r.cause.idle > before {
		w.peer, w.finished = r.cause.peer, r.cause.collective
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.waits) == mostWaits {
		r.waits[mostWaits-1].length += w.length
	} else {
		r.waits = append(r.waits, w)
	}
	r.waited.Store(1)
}

// claimWaits charges a site with the waits of a call that has ended. It returns their length, with the peer of the longest.
func (r *Recorder) claimWaits(s *site, began instant) (all wait) {
	all.peer = nobody
	if len(r.waits) == 0 {
		return all
	}
	var longest time.Duration
	others := r.waits[:0]
	for _, w := range r.waits {
		if w.began < began {
			if r.open > 0 {
				others = append(others, w)
			}
			continue
		}
		if w.within != nil && w.within.Entered >= began {
			w.finished, w.peer = w.within, nobody
		}
		if all.length += w.length; w.length > longest {
			longest, all.peer = w.length, w.peer
		}
		s.charge(w)
	}
	r.waits = others
	r.waited.Store(0)
	return all
}

func (s *site) charge(w wait) {
	if m := w.finished; m != nil {
		m.Site, m.Waited, s.InCollectives = s.number, m.Waited+w.length, s.InCollectives+w.length
		return
	}
	if s.Late == nil {
		s.Late = map[int]time.Duration{}
	}
	s.Late[w.peer] += w.length
}
