package shm

import (
	"os"
	"slices"

	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

// shared is an osc.Node, and an osc.Screener.
type shared struct {
	component *component
	window    osc.Window
	procs     []int

	made       *segment
	detections []byte // for Detect
	locks      []byte // for the module, if the window is all on this node
	used       []*segment
	views      [][]byte
}

// Init implements osc.Hooks.
func (c *component) Init(w osc.Window) (osc.Node, error) {
	return &shared{component: c, window: w, procs: procsOf(w)}, nil
}

func (s *shared) Detectable(own []byte) bool {
	home, _ := s.component.homeOf(own)
	return home != nil || len(own) == 0
}

// Gather makes the segment, with room for all that may follow. What is not used takes no memory.
func (s *shared) Gather(parts []osc.Part, scratchSize int) ([]osc.Part, []byte, error) {
	w, c, page := s.window, s.component, os.Getpagesize()
	lockSize := 0
	if len(s.procs) == w.Size() {
		lockSize = w.Size() * blockSize(w.Size())
	}
	var p plan
	scratch, table := p.add(scratchSize), p.add(overlay.SizeOf[osc.Part]()*len(parts))
	detections, locks := p.add(detectionsSize(len(s.procs))), p.add(lockSize)
	start := roundUp(p.size, page)
	size := start
	if flavor := w.Flavor(); flavor == osc.FlavorAllocate || flavor == osc.FlavorShared {
		for _, rank := range w.Local() {
			size += roundUp(parts[rank].Size, page)
		}
	}
	memory, err := s.obtain(size)
	if err != nil {
		return nil, nil, err
	}
	if w.Err() != nil { // it was closed meanwhile
		memory.Release()
		return nil, nil, w.Err()
	}
	all := memory.Bytes()[:size]
	s.made = &segment{Segment: memory, id: segmentID{w.Context(), s.procs[0]}, procs: s.procs, parts: all[start:]}
	s.made.reusable = s.wantsSpare(len(memory.Bytes())) && w.Foreign()
	s.detections, s.locks = all[detections:locks], all[locks:][:lockSize]
	s.use(s.made)
	c.nodes[w.Context()] = s

	common := overlay.Slice[osc.Part](all[table:], len(parts))
	if s.procs[0] == c.host.Rank {
		copy(common, parts)
	}
	return common, all[scratch:][:scratchSize], nil
}

func (s *shared) Allocate(parts []osc.Part, align int) error {
	s.component.allocated[s.made.id] = s.made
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

func (s *shared) Query(i int) []byte { return s.views[i] }

// releaseFrom ends the use of all segments but the first n.
func (s *shared) releaseFrom(n int) {
	for _, home := range s.used[n:] {
		// A transport knows of the parts only.
		home.inTransit = home.inTransit || s.window.InTransit() && len(home.parts) > 0
		s.component.release(home)
	}
	s.used, s.views = s.used[:n], nil
}

func (s *shared) Free() {
	if s.made != nil {
		delete(s.component.allocated, s.made.id)
		delete(s.component.nodes, s.window.Context())
		s.releaseFrom(0)
	}
}
