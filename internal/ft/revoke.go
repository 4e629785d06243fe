package ft

import (
	"fmt"
	"slices"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/mpierr"
)

// revocation says who has revoked a communicator, and why.
type revocation struct {
	context uint64
	by      int32 // or noReporter, if that has been forgotten
	overlap bool  // its goroutines were in collective calls at once
}

// revocations are all that a rank has heard of. It cannot forget one, since news
// and messages may come at any later time, but it keeps little more than a bit for each.
type revocations struct {
	revoked  ContextSet
	recent   []revocation // for a communicator that this rank has yet to make
	overlaps map[uint64]revocation

	count  int          // how many have been heard of
	unsent []revocation // the last of them, which no neighbour has been told

	onRevoke func(context uint64, err error)
}

const maxRecent = 64

// OnRevoke has f called for each context that is revoked from now on.
func (w *Watcher) OnRevoke(f func(context uint64, err error)) { w.onRevoke = f }

// IsRevoked reports whether the communicator that owns a context has been revoked.
func (w *Watcher) IsRevoked(context uint64) bool { return w.revoked.Has(context) }

// Revoked returns the error of a context that has been revoked, or else nil.
func (w *Watcher) Revoked(context uint64) error {
	if !w.IsRevoked(context) {
		return nil
	}
	return w.recall(context).err()
}

// Overlapped is Revoked for a context that FailOverlap has ended.
func (w *Watcher) Overlapped(context uint64) error {
	if r, ok := w.overlaps[context]; ok {
		return r.err()
	}
	return nil
}

// Revoke revokes a context on all ranks of the job.
func (w *Watcher) Revoke(context uint64) {
	w.revoke(revocation{context: context, by: int32(w.Rank)})
	w.spread()
}

// FailOverlap is Revoke for a communicator on which this rank's goroutines made collective calls at once.
func (w *Watcher) FailOverlap(context uint64) {
	w.revoke(revocation{context: context, by: int32(w.Rank), overlap: true})
	w.spread()
}

func (w *Watcher) revoke(r revocation) {
	if _, known := w.overlaps[r.context]; known || !r.overlap && w.IsRevoked(r.context) {
		return
	}
	if w.revoked.Add(r.context); r.overlap {
		w.overlaps[r.context] = r
	}
	if len(w.recent) == maxRecent {
		w.recent = slices.Delete(w.recent, 0, 1)
	}
	w.recent, w.unsent = append(w.recent, r), append(w.unsent, r)
	w.count++
	w.Review()
	w.spreadSoon()
	if w.onRevoke != nil {
		w.onRevoke(r.context, r.err())
	}
}

func (w *Watcher) recall(context uint64) revocation {
	if r, ok := w.overlaps[context]; ok {
		return r
	}
	if i := slices.IndexFunc(w.recent, func(r revocation) bool { return r.context == context }); i >= 0 {
		return w.recent[i]
	}
	return revocation{context: context, by: noReporter}
}

// tellOfRevocations sends a neighbour those that it lacks, given the count when it was last told.
func (w *Watcher) tellOfRevocations(peer, told int, unsent []revocation) {
	if told+len(unsent) < w.count { // it is a new one
		unsent = nil
		for context := range w.revoked.all {
			unsent = append(unsent, w.recall(context))
		}
	}
	for _, r := range unsent {
		h := btl.Header{Op: opRevoked, Context: r.context, Source: r.by}
		if peer >= w.Size { // where the number would name another process
			h.Source = noReporter
		}
		if r.overlap {
			h.Op = opOverlapped
		}
		w.send(peer, h, nil)
	}
}

func (r revocation) err() error {
	who := "a rank"
	if r.by != noReporter {
		who = fmt.Sprintf("rank %d of the job", r.by)
	}
	if r.overlap {
		// Not ErrRevoked, upon which a program would shrink and make the mistake again.
		return mpierr.New(mpierr.Comm, "goroutines on %s made collective calls on this communicator at once, "+
			"which no rank can put in order; give each goroutine a communicator of its own, from Dup or Threads", who)
	}
	return mpierr.New(mpierr.Revoked, "%s called Revoke; Shrink makes a communicator that works", who)
}
