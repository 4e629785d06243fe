package shm

import (
	"cmp"
	"slices"

	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

// segment is the memory of an allocated window. It lasts as long as any window lies in it.
type segment struct {
	node.Segment
	id        segmentID
	users     int
	inTransit bool // in some window that has ended
}

// segmentID is the same in all processes that map a segment.
type segmentID struct {
	context uint64
	maker   int
}

func (s *segment) release(inTransit bool) {
	s.users--
	s.inTransit = s.inTransit || inTransit
	switch {
	case s.users > 0:
	case s.inTransit:
		s.Retire()
	default:
		s.Release()
	}
}

// shared is an osc.Node.
type shared struct {
	component *component
	window    osc.Window
	procs     []int
	group     node.Group
	table     node.Segment
	made      *segment
	used      []*segment
	views     [][]byte
}

// Init implements osc.Hooks.
func (c *component) Init(w osc.Window) (osc.Node, error) {
	s := &shared{component: c, window: w, procs: procsOf(w)}
	var err error
	if s.group, err = c.host.Memory.Unless(w.Hopeless).Group(segmentName(w, "node"), s.procs); err != nil {
		return nil, err
	}
	return s, nil
}

// alloc makes a segment, unless the window is closed while it waits.
func (s *shared) alloc(size int) (node.Segment, error) {
	memory, err := s.group.Alloc(size)
	if err == nil && s.window.Err() != nil {
		memory.Release()
		return nil, s.window.Err()
	}
	return memory, err
}

func (s *shared) Gather(parts []osc.Part, scratch int) (_ []osc.Part, _ []byte, err error) {
	start := roundUp(scratch, overlay.CacheLine)
	if s.table, err = s.alloc(start + overlay.SizeOf[osc.Part]()*len(parts)); err != nil {
		return nil, nil, err
	}
	table := overlay.Slice[osc.Part](s.table.Bytes()[start:], len(parts))
	if s.procs[0] == s.component.host.Rank {
		copy(table, parts)
	}
	return table, s.table.Bytes()[:scratch], nil
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

func (s *shared) Allocate(parts []osc.Part, align int) error {
	total := 0
	for _, rank := range s.window.Local() {
		total += roundUp(parts[rank].Size, align)
	}
	memory, err := s.alloc(total)
	if err != nil {
		return err
	}
	s.made = &segment{Segment: memory, id: segmentID{s.window.Context(), s.procs[0]}}
	s.component.segments = append(s.component.segments, s.made)
	s.use(s.made)
	offset := 0
	for _, rank := range s.window.Local() {
		s.views = append(s.views, s.made.view(offset, parts[rank].Size))
		offset += roundUp(parts[rank].Size, align)
	}
	return nil
}

func (s *shared) use(home *segment) {
	if !slices.Contains(s.used, home) {
		home.users++
		s.used = append(s.used, home)
	}
}

// view returns some bytes of s, or nil if they are none or not all there.
func (s *segment) view(offset, size int) []byte {
	if size == 0 || offset < 0 || offset > len(s.Bytes())-size {
		return nil
	}
	return s.Bytes()[offset : offset+size : offset+size]
}

// finding is what a rank puts in its slot during Detect. It writes seesAll
// between the two barriers, and the rest before the first.
type finding struct {
	segment segmentID
	offset  int
	seesAll bool
}

func (s *shared) Detect(parts []osc.Part, own []byte) (bool, error) {
	findings := make([]*finding, len(s.procs))
	for i := range findings {
		slot, err := s.group.Query(i)
		if err != nil {
			return false, err
		}
		findings[i] = overlay.Value[finding](slot)
	}
	mine := findings[slices.Index(s.procs, s.component.host.Rank)]
	mine.offset = -1
	for _, home := range s.component.segments {
		if offset := overlay.Address(own) - overlay.Address(home.Bytes()); home.view(offset, len(own)) != nil {
			mine.segment, mine.offset = home.id, offset
		}
	}
	if err := cmp.Or(s.group.Barrier(), s.window.Err()); err != nil {
		return false, err
	}
	mine.seesAll = s.follow(findings, parts)
	if err := cmp.Or(s.group.Barrier(), s.window.Err()); err != nil {
		return false, err
	}
	if slices.ContainsFunc(findings, func(f *finding) bool { return !f.seesAll }) {
		s.releaseSegments()
		return false, nil
	}
	return true, nil
}

// follow makes a view of each rank's part, and reports whether it could.
func (s *shared) follow(findings []*finding, parts []osc.Part) bool {
	s.views = make([][]byte, len(findings))
	for i, f := range findings {
		size := parts[s.window.Local()[i]].Size
		if size == 0 {
			continue
		}
		for _, home := range s.component.segments {
			if home.id == f.segment {
				s.views[i] = home.view(f.offset, size)
				s.use(home)
			}
		}
		if s.views[i] == nil {
			return false
		}
	}
	return true
}

func (s *shared) Query(i int) []byte { return s.views[i] }

func (s *shared) releaseSegments() {
	for _, home := range s.used {
		home.release(s.window.InTransit())
	}
	s.used, s.views = nil, nil
}

func (s *shared) Free() {
	s.component.segments = slices.DeleteFunc(s.component.segments, func(other *segment) bool { return other == s.made })
	s.releaseSegments()
	if s.table != nil {
		s.table.Release()
	}
	s.group.Close()
}
