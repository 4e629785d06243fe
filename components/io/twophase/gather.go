package twophase

import (
	"cmp"
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/io"
)

// Short writes that lie side by side would queue for one lock in the file system.
// Up to these bounds it is quicker to send them to one rank, which makes one of them.
const (
	gatherBytes = 64 << 10
	gatherRanks = 256
)

// gatherable returns the extent that contiguous writes cover, if they tile it and are worth gathering.
func gatherable(spans []extent) (all extent, ok bool) {
	if len(spans) > gatherRanks {
		return all, false
	}
	sorted := slices.DeleteFunc(slices.Clone(spans), func(e extent) bool { return e.len() == 0 })
	slices.SortFunc(sorted, func(a, b extent) int { return cmp.Compare(a.lo, b.lo) })
	all = nowhere
	for i, span := range sorted {
		if i > 0 && span.lo != all.hi {
			return all, false
		}
		all = all.join(span)
	}
	return all, len(sorted) > 1 && all.len() <= gatherBytes
}

// gather has rank 0 write all the spans.
func (m *module) gather(a io.Access, spans []extent, all extent) error {
	if m.gathered == nil {
		m.gathered = make([]byte, gatherBytes)
	}
	if m.comm.Rank() > 0 {
		if a.Len() == 0 {
			return nil
		}
		_, err := m.comm.Sendrecv(m.gathered[:a.Data.Pack(m.gathered)], 0, nil, io.NoRank)
		return err
	}
	a.Insert(m.gathered, all.lo)
	for rank, span := range spans {
		if rank > 0 && span.len() > 0 {
			if _, err := m.comm.Sendrecv(nil, io.NoRank, m.gathered[span.lo-all.lo:span.hi-all.lo], rank); err != nil {
				return err
			}
		}
	}
	return m.Write(io.Contiguous(all.lo, datatype.Bytes(m.gathered[:all.len()])))
}
