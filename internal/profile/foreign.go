package profile

import (
	"math/rand/v2"
	"sync/atomic"
	"time"
)

// What the C library needs. Many of its calls take less time than two readings of the clock, so for
// the table it only counts those, and times one now and then. Waits are measured in every call.
// Count and Timed are for a program that makes one call at a time.

// ForeignSite is a function of the C library's, and who has called it.
type ForeignSite struct {
	Name   string
	Caller uintptr
}

func (s *sites) foreign(f ForeignSite) *site {
	recent := &s.recent[f.Caller%uintptr(len(s.recent))]
	if *recent == nil || (*recent).caller != f.Caller || (*recent).Name != f.Name {
		*recent = s.find(siteKey{label: label{Name: f.Name}, caller: f.Caller})
	}
	return *recent
}

// Share has r keep waited at 1 for as long as there is a wait that no call has claimed, and
// moved at the bytes of the latest collective. It must come before any call.
func (r *Recorder) Share(waited *atomic.Int32, moved *atomic.Int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.waited, r.moved = waited, moved
}

// SinceCollective returns the time since the caller entered its latest collective.
func (r *Recorder) SinceCollective() time.Duration { return r.now() - r.collectives.lastEntered }

// EnterForeign is Enter for a C program.
func (r *Recorder) EnterForeign(f ForeignSite, bytes int) Call {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.enter(r.sites.foreign(f), bytes)
}

// Count adds calls that were not timed. If the last of them has just ended, it claims the waits.
func (r *Recorder) Count(f ForeignSite, calls, bytes int, justEnded bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.sites.foreign(f)
	s.Calls, s.Bytes, s.sampler.untimed = s.Calls+calls, s.Bytes+bytes, s.sampler.untimed+calls
	if justEnded {
		s.Time += r.claimWaits(s, 0).length
	}
}

// Timed adds a call that has just ended. If it is a sample, which stands for those that were not timed, it returns how many more may go untimed.
func (r *Recorder) Timed(f ForeignSite, bytes int, took time.Duration, sample bool) (untimed int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.sites.foreign(f)
	waited := r.claimWaits(s, 0).length
	s.Calls, s.Bytes, s.Time = s.Calls+1, s.Bytes+r.bytes(bytes), s.Time+took
	if !sample {
		return 0
	}
	s.Time += s.sampler.add(max(took-waited, 0))
	return s.sampler.pause()
}

const (
	longCall = 50 * time.Microsecond // one that is busy for longer stands for no other
	shortRun = 256                   // so many in a row must be shorter before any goes untimed

	// A pause between samples is at most so many calls, and about so long in them.
	mostUntimed  = 2048
	longestPause = time.Millisecond
)

// sampler estimates the time of a site's untimed calls, apart from their waits.
type sampler struct {
	untimed int // since the latest sample
	run     int // short samples in a row
	typical time.Duration
}

// add takes a sample, and returns the time of the untimed calls before it.
func (s *sampler) add(busy time.Duration) time.Duration {
	const memory = 16
	if busy > longCall {
		s.run, busy = 0, s.typical
	} else {
		s.run, s.typical = s.run+1, (s.typical*(memory-1)+busy)/memory
	}
	untimed := s.untimed
	s.untimed = 0
	return time.Duration(untimed) * busy
}

// pause is random, so that every place in a program's loop has its turn.
func (s *sampler) pause() int {
	if s.run < shortRun {
		return 0
	}
	return rand.IntN(min(int(longestPause/(s.typical+1)), mostUntimed) + 1)
}

// rest returns the time of the calls since the latest sample.
func (s *sampler) rest() time.Duration { return time.Duration(s.untimed) * s.typical }
