package mpi

import (
	"context"

	"github.com/ompi-go/ompi-go/framework/progress"
)

// How a session polls and sleeps for its requests.

// catchUp takes in what has arrived, and reports whether there was any. It needs the lock.
func (s *Session) catchUp() (moved bool) {
	if moved = s.engine.Poll(); moved {
		s.engine.Poll() // a transport may stop after its first frame
	}
	return moved
}

// test polls if it must, and returns done(). It needs the lock.
func (s *Session) test(done func() bool) bool {
	if done() {
		return true
	}
	moved := s.catchUp()
	if s.engine.RunErrands() {
		s.catchUp()
		moved = true
	}
	if done() {
		return true
	}
	// Rest gives up the lock, and a report made meanwhile must not take this poll for progress.
	if s.instance.Waits.Missed(); !moved {
		s.engine.Rest()
	}
	return done()
}

// wait is Wait for a caller that has the lock. Wait repeats its body, since from C each further call costs.
func (s *Session) wait(r Request) {
	for r.pending() && s.engine.Spin() {
	}
	if r.pending() {
		s.sleepOn(r)
	}
}

// sleepOn returns when a pending request is complete. It needs the lock.
func (s *Session) sleepOn(r Request) {
	event := s.spareEvent()
	r.op.watchers = append(r.op.watchers, event)
	s.engine.Wait(event)
	s.spareEvents = append(s.spareEvents, event)
}

func (s *Session) spareEvent() *progress.Event {
	last := len(s.spareEvents) - 1
	if last < 0 {
		return new(progress.Event)
	}
	event := s.spareEvents[last]
	s.spareEvents = s.spareEvents[:last]
	event.Reset()
	return event
}

// waitAny returns when one of those requests that are pending now is complete,
// or with the error of ctx. It needs the lock.
func (s *Session) waitAny(ctx context.Context, reqs ...Request) error {
	event, watched := s.spareEvent(), 0
	for _, r := range reqs {
		if r.pending() {
			r.op.watchers = append(r.op.watchers, event)
			watched++
		}
	}
	reusable := s.waitEvent(ctx, event)
	for _, r := range reqs {
		if r.pending() {
			r.op.unwatch(event)
			watched--
		}
	}
	if reusable {
		s.spareEvents = append(s.spareEvents, event)
	}
	if watched == 0 {
		return ctx.Err()
	}
	return nil
}

// waitEvent waits until the event fires, which the end of ctx makes it do. It
// reports whether ctx is done with the event.
func (s *Session) waitEvent(ctx context.Context, event *progress.Event) bool {
	if ctx.Done() == nil {
		s.engine.Wait(event)
		return true
	}
	stop := context.AfterFunc(ctx, func() {
		s.engine.Lock()
		defer s.engine.Unlock()
		event.Fire()
	})
	s.diagnostics.contexts.Add(1)
	s.engine.Wait(event)
	s.diagnostics.contexts.Add(-1)
	return stop()
}
