package mpi

import (
	"sync/atomic"
	"unsafe"

	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
)

// directParts are the short way for the commonest accesses: plain data, to
// memory that this process maps. What it cannot take, right or wrong, goes the
// long way, which has the errors.
type directParts struct {
	first int          // the rank of parts[0]
	parts []directPart // up to the last rank that is mapped
}

type directPart struct {
	memory  []byte // nil unless it is mapped
	unit    int
	maxDisp uint
	locked  atomic.Bool // read without the session's lock
}

func newDirectParts(window *onesided.Window, module osc.Module) directParts {
	if _, direct := module.(osc.Direct); !direct {
		return directParts{}
	}
	local := window.Local()
	d := directParts{first: local[0], parts: make([]directPart, local[len(local)-1]-local[0]+1)}
	for _, rank := range local {
		part := d.of(rank)
		part.memory, part.unit = window.Memory(rank), window.Part(rank).Unit
		part.maxDisp = uint(len(part.memory) / part.unit)
	}
	return d
}

func (d *directParts) of(rank int) *directPart {
	if i := rank - d.first; uint(i) < uint(len(d.parts)) {
		return &d.parts[i]
	}
	return nil
}

func (d *directParts) setLocked(rank int, locked bool) {
	if part := d.of(rank); part != nil && part.memory != nil {
		part.locked.Store(locked)
	}
}

func (d *directParts) setAllLocked(locked bool) {
	for i := range d.parts {
		d.setLocked(d.first+i, locked)
	}
}

// release lets the garbage collector have the memory. It needs the lock.
func (d *directParts) release() {
	for i := range d.parts {
		d.parts[i].memory = nil
	}
}

// shortcut returns the bytes of both ends of an access, or nil if it must go the
// long way. It needs the lock.
func (w *Win) shortcut(buf Buffer, at *Target) (near, far []byte) {
	part := w.direct.of(at.Rank)
	if part == nil || buf.typ == nil || !at.mirrors(buf) || !w.window.Sound() {
		return nil, nil
	}
	near, _ = buf.data().Contiguous()
	if len(near) == 0 || unsafe.Pointer(&near[0]) != buf.origin || !w.epochs.admit(at.Rank) {
		return nil, nil
	}
	return near, part.bytes(at.Disp, len(near))
}

// tryCount is the short way for FetchAndOp on a counter. It needs the lock.
func (w *Win) tryCount(rank, disp int, operand, result unsafe.Pointer) bool {
	const size = 8
	part := w.direct.of(rank)
	if part == nil || !w.epochs.admit(rank) {
		return false
	}
	before, ok := w.window.TryCount(rank, part.bytes(disp, size), *(*uint64)(operand))
	if ok {
		*(*uint64)(result) = before
		tally(&w.counts.FetchAndOp, size)
		w.visit()
	}
	return ok
}

// mirrors reports whether the target has the count and type of buf.
func (at *Target) mirrors(buf Buffer) bool {
	return at.Type == nil && at.Count == 0 || at.Type == buf.typ && at.Count == buf.count
}

// bytes returns n bytes at a displacement, or nil if p does not have them all.
func (p *directPart) bytes(disp, n int) []byte {
	if offset := disp * p.unit; uint(disp) <= p.maxDisp && n <= len(p.memory)-offset {
		return p.memory[offset : offset+n]
	}
	return nil
}
