package mpi

import "errors"

// result is the outcome of an operation.
type result struct {
	source, tag int32
	bytes       int
	err         *requestError
}

func (r *result) get() (Status, error) {
	status := Status{Source: int(r.source), Tag: int(r.tag), Bytes: r.bytes}
	if r.err != nil {
		return status, r.err.err
	}
	return status, nil
}

// look is for whoever takes the error on the application's behalf.
func (r *result) look() {
	if r.err != nil {
		r.err.look()
	}
}

func (r *result) set(status Status) {
	r.source, r.tag, r.bytes, r.err = int32(status.Source), int32(status.Tag), status.Bytes, nil
}

func (r *result) fail(reported error) {
	r.err = new(requestError)
	r.err.err, _ = errors.AsType[*Error](reported)
}

// A Request must give its result for as long as anybody holds a copy, so only
// the garbage collector can tell when a result's place is free. To keep it out
// of a stream of messages, a request carries the result that is expected, and
// has a cell in a slab only for a surprise: an error, a wildcard, a short message.

// ticket names a cell, and the result that holds unless the cell has another.
// The compiler moves a Request field by field, so each of these holds two numbers.
type ticket struct {
	sourceAndTag, bytesAndCell pair
}

type pair uint64

func pairOf(first, second int32) pair { return pair(uint32(first)) | pair(second)<<32 }

func (p pair) first() int32  { return int32(p) }
func (p pair) second() int32 { return int32(p >> 32) }

func (t ticket) bytes() int  { return int(uint32(t.bytesAndCell)) }
func (t ticket) cell() int32 { return t.bytesAndCell.second() }

const cellsPerSlab = 256

// slab is shared by requests that were started one after another. Its cells are
// made with the first surprise, and never reused. The instance's lock guards it.
type slab struct {
	cells []cell
}

type cell struct {
	result
	used    bool
	checked *checkedCall // until the result is looked at
}

func (t ticket) expected() result {
	return result{source: t.sourceAndTag.first(), tag: t.sourceAndTag.second(), bytes: t.bytes()}
}

func (s *slab) store(t ticket, r result) {
	if r == t.expected() {
		return
	}
	c := s.cell(t)
	c.result, c.used = r, true
}

func (s *slab) cell(t ticket) *cell {
	if s.cells == nil {
		s.cells = make([]cell, cellsPerSlab)
	}
	return &s.cells[t.cell()]
}

func (s *slab) load(t ticket) result {
	if s.cells != nil && s.cells[t.cell()].used {
		return s.cells[t.cell()].result
	}
	return t.expected()
}
