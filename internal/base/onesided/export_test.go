package onesided

import "github.com/ompi-go/ompi-go/framework/osc"

// Shut shuts the gate of a rank's part as a bulk accumulation does, and returns how to open it.
func Shut(w *Window, rank int) (open func()) {
	i := w.viewOf(rank)
	w.gates.all[i].shutBy.Store(uint32(w.self + 1))
	return func() { w.gates.open(i) }
}

// Enter goes inside the gate of a rank's part as a single atomic does, and stays.
func Enter(w *Window, rank int) { w.gates.enter(w.viewOf(rank)) }

// Flatten makes w like a window of a C program.
func Flatten(w *Window) { w.foreign = true }

// CountsOf returns the counters of w's instance.
func CountsOf(w *Window) Counts { return w.manager.Counts }

// TableOf returns where w keeps its table of parts.
func TableOf(w *Window) *osc.Part { return &w.parts[0] }
