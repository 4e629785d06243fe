package io

import (
	"iter"
	"sort"

	"github.com/ompi-go/ompi-go/datatype"
)

// Access is some bytes in memory, and their places in a file, which ascend. It never lists
// them, so it is small however many pieces it has. The zero Access is empty.
type Access struct {
	// Data is the bytes in memory.
	Data datatype.Data

	filetype   *datatype.Type
	disp, from int
}

// Contiguous returns the access that puts data at an offset in the file.
func Contiguous(offset int, data datatype.Data) Access {
	return Through(offset, datatype.Byte, 0, data)
}

// Through returns the access that puts data where a view has its packed bytes, from the given one on.
// The view is items of filetype from the offset disp on, and the bytes in question must ascend.
func Through(disp int, filetype *datatype.Type, from int, data datatype.Data) Access {
	return Access{data, filetype, disp, from}
}

// Len returns the number of bytes.
func (a Access) Len() int { return a.Data.Len() }

// Offset returns the place of the i-th byte.
func (a Access) Offset(i int) int {
	disp, _ := a.filetype.RunAt(a.from + i)
	return a.disp + disp
}

// Span returns the place of the first byte and that after the last, or two zeros.
func (a Access) Span() (lo, hi int) {
	if a.Len() == 0 {
		return 0, 0
	}
	return a.Offset(0), a.Offset(a.Len()-1) + 1
}

// Slice returns the bytes from one index up to another, or as many of them as a has.
func (a Access) Slice(from, to int) Access {
	a.Data, a.from = a.Data.Slice(from, to), a.from+max(from, 0)
	return a
}

// Before returns how many of the bytes lie before an offset in the file.
func (a Access) Before(offset int) int {
	switch lo, hi := a.Span(); {
	case offset <= lo:
		return 0
	case offset >= hi:
		return a.Len()
	case hi-lo == a.Len():
		return offset - lo
	default:
		return sort.Search(min(a.Len(), offset-lo), func(i int) bool { return a.Offset(i) >= offset })
	}
}

// Within returns the part that lies from one offset in the file up to another.
func (a Access) Within(lo, hi int) Access { return a.Slice(a.Before(lo), a.Before(hi)) }

// Strides yields the places in order, counted from the offset base.
func (a Access) Strides(base int) iter.Seq[datatype.Strided] {
	return func(yield func(datatype.Strided) bool) {
		for s := range a.filetype.Strides(a.from, a.from+a.Len()) {
			if s.Disp += a.disp - base; !yield(s) {
				return
			}
		}
	}
}

// Runs yields the longest parts that are contiguous in the file.
func (a Access) Runs(yield func(offset int, data datatype.Data) bool) {
	var start, end, done int
	flush := func() bool {
		done += end - start
		return end == start || yield(start, a.Data.Slice(done-(end-start), done))
	}
	for s := range a.Strides(0) {
		for i := range s.Count {
			if at := s.Disp + i*s.Stride; at != end {
				if !flush() {
					return
				}
				start, end = at, at
			}
			end += s.Len
		}
	}
	flush()
}

// stageSize keeps data that has gaps both in memory and in the file in the first cache, between its two copies.
const stageSize = 16 << 10

// Insert copies the data into an image of the file from the offset base on, which must hold all its places.
func (a Access) Insert(image []byte, base int) {
	if data, contiguous := a.Data.Contiguous(); contiguous {
		a.insert(image, base, data)
		return
	}
	stage := make([]byte, stageSize)
	for from := 0; from < a.Len(); from += stageSize {
		part := a.Slice(from, from+stageSize)
		part.insert(image, base, stage[:part.Data.Pack(stage)])
	}
}

func (a Access) insert(image []byte, base int, data []byte) {
	for s := range a.Strides(base) {
		s.Unpack(image, data)
		data = data[s.Size():]
	}
}

// Extract is the reverse of Insert.
func (a Access) Extract(image []byte, base int) {
	if data, contiguous := a.Data.Contiguous(); contiguous {
		a.extract(image, base, data)
		return
	}
	stage := make([]byte, stageSize)
	for from := 0; from < a.Len(); from += stageSize {
		part := a.Slice(from, from+stageSize)
		part.extract(image, base, stage)
		part.Data.Unpack(stage)
	}
}

func (a Access) extract(image []byte, base int, data []byte) {
	for s := range a.Strides(base) {
		s.Pack(data, image)
		data = data[s.Size():]
	}
}
