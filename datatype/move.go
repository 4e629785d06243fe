package datatype

import "unsafe"

// direction says which way bytes go between memory and their packed form.
type direction bool

const (
	packing   direction = true
	unpacking direction = false
)

// run moves n adjacent bytes.
func (dir direction) run(mem, packed unsafe.Pointer, n int) {
	dst, src := mem, packed
	if dir == packing {
		dst, src = packed, mem
	}
	copy(unsafe.Slice((*byte)(dst), n), unsafe.Slice((*byte)(src), n))
}

// strided moves count runs of unit bytes.
func (dir direction) strided(mem unsafe.Pointer, memStride int, packed unsafe.Pointer, packedStride, unit, count int) {
	if dir == packing {
		copyStrided(packed, packedStride, mem, memStride, unit, count)
	} else {
		copyStrided(mem, memStride, packed, packedStride, unit, count)
	}
}

// maxFewRuns is the most runs that a plain loop moves in less time than it takes to find a better way.
const maxFewRuns = 64

func address(b []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(b)) }

// move moves len(packed) bytes of s, which starts at mem, from its packed byte at
// offset on: the rest of a unit, whole units, and the start of one more.
func (s *span) move(mem unsafe.Pointer, offset int, packed []byte, dir direction) {
	next, rest := s.seek(offset)
	if rest > 0 {
		n := min(s.unit-rest, len(packed))
		s.moveInUnit(unsafe.Add(mem, next*s.stride), rest, packed[:n], dir)
		next, packed = next+1, packed[n:]
	}
	if whole, _ := s.seek(len(packed)); whole > 0 {
		s.moveUnits(unsafe.Add(mem, next*s.stride), whole, packed, dir)
		next, packed = next+whole, packed[whole*s.unit:]
	}
	if len(packed) > 0 {
		s.moveInUnit(unsafe.Add(mem, next*s.stride), 0, packed, dir)
	}
}

// moveInUnit moves part or all of the one unit at mem.
func (s *span) moveInUnit(mem unsafe.Pointer, offset int, packed []byte, dir direction) {
	if s.inner == nil {
		dir.run(unsafe.Add(mem, offset), address(packed), len(packed))
		return
	}
	i := 0
	if offset > 0 {
		i = s.find(offset)
		offset -= s.inner[i].start
	}
	for ; len(packed) > 0; i++ {
		part := &s.inner[i]
		n := min(part.size-offset, len(packed))
		if part.isRun() {
			dir.run(unsafe.Add(mem, part.disp+offset), address(packed), n)
		} else {
			part.move(unsafe.Add(mem, part.disp), offset, packed[:n], dir)
		}
		offset, packed = 0, packed[n:]
	}
}

// Small records, such as padded structs, are moved a field at a time, which
// turns many short copies into a few strided loops. A batch stays in the L1 cache.
const (
	maxRecordSize = 128
	recordBatch   = 64
)

// moveUnits moves count whole units, the first at mem.
func (s *span) moveUnits(mem unsafe.Pointer, count int, packed []byte, dir direction) {
	switch {
	case s.inner == nil:
		done := dir.vector(mem, s.stride, address(packed), s.unit, count)
		dir.strided(unsafe.Add(mem, done*s.stride), s.stride, address(packed[done*s.unit:]), s.unit, s.unit, count-done)
	case s.unit <= maxRecordSize && count >= 4:
		for i := 0; i < count; i += recordBatch {
			s.moveFields(unsafe.Add(mem, i*s.stride), address(packed[i*s.unit:]), s, min(recordBatch, count-i), dir)
		}
	default:
		for i := range count {
			s.moveInUnit(unsafe.Add(mem, i*s.stride), 0, packed[i*s.unit:][:s.unit], dir)
		}
	}
}

// moveFields moves one unit of s in each of count units of record, which encloses it.
func (s *span) moveFields(mem, packed unsafe.Pointer, record *span, count int, dir direction) {
	if s.inner == nil {
		dir.strided(mem, record.stride, packed, record.unit, s.unit, count)
		return
	}
	for i := range s.inner {
		part := &s.inner[i]
		for disp, done := part.disp, 0; done < part.size; disp, done = disp+part.stride, done+part.unit {
			part.moveFields(unsafe.Add(mem, disp), unsafe.Add(packed, part.start+done), record, count, dir)
		}
	}
}
