package active

import (
	"fmt"
	"slices"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/osc"
)

// lock is the lock on this rank's part of a window.
type lock struct {
	holders []*origin // one exclusive, or any number of shared
	queue   []*origin
}

func (l *lock) request(o *origin, wire int32) error {
	kind := osc.LockKind(wire)
	if wire < int32(osc.Shared) || wire > int32(osc.Unchecked) || o.holds != 0 || o.wants != 0 {
		return fmt.Errorf("a request for a lock of kind %d, or for a second lock", wire)
	}
	if kind == osc.Unchecked {
		o.holds = kind
		return nil
	}
	o.wants, l.queue = kind, append(l.queue, o)
	l.dropDead(o.module.window)
	return nil
}

func (l *lock) release(o *origin) {
	if i := slices.Index(l.holders, o); i >= 0 {
		l.holders = slices.Delete(l.holders, i, i+1)
	}
	o.holds = 0
	l.grant()
}

func conflict(a, b osc.LockKind) bool { return a == osc.Exclusive || b == osc.Exclusive }

func (l *lock) grant() {
	for len(l.queue) > 0 {
		o := l.queue[0]
		if len(l.holders) > 0 && conflict(l.holders[0].holds, o.wants) {
			return
		}
		l.queue, l.holders = slices.Delete(l.queue, 0, 1), append(l.holders, o)
		o.holds, o.wants = o.wants, 0
		o.send(o.module.message(btl.Header{Op: frameGrant}))
	}
}

// dropDead drops the waiters that are dead, denies those that wait for a dead
// holder, and grants what it then can.
func (l *lock) dropDead(w osc.Window) {
	dead := slices.IndexFunc(l.holders, func(o *origin) bool { return w.Failed(o.rank) != nil })
	l.queue = slices.DeleteFunc(l.queue, func(o *origin) bool {
		if dead < 0 || !conflict(l.holders[dead].holds, o.wants) {
			return w.Failed(o.rank) != nil
		}
		o.wants = 0
		o.send(o.module.errorMessage(frameDenial,
			fmt.Errorf("the lock of rank %d will never be released: %w", o.module.rank, w.Failed(l.holders[dead].rank))))
		return true
	})
	l.grant()
}

// Conflicts implements osc.Arbiter, for the lock of this rank.
func (m *Module) Conflicts() (conflicts []osc.Conflict) {
	for i, o := range m.lock.queue {
		before := len(conflicts)
		add := func(ahead *origin) {
			conflicts = append(conflicts, osc.Conflict{Target: m.rank, Waiter: o.rank, Ahead: ahead.rank})
		}
		for _, holder := range m.lock.holders {
			if conflict(holder.holds, o.wants) {
				add(holder)
			}
		}
		if len(conflicts) == before && i > 0 {
			add(m.lock.queue[0]) // it wants an exclusive lock, or would have its own
		}
	}
	return conflicts
}
