package mpi

import (
	"slices"
	"time"
)

// EventKind says what an Event tells of.
type EventKind int

// The kinds of event.
const (
	EventProcFailed EventKind = iota // this rank has learnt that a process has died
	EventRevoked                     // or that a communicator has been revoked
)

// Event is something that has befallen a session. It is an event of the tool interface, MPI_T.
type Event struct {
	Kind EventKind
	Time time.Time
	Err  error // what calls fail with because of it

	// Subject is the dead process's rank in World, or Undefined if it is of another job;
	// or the number by which hang reports know the revoked communicator.
	Subject int

	// Dropped counts the events since the one before that found the channel full.
	Dropped int
}

// Notify has the session's events sent to ch from now on, until stop is called. As
// with os/signal, the library never waits for room in ch, so give it a buffer.
// After stop nothing more is sent, and it returns how many events have been dropped
// since the last that was sent.
func (s *Session) Notify(ch chan<- Event) (stop func() (dropped int)) {
	if s == nil {
		return func() int { return 0 }
	}
	l := &listener{ch: ch}
	s.engine.Lock()
	defer s.engine.Unlock()
	s.listeners = append(s.listeners, l)
	return func() int {
		s.engine.Lock()
		defer s.engine.Unlock()
		s.listeners = slices.DeleteFunc(s.listeners, func(other *listener) bool { return other == l })
		return l.dropped
	}
}

type listener struct {
	ch      chan<- Event
	dropped int
}

// emit needs the lock.
func (s *Session) emit(kind EventKind, subject int, err error) {
	for _, l := range s.listeners {
		select {
		case l.ch <- Event{Kind: kind, Time: time.Now(), Err: err, Subject: subject, Dropped: l.dropped}:
			l.dropped = 0
		default:
			l.dropped++
		}
	}
}

// emitDeath needs the lock.
func (s *Session) emitDeath(proc int, err error) {
	rank := s.world.members.Rank(proc)
	if rank < 0 {
		rank = Undefined
	}
	s.emit(EventProcFailed, rank, err)
}
