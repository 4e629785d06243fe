package tcp

import (
	"testing"
	"testing/synctest"
	"time"
)

// sender plays an endpoint, on synctest's clock.
type sender struct {
	c     coalescer
	b     burst
	polls uint64
}

// burst sends frames a microsecond apart, and returns how many were written at once.
func (s *sender) burst(frames int) (writes int) {
	for range frames {
		time.Sleep(time.Microsecond)
		if !s.c.holds(&s.b, s.polls, 100) {
			s.c.released(&s.b)
			s.c.wrote(&s.b, s.polls)
			writes++
		}
	}
	return writes
}

func (s *sender) pollAfter(d time.Duration) {
	time.Sleep(d)
	s.polls++
	s.c.released(&s.b)
}

func TestCoalescing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &sender{c: coalescer{on: true, epoch: time.Now()}, polls: 1}
		expect := func(what string, frames, want int) {
			t.Helper()
			if got := s.burst(frames); got != want {
				t.Errorf("%s: %d writes, want %d", what, got, want)
			}
		}
		expect("a first frame", 1, 1)
		s.pollAfter(0)
		expect("a frame after a poll", 1, 1)
		time.Sleep(2 * burstGap)
		expect("a burst after a pause", 20, 1)
		s.pollAfter(0)
		expect("a long burst", 100, 4)
		s.pollAfter(0)
		s.c.on = false
		expect("with coalescing off", 10, 10)
	})
}

func TestCoalescingBacksOffForThoseWhoDoNotPoll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &sender{c: coalescer{on: true, epoch: time.Now()}, polls: 1}
		delayed := 0
		for range 2000 {
			delayed += 2 - s.burst(2)
			s.pollAfter(time.Millisecond)
		}
		if delayed == 0 || delayed > 4 {
			t.Errorf("%d of 2000 bursts were delayed", delayed)
		}
	})
}

func TestSteadyBurstsHoldTheFirstFrameToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &sender{c: coalescer{on: true, epoch: time.Now()}, polls: 1}
		rounds := func(n, frames int) (writes int) {
			for range n {
				writes += s.burst(frames)
				s.pollAfter(0)
			}
			return writes
		}
		if early := rounds(100, 2); early != steadyBursts {
			t.Errorf("%d first frames of 100 bursts went alone, want %d", early, steadyBursts)
		}
		if early := rounds(100, 1); early != 99 {
			t.Errorf("%d of 100 lone frames went at once, want all but the first", early)
		}

		late := 0
		for range 200 { // a lone frame before computing breaks the streak
			rounds(500, 2)
			late += 1 - s.burst(1)
			s.pollAfter(time.Millisecond)
		}
		if late == 0 || late > 6 {
			t.Errorf("%d of 200 lone frames were late", late)
		}
	})
}
