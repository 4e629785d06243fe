package shm

import (
	"slices"

	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

// Making a segment and handing it round takes some hundred microseconds, and programs on Global
// Arrays make windows by the thousand. So the small segments of freed windows serve again.
const (
	mostSpares   = 16
	largestSpare = 256 << 10
)

// spares are segments that no window of this process lies in, the oldest first.
type spares []*segment

func (list *spares) keep(s *segment) {
	if *list = append(*list, s); len(*list) > mostSpares {
		(*list)[0].Release()
		*list = slices.Delete(*list, 0, 1)
	}
}

// take removes the latest of procs' segments that has room for size bytes, and not twice that.
func (list *spares) take(procs []int, size int) *segment {
	for i, s := range slices.Backward(*list) {
		if room := len(s.Bytes()); size <= room && room < 2*size && slices.Equal(s.procs, procs) {
			*list = slices.Delete(*list, i, i+1)
			return s
		}
	}
	return nil
}

func (list *spares) release() {
	for _, s := range *list {
		s.Release()
	}
	*list = nil
}

// wantsSpare reports whether a segment of that size may be a spare, or become one.
func (s *shared) wantsSpare(size int) bool {
	return len(s.procs) == s.window.Size() && size <= largestSpare
}

// obtain returns a segment that is zeroed once the ranks have passed their next barrier.
func (s *shared) obtain(size int) (node.Segment, error) {
	if s.wantsSpare(size) {
		if spare, err := s.agreeOnSpare(size); spare != nil || err != nil {
			return spare, err
		}
	}
	return s.component.host.Memory.Unless(s.window.Hopeless).Alloc(segmentName(s.window, "node"), s.procs, size)
}

// agreeOnSpare returns nil unless all ranks propose the same one, which shows that none still uses it.
func (s *shared) agreeOnSpare(size int) (node.Segment, error) {
	idSize := overlay.SizeOf[segmentID]()
	mine, all := overlay.Aligned(idSize), overlay.Aligned(idSize*len(s.procs))
	spare := s.component.spares.take(s.procs, size)
	if spare != nil {
		*overlay.Value[segmentID](mine) = spare.id
	}
	err := s.window.Allgather(mine, all)
	if spare == nil {
		return nil, err
	}
	if err != nil || slices.ContainsFunc(overlay.Slice[segmentID](all, len(s.procs)), func(id segmentID) bool { return id != spare.id }) {
		spare.Release()
		return nil, err
	}
	if s.procs[0] == s.component.host.Rank {
		clear(spare.Bytes()[:size])
	}
	return spare.Segment, nil
}
