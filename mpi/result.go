package mpi

import "errors"

// result is the outcome of an operation.
type result struct {
	source, tag int32
	bytes       int
	err         *Error
}

func (r *result) get() (Status, error) {
	status := Status{Source: int(r.source), Tag: int(r.tag), Bytes: r.bytes}
	if r.err != nil {
		return status, r.err
	}
	return status, nil
}

func (r *result) set(status Status) {
	r.source, r.tag, r.bytes, r.err = int32(status.Source), int32(status.Tag), status.Bytes, nil
}

func (r *result) fail(reported error) { r.err, _ = errors.AsType[*Error](reported) }

// A Request must give its result for as long as anybody holds a copy, so only
// the garbage collector can tell when a result's place is free. To keep it out
// of a stream of messages, a request carries the result that is expected, and
// has a cell in a slab only for a surprise: an error, a wildcard, a short message.

// ticket names a cell, and the result that holds unless the cell has another.
type ticket struct {
	source, tag int32
	bytes       uint32
	cell        uint32
}

const cellsPerSlab = 256

// slab is shared by requests that were started one after another. Its cells are
// made with the first surprise, and never reused. The session's lock guards it.
type slab struct {
	cells []cell
}

type cell struct {
	result
	used bool
}

func (t ticket) expected() result { return result{source: t.source, tag: t.tag, bytes: int(t.bytes)} }

func (s *slab) store(t ticket, r result) {
	if r == t.expected() {
		return
	}
	if s.cells == nil {
		s.cells = make([]cell, cellsPerSlab)
	}
	s.cells[t.cell] = cell{r, true}
}

func (s *slab) load(t ticket) result {
	if s.cells != nil && s.cells[t.cell].used {
		return s.cells[t.cell].result
	}
	return t.expected()
}
