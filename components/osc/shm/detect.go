package shm

import (
	"slices"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

// finding is a rank's share of the meeting in Detect.
//
// Ordering rule: a rank writes segment and offset before it stores stage 1, and
// seesAll before stage 2. The others read each only after they have loaded that stage.
type finding struct {
	stage   atomic.Uint32
	seesAll bool
	segment segmentID
	offset  int
}

func meetingSize(localRanks int) int { return localRanks * overlay.SizeOf[finding]() }

func (s *shared) Detect(parts []osc.Part, own []byte) (bool, error) {
	findings := overlay.Slice[finding](s.meeting, len(s.procs))
	mine := &findings[slices.Index(s.procs, s.component.host.Rank)]
	home, offset := s.component.homeOf(own)
	if mine.offset = offset; home != nil {
		mine.segment = home.id
	}
	if err := s.meet(findings, mine); err != nil {
		return false, err
	}
	mine.seesAll = s.follow(findings, parts)
	if err := s.meet(findings, mine); err != nil {
		return false, err
	}
	for i := range findings {
		if !findings[i].seesAll {
			s.releaseFrom(1)
			return false, nil
		}
	}
	return true, nil
}

// meet is a barrier of the node's ranks.
func (s *shared) meet(findings []finding, mine *finding) error {
	w, stage := s.window, mine.stage.Add(1)
	for _, proc := range s.procs {
		s.component.host.Memory.Ring(proc)
	}
	for i, rank := range w.Local() {
		err := w.Await(rank, func() (bool, error) {
			if findings[i].stage.Load() >= stage {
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

// follow makes a view of each rank's part, and reports whether it could.
func (s *shared) follow(findings []finding, parts []osc.Part) bool {
	s.views = make([][]byte, len(findings))
	for i, rank := range s.window.Local() {
		size, f := parts[rank].Size, &findings[i]
		if size == 0 {
			continue
		}
		if home := s.component.allocated[f.segment]; home != nil {
			s.views[i] = home.view(f.offset, size)
			s.use(home)
		}
		if s.views[i] == nil {
			return false
		}
	}
	return true
}
