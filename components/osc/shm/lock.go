package shm

import (
	"fmt"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework/osc"
)

// A target's lock is Lamport's bakery, with tickets from a counter: each origin draws one and
// writes it in its claim, and has the lock once no claim that conflicts has an earlier ticket.
// So locks go in the order of asking, and a waiter knows whom it waits for.
//
// Ordering rule: every access is sequentially consistent. An origin marks its
// claim as drawing before it draws, so no earlier ticket can be overlooked. It
// counts itself among the writers or the waiters before it draws or looks, so
// whoever finds a count at zero may skip the claims.
type lockHead struct {
	tickets atomic.Uint64
	writers atomic.Int32 // exclusive claims
	waiters atomic.Int32
}

// A claim is a ticket above these bits, or 0 for none.
const (
	exclusive = 1 << iota
	drawing   // the ticket is not known yet, and counts as 0
	waiting   // the origin wants to be rung
	flagBits  = iota
)

func (m *module) Lock(rank int, kind osc.LockKind) error {
	switch {
	case kind == osc.Unchecked:
		return nil
	case rank != osc.All:
		return m.lock(rank, kind)
	}
	for target := range m.size {
		if m.window.Failed(target) != nil {
			continue // only an access needs it
		}
		if err := m.lock(target, kind); err != nil && m.window.Failed(target) == nil || m.window.Err() != nil {
			if m.window.Err() == nil {
				_ = m.Unlock(osc.All) // never fails
			}
			return err
		}
	}
	return nil
}

func (m *module) lock(target int, kind osc.LockKind) error {
	head, mine := m.head(target), &m.pairs(target)[m.rank].claim
	var claim uint64
	if kind == osc.Exclusive {
		claim = exclusive
		head.writers.Add(1)
	}
	mine.Store(claim | drawing)
	claim |= head.tickets.Add(1) << flagBits
	mine.Store(claim)
	m.wake(target)
	if head.writers.Load() == 0 {
		return nil
	}
	if free, err := m.isFree(target, claim); free && err == nil {
		return nil
	}

	mine.Store(claim | waiting)
	head.waiters.Add(1)
	err := m.window.Await(target, func() (bool, error) { return m.isFree(target, claim) })
	if m.window.Err() != nil {
		return err
	}
	head.waiters.Add(-1)
	mine.Store(claim)
	if err != nil {
		m.unlock(target)
	}
	return err
}

// isFree reports whether no other claim stands before the given one.
func (m *module) isFree(target int, claim uint64) (bool, error) {
	free, pairs := true, m.pairs(target)
	for origin := range pairs {
		other := pairs[origin].claim.Load()
		if !bars(other, claim) {
			continue
		}
		if err := m.window.Watch(origin); err == nil {
			free = false
		} else if other&(drawing|waiting) == 0 {
			return false, fmt.Errorf("the lock of rank %d will never be released: %w", target, err)
		}
	}
	return free, m.window.Failed(target)
}

// bars reports whether one claim must be released before another is granted.
func bars(ahead, claim uint64) bool {
	return ahead != 0 && (ahead|claim)&exclusive != 0 && ahead>>flagBits < claim>>flagBits
}

// Conflicts implements osc.Arbiter, for the locks that this rank waits for. It
// names those who hold one, or else the first who waits ahead of this rank.
func (m *module) Conflicts() (conflicts []osc.Conflict) {
	for target := range m.size {
		pairs := m.pairs(target)
		claim := pairs[m.rank].claim.Load()
		if claim&waiting == 0 {
			continue
		}
		before, first, earliest := len(conflicts), -1, claim
		for origin := range pairs {
			switch other := pairs[origin].claim.Load(); {
			case !bars(other, claim) || m.window.Failed(origin) != nil:
			case other&waiting == 0:
				conflicts = append(conflicts, osc.Conflict{Target: target, Waiter: m.rank, Ahead: origin})
			case other < earliest:
				first, earliest = origin, other
			}
		}
		if len(conflicts) == before && first >= 0 {
			conflicts = append(conflicts, osc.Conflict{Target: target, Waiter: m.rank, Ahead: first})
		}
	}
	return conflicts
}

// wake rings those who wait for a target's lock.
func (m *module) wake(target int) {
	if m.head(target).waiters.Load() != 0 {
		m.ringWaiters(target)
	}
}

func (m *module) ringWaiters(target int) {
	pairs := m.pairs(target)
	for origin := range pairs {
		if pairs[origin].claim.Load()&waiting != 0 {
			m.ring(origin)
		}
	}
}

func (m *module) Unlock(rank int) error {
	if rank != osc.All {
		m.unlock(rank)
		return nil
	}
	for target := range m.size {
		m.unlock(target)
	}
	return nil
}

func (m *module) unlock(target int) {
	if m.pairs(target)[m.rank].claim.Swap(0)&exclusive != 0 {
		m.head(target).writers.Add(-1)
	}
	m.wake(target)
}
