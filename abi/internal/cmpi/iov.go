package cmpi

import (
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// segment is MPIX_Iov: adjacent bytes of a datatype.
type segment struct{ disp, length int }

// segments yields those of one item, in the order of packing, each as long as can be.
func (t *typeObject) segments(yield func(segment) bool) {
	var s segment
	for offset := 0; offset < t.Size(); {
		disp, n := t.RunAt(offset)
		n = min(n, t.Size()-offset)
		if offset += n; s.length > 0 && disp == s.disp+s.length {
			s.length += n
			continue
		}
		if s.length > 0 && !yield(s) {
			return
		}
		s = segment{disp, n}
	}
	if s.length > 0 {
		yield(s)
	}
}

// segmentsWithin counts the whole segments in the first so many bytes, or in all if that is negative.
func (t *typeObject) segmentsWithin(limit int) (count, bytes int) {
	for s := range t.segments {
		if limit >= 0 && bytes+s.length > limit {
			break
		}
		count, bytes = count+1, bytes+s.length
	}
	return count, bytes
}

func (c *call) putSegments(t *typeObject, skip int, to Word, room int) (stored int, _ error) {
	if skip < 0 {
		return 0, mpierr.New(mpi.ErrArg, "the index of the first segment, %d, is negative", skip)
	}
	if !c.readable(to, room) {
		return 0, c.err
	}
	for s := range t.segments {
		if stored == room {
			break
		}
		if skip--; skip < 0 {
			array[segment](to, room)[stored] = s
			stored++
		}
	}
	return stored, nil
}
