package ft

import (
	"slices"

	"github.com/ompi-go/ompi-go/internal/core/ranks"
)

// leaveContext is below that of any communicator.
const leaveContext = 0

// Leave returns when every rank has called it or has died, and other jobs have let go. Unless the job
// recovers, a death is an error. It gives up the lock while it waits.
//
// It is an agreement whose members do not stay to answer. Until this rank has
// proposed, nobody can have left, so a rank that is gone is dead. After that a
// rank that has left may look the same, and so only the decision says who died.
func (w *Watcher) Leave() error {
	if err := w.disconnectAll(); err != nil {
		return err
	}
	a := w.seriesOf(seriesKey{leaveContext, w.Rank}).next(w)
	w.last = a
	a.join(ranks.Range(0, w.Size), &Value{})
	w.needHeartbeat()
	err := w.await(func() bool {
		return a.outcome != nil && allSent(a.messages)
	})
	if err != nil || w.Recovery || len(a.outcome.Failed) == 0 {
		return err
	}
	if w.first != nil && slices.Contains(a.outcome.Failed, w.first.rank) {
		return w.explain(w.first)
	}
	w.first = &death{rank: a.outcome.Failed[0], reporter: noReporter, cause: errAgreedDead}
	return w.explain(w.first)
}

func (w *Watcher) othersMayHaveLeft() bool {
	return w.last != nil && (w.last.parent != nobody || w.last.outcome != nil)
}

// askWhoHasLeft ends a wait for a rank that has left in good order, which no BTL
// reports unasked. It can happen when a death has changed the tree.
func (w *Watcher) askWhoHasLeft() {
	a := w.last
	if a.outcome != nil {
		return
	}
	w.needHeartbeat()
	awaited := a.missing()
	if a.parent != nobody {
		awaited = append(awaited, a.parent)
	}
	for _, peer := range awaited {
		if !w.sharesMemory(peer) {
			w.sendHeartbeat(peer)
		} else if w.Memory.Finalized(peer) {
			a.decide(a.value)
			return
		}
	}
}
