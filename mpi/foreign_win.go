package mpi

import (
	"sync/atomic"

	"github.com/ompi-go/ompi-go/internal/base/onesided"
)

// For a binding that copies to and from Mapped parts by itself.

// Guards returns two flags of a part that has been Mapped. Until Free, it
// is Mapped whenever the first is set and the second is not.
func (Foreign) Guards(w *Win, rank int) (locked, failed *atomic.Bool) { return w.window.Guards(rank) }

// MapsAll reports whether every part of w is mapped here. While one is Mapped, a flush of all is then a memory barrier.
func (Foreign) MapsAll(w *Win) bool { return w.window.Direct.Whole() }

// ForeignCount is a number of accesses, and their bytes.
type ForeignCount = onesided.Count

// Accessed adds the binding's copies to the metrics. A loop of gets may be waiting
// for a peer, so after those it also serves the peers and offers them the CPU.
func (Foreign) Accessed(w *Win, puts, gets ForeignCount) {
	w.engine.Lock()
	defer w.engine.Unlock()
	w.counts.Put.Calls += puts.Calls
	w.counts.Put.Bytes += puts.Bytes
	w.counts.Get.Calls += gets.Calls
	w.counts.Get.Bytes += gets.Bytes
	if gets.Calls > 0 && w.unusable() == nil {
		w.poll()
	}
}
