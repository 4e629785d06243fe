package mpi

import (
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
)

// An empty block of a v or w form takes no message. So a rank whose Fault has hidden its
// sizes must not take them for 0: it would leave its peers waiting. It gives each block
// that may travel the size 1 instead, which is as good as any, since it moves no data.

// tellAll has a rank at fault send its failure to every peer. One that expects nothing never sees it.
func (a *arguments) tellAll(sizes []int) {
	if a.Fault != nil {
		for i := range sizes {
			sizes[i] = max(sizes[i], 1)
		}
	}
}

// ownBlockTravels is tellAll, or expect, for a rank with a single block.
func (a *arguments) ownBlockTravels() {
	if a.Fault != nil {
		a.Bytes = max(a.Bytes, 1)
	}
}

// expect has a rank at fault wait for the blocks that its counts name, or for all if they make no
// sense. The types, which may be nil, are one for all blocks or one for each.
func (a *arguments) expect(counts []int, types ...*datatype.Type) {
	if a.Fault == nil {
		return
	}
	// In place, the counts also say whom it tells, and other ranks may have the same mistake.
	if len(counts) != len(a.RecvCounts) || a.InPlace && slices.Min(counts) < 0 {
		a.tellAll(a.RecvCounts)
		return
	}
	for i, count := range counts {
		var t *datatype.Type
		if len(types) > 0 {
			t = types[i%len(types)]
		}
		if count != 0 && (t == nil || t.Size() > 0) {
			a.RecvCounts[i] = max(a.RecvCounts[i], 1)
		}
	}
}
