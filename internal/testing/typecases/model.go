package typecases

import (
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
)

// Entry is a basic type or a marker at a displacement.
type Entry struct {
	Basic      string
	Disp, Size int
}

// Map is a type map, written out in full as the standard defines it. It shares no
// logic with package datatype.
type Map []Entry

// Map expands s.
func (s *Spec) Map() Map {
	if basic, ok := basics[s.Kind]; ok {
		return Map{{Basic: s.Kind, Size: basic.size}}
	}
	var m, base Map
	if s.Base != nil {
		base = s.Base.Map()
	}
	_, extent := base.Extent()
	unit := 1 // of strides and displacements
	if s.Kind == "vector" || s.Kind == "indexed" || s.Kind == "indexed_block" {
		unit = extent
	}
	switch s.Kind {
	case "dup":
		return base
	case "resized":
		return base.resized(s.LB, s.Extent)
	case "contiguous":
		return base.items(s.Count, 0)
	case "vector", "hvector":
		for i := range s.Count {
			m = append(m, base.items(s.Blocklen, i*s.Stride*unit)...)
		}
	case "subarray", "darray":
		for i := range product(s.Sizes) {
			if s.selects(i) {
				m = append(m, base.items(1, i*extent)...)
			}
		}
		return m.resized(0, product(s.Sizes)*extent)
	default:
		for i, disp := range s.Displs {
			blocklen := s.Blocklen
			if s.Blocklens != nil {
				blocklen = s.Blocklens[i]
			}
			if s.Types != nil {
				base = s.Types[i].Map()
			}
			m = append(m, base.items(blocklen, disp*unit)...)
		}
	}
	return m
}

// selects reports whether a subarray or darray has the item at a position in memory.
func (s *Spec) selects(position int) bool {
	for d, size := range s.Sizes {
		faster := s.Sizes[d+1:]
		if s.Order == "fortran" {
			faster = s.Sizes[:d]
		}
		index := position / product(faster) % size
		if s.Kind == "subarray" {
			if index < s.Starts[d] || index >= s.Starts[d]+s.Subsizes[d] {
				return false
			}
			continue
		}
		procs, block := s.Grid[d], s.Dargs[d]
		switch {
		case s.Distribs[d] == datatype.DistributeNone:
			block = size
		case block == datatype.DefaultDarg && s.Distribs[d] == datatype.DistributeBlock:
			block = (size + procs - 1) / procs
		case block == datatype.DefaultDarg:
			block = 1
		}
		if index/block%procs != s.Rank/product(s.Grid[d+1:])%procs {
			return false
		}
	}
	return true
}

// items returns count copies of m, one extent apart from disp on.
func (m Map) items(count, disp int) Map {
	_, extent := m.Extent()
	var all Map
	for i := range count {
		for _, e := range m {
			e.Disp += disp + i*extent
			all = append(all, e)
		}
	}
	return all
}

func (m Map) resized(lb, extent int) Map {
	return append(m.Data(1), Entry{Basic: "lb", Disp: lb}, Entry{Basic: "ub", Disp: lb + extent})
}

// Data returns the entries of count items in pack order, without the markers.
func (m Map) Data(count int) Map {
	return slices.DeleteFunc(m.items(count, 0), func(e Entry) bool { return e.Size == 0 })
}

// reach returns where the lowest entry starts and the highest ends.
func (m Map) reach() (lo, hi int) {
	for i, e := range m {
		if i == 0 {
			lo, hi = e.Disp, e.Disp
		}
		lo, hi = min(lo, e.Disp), max(hi, e.Disp+e.Size)
	}
	return lo, hi
}

// Extent returns the lower bound and the extent.
func (m Map) Extent() (lb, extent int) {
	var lbs, ubs []int
	align := 1
	for _, e := range m {
		switch e.Basic {
		case "lb":
			lbs = append(lbs, e.Disp)
		case "ub":
			ubs = append(ubs, e.Disp)
		}
		align = max(align, e.Size)
	}
	lb, ub := m.reach()
	if lbs != nil {
		lb = slices.Min(lbs)
	}
	if ubs != nil {
		return lb, slices.Max(ubs) - lb
	}
	for (ub-lb)%align != 0 {
		ub++
	}
	return lb, ub - lb
}

// TrueExtent returns the bounds of the data alone.
func (m Map) TrueExtent() (lb, extent int) {
	lo, hi := m.Data(1).reach()
	return lo, hi - lo
}

// Single returns the one basic type of the data and how often it occurs, or "" and 0.
func (m Map) Single() (basic string, elements int) {
	data := m.Data(1)
	if len(data) == 0 || slices.ContainsFunc(data, func(e Entry) bool { return e.Basic != data[0].Basic }) {
		return "", 0
	}
	return data[0].Basic, len(data)
}

// Offsets returns the displacement of each packed byte of count items.
func (m Map) Offsets(count int) []int {
	var offsets []int
	for _, e := range m.Data(count) {
		for i := range e.Size {
			offsets = append(offsets, e.Disp+i)
		}
	}
	return offsets
}

// Overlaps reports whether count items name a byte twice, so that they may be
// sent but not received into.
func (m Map) Overlaps(count int) bool {
	offsets := m.Offsets(count)
	slices.Sort(offsets)
	return len(slices.Compact(offsets)) < len(offsets)
}

// Buffer returns the length of the smallest buffer that holds count items and
// displacement 0, and where that origin lies in it: at a multiple of 8.
func (m Map) Buffer(count int) (length, origin int) {
	lo, hi := m.Data(count).reach()
	origin = (max(-lo, 0) + 7) &^ 7
	return origin + max(hi, 0), origin
}

// Pack returns the packed bytes of count items with displacement 0 at mem[origin].
func (m Map) Pack(mem []byte, origin, count int) []byte {
	var packed []byte
	for _, offset := range m.Offsets(count) {
		packed = append(packed, mem[origin+offset])
	}
	return packed
}

// Unpack is the reverse of Pack. packed may end early.
func (m Map) Unpack(mem []byte, origin, count int, packed []byte) {
	for i, offset := range m.Offsets(count)[:len(packed)] {
		mem[origin+offset] = packed[i]
	}
}
