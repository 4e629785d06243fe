package onesided

import (
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework/osc"
)

// Direct is the fast path for the commonest accesses: plain data, to
// memory that this process maps. What it cannot take, right or wrong, takes the
// slow path, which has the errors.
type Direct struct {
	first int          // the rank of parts[0]
	parts []DirectPart // up to the last rank that is mapped
	whole bool         // all ranks are
}

// DirectPart is a part of a window on this node.
type DirectPart struct {
	memory  []byte // nil unless it is mapped
	mapped  bool
	unit    int
	maxDisp uint
	locked  atomic.Bool // read without the instance's lock
}

func newDirect(window *Window, module osc.Module) Direct {
	if _, direct := module.(osc.Direct); !direct {
		return Direct{}
	}
	local := window.Local()
	d := Direct{first: local[0], parts: make([]DirectPart, local[len(local)-1]-local[0]+1), whole: len(local) == window.Size()}
	for _, rank := range local {
		part := d.Of(rank)
		part.memory, part.unit = window.Memory(rank), window.Part(rank).Unit
		part.maxDisp = uint(len(part.memory) / part.unit)
		part.mapped = window.Maps(rank)
		d.whole = d.whole && part.mapped
	}
	return d
}

// Of returns a rank's part, or nil. The rank need not be valid.
func (d *Direct) Of(rank int) *DirectPart {
	if i := rank - d.first; uint(i) < uint(len(d.parts)) {
		return &d.parts[i]
	}
	return nil
}

// Whole reports whether every rank is mapped here. While any is Locked, a flush of all then has nothing to do.
func (d *Direct) Whole() bool { return d.whole }

func (d *Direct) setLocked(rank int, locked bool) {
	if part := d.Of(rank); part != nil && part.mapped {
		part.locked.Store(locked)
	}
}

func (d *Direct) setAllLocked(locked bool) {
	for i := range d.parts {
		d.setLocked(d.first+i, locked)
	}
}

// release lets the garbage collector have the memory.
func (d *Direct) release() {
	for i := range d.parts {
		d.parts[i].memory = nil
	}
}

// Memory returns all of the part, and its displacement unit.
func (p *DirectPart) Memory() ([]byte, int) { return p.memory, p.unit }

// Bytes returns n bytes at a displacement, or nil if p does not have them all.
func (p *DirectPart) Bytes(disp, n int) []byte {
	if offset := disp * p.unit; uint(disp) <= p.maxDisp && n <= len(p.memory)-offset {
		return p.memory[offset : offset+n]
	}
	return nil
}

// Locked reports whether a rank's part is mapped here and in a passive epoch, in
// a window that is Sound. A flush then has nothing to do. It needs no lock.
func (w *Window) Locked(rank int) bool {
	part := w.Direct.Of(rank)
	return part != nil && part.locked.Load() && w.Sound()
}

// Guards returns the flags that Locked reads, for a rank that is mapped.
func (w *Window) Guards(rank int) (locked, failed *atomic.Bool) {
	return &w.Direct.Of(rank).locked, &w.failed
}
