package datatype

import "unsafe"

// direction says which way bytes go between memory and their packed form.
type direction bool

const (
	packing   direction = true
	unpacking direction = false
)

// order returns which of the two is written, and which is read.
func (dir direction) order(mem, packed unsafe.Pointer) (dst, src unsafe.Pointer) {
	if dir == packing {
		return packed, mem
	}
	return mem, packed
}

// run moves n adjacent bytes.
func (dir direction) run(mem, packed unsafe.Pointer, n int) {
	dst, src := dir.order(mem, packed)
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
	end, tail := s.seek(offset + len(packed))
	if rest > 0 {
		n := min(s.length(next)-rest, len(packed))
		s.moveInUnit(unsafe.Add(mem, s.place(next)), rest, packed[:n], dir)
		next, packed = next+1, packed[n:]
	}
	if next < end {
		s.moveUnits(mem, next, end-next, packed, dir)
	}
	if next <= end && tail > 0 {
		s.moveInUnit(unsafe.Add(mem, s.place(end)), 0, packed[len(packed)-tail:], dir)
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

// Records, such as padded structs, are moved a field at a time, which turns many
// short copies into a few loops. A batch stays in the L1 cache.
const (
	maxRecordSize = 128 // whatever it is made of
	maxFieldsSize = 512 // if it is a list of fields
	recordBatch   = 64
)

func (s *span) isRecord() bool {
	return s.unit <= maxRecordSize || s.unit <= maxFieldsSize && (len(s.inner) > 1 || s.inner[0].ragged())
}

// moveUnits moves count whole units of s, which starts at mem, from the first'th on.
func (s *span) moveUnits(mem unsafe.Pointer, first, count int, packed []byte, dir direction) {
	switch {
	case s.ragged():
		dir.ragged(mem, s.table.places[first:][:count], s.stride, address(packed), s.table.starts[first:], s.unit)
	case s.inner == nil && s.table == nil:
		done := dir.vector(unsafe.Add(mem, first*s.stride), s.stride, address(packed), s.unit, count)
		batch{s, first + done, count - done, dir}.moveRun(mem, address(packed[done*s.unit:]), s.unit)
	case s.inner == nil:
		batch{s, first, count, dir}.moveRun(mem, address(packed), s.unit)
	case count >= 4 && s.isRecord():
		for i := 0; i < count; i += recordBatch {
			batch{s, first + i, min(recordBatch, count-i), dir}.moveFields(mem, address(packed[i*s.unit:]), s.inner)
		}
	case len(s.inner) == 1:
		// The rows of a subarray, say, of which each would otherwise be sought into.
		row := &s.inner[0]
		units := row.repetitions()
		for i := range count {
			row.moveUnits(unsafe.Add(mem, s.place(first+i)+row.disp), 0, units, packed[i*s.unit:], dir)
		}
	default:
		for i := range count {
			s.moveInUnit(unsafe.Add(mem, s.place(first+i)), 0, packed[i*s.unit:][:s.unit], dir)
		}
	}
}

// batch is count units of record, from the first'th on. Its methods move the same
// part of each. They are given where that lies in the record's very first unit,
// and where the packed bytes of the batch have it first.
type batch struct {
	record       *span
	first, count int
	dir          direction
}

func (b batch) moveRun(mem, packed unsafe.Pointer, n int) {
	if r := b.record; r.table != nil {
		b.dir.listed(mem, r.table.places[b.first:][:b.count], r.stride, packed, r.unit, n)
	} else {
		b.dir.strided(unsafe.Add(mem, b.first*r.stride), r.stride, packed, r.unit, n, b.count)
	}
}

func (b batch) moveFields(mem, packed unsafe.Pointer, fields []span) {
	for i := range fields {
		field := &fields[i]
		for repetition, done := 0, 0; done < field.size; repetition++ {
			at, to, n := unsafe.Add(mem, field.disp+field.place(repetition)), unsafe.Add(packed, field.start+done), field.length(repetition)
			if done += n; field.inner == nil {
				b.moveRun(at, to, n)
			} else {
				b.moveFields(at, to, field.inner)
			}
		}
	}
}
