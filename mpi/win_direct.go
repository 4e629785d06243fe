package mpi

import (
	"encoding/binary"
	"sync/atomic"
	"unsafe"

	"github.com/ompi-go/ompi-go/framework/osc"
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

func newDirectParts(window *osc.Window, module osc.Module) directParts {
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
	if part == nil || buf.typ == nil || !w.window.Sound() || uint(at.Disp) > part.maxDisp {
		return nil, nil
	}
	if (at.Type != nil || at.Count != 0) && (at.Type != buf.typ || at.Count != buf.count) {
		return nil, nil
	}
	near, _ = buf.data().Contiguous()
	offset := at.Disp * part.unit
	if len(near) == 0 || unsafe.Pointer(&near[0]) != buf.origin || len(near) > len(part.memory)-offset || !w.epochs.admit(at.Rank) {
		return nil, nil
	}
	return near, part.memory[offset:][:len(near)]
}

// fetchAndAdd is FetchAndOp with Sum on what shortcut gave. It reports whether it could.
func (w *Win) fetchAndAdd(rank int, cell, addend []byte, result Buffer) bool {
	switch order := binary.NativeEndian; len(addend) {
	case 8:
		before, ok := w.window.TryAdd(rank, cell, result.typ, order.Uint64(addend))
		if !ok {
			return false
		}
		order.PutUint64((*[8]byte)(result.origin)[:], before)
	case 4:
		before, ok := w.window.TryAdd(rank, cell, result.typ, uint64(order.Uint32(addend)))
		if !ok {
			return false
		}
		order.PutUint32((*[4]byte)(result.origin)[:], uint32(before))
	default:
		return false
	}
	tally(&w.counts.FetchAndOp, len(cell))
	w.visit()
	return true
}
