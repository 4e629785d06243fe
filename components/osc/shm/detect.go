package shm

import (
	"slices"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

// detection is what a rank tells the others of its node in Detect.
//
// Ordering rule: a rank writes segment and offset before it stores stage 1, and
// seesAll before stage 2. The others read each only after they have loaded that stage.
type detection struct {
	stage   atomic.Uint32
	seesAll bool
	segment segmentID
	offset  int
}

func detectionsSize(localRanks int) int { return localRanks * overlay.SizeOf[detection]() }

func (s *shared) Detect(parts []osc.Part, own []byte) (bool, error) {
	detections := overlay.Slice[detection](s.detections, len(s.procs))
	mine := &detections[slices.Index(s.procs, s.component.host.Rank)]
	home, offset := s.component.homeOf(own)
	if mine.offset = offset; home != nil {
		mine.segment = home.id
	}
	if err := s.barrier(detections, mine); err != nil {
		return false, err
	}
	mine.seesAll = s.mapParts(detections, parts)
	if err := s.barrier(detections, mine); err != nil {
		return false, err
	}
	for i := range detections {
		if !detections[i].seesAll {
			s.releaseFrom(1)
			return false, nil
		}
	}
	return true, nil
}

// barrier is among the node's ranks.
func (s *shared) barrier(detections []detection, mine *detection) error {
	w, stage := s.window, mine.stage.Add(1)
	for _, proc := range s.procs {
		s.component.host.Memory.Ring(proc)
	}
	for i, rank := range w.Local() {
		err := w.Await(rank, func() (bool, error) {
			if detections[i].stage.Load() >= stage {
				return true, nil
			}
			if err := w.Watch(rank); err != nil {
				return false, err
			}
			return false, w.Hopeless()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// mapParts makes a view of each rank's part, and reports whether it could.
func (s *shared) mapParts(detections []detection, parts []osc.Part) bool {
	s.views = make([][]byte, len(detections))
	for i, rank := range s.window.Local() {
		size, d := parts[rank].Size, &detections[i]
		if size == 0 {
			continue
		}
		if home := s.component.allocated[d.segment]; home != nil {
			s.views[i] = home.view(d.offset, size)
			s.use(home)
		}
		if s.views[i] == nil {
			return false
		}
	}
	return true
}
