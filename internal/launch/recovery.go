package launch

import (
	"fmt"
	"slices"

	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/rte/control"
)

// With recovery, a rank that dies between Init and Finalize does not end the job. Its death
// counts after all if the others turn out not to survive it.

// mayLose reports whether the job could go on without a rank that has died.
func (s *supervisor) mayLose(rank int) bool {
	return s.job.Settings.Recovery && s.ending.phase == running && s.status(rank).Unfinished() && !s.ranks[rank].aborted
}

func (s *supervisor) goOnAfter(c cause) {
	s.casualties = append(s.casualties, c)
	s.printer.announce("mpirun-go: " + c.reason + "; the job goes on without it")
}

// hostLost acts on the loss of the connection to a host, whose ranks end with it.
func (s *supervisor) hostLost(h *host, e node.Event) {
	w, lost := h.world, []int{}
	for _, r := range h.spec.Ranks {
		if !w.pmi.Status(r.Rank).Left {
			lost = append(lost, w.first+r.Rank)
		}
	}
	if len(lost) == 0 || slices.ContainsFunc(lost, func(rank int) bool { return !s.mayLose(rank) }) {
		s.hostFailed(h, e)
		return
	}
	if s.spawnFailed(w, fmt.Sprintf("on %s: %s", h.name, e.Data)) {
		return
	}
	for _, rank := range lost {
		w.pmi.Left(rank - w.first)
	}
	for _, rank := range lost {
		w.broadcast(control.RankDied{Rank: rank - w.first, Reason: "was lost with its host, " + h.name})
	}
	s.goOnAfter(cause{code: e.Number, reason: fmt.Sprintf("on %s: %s", h.name, e.Data), certainty: certain, rank: lost[0]})
}

// releaseStuck ends a job whose ranks wait in Init for one that has ended. Even with recovery
// there is no going on: they lack its address, and Init succeeds on all ranks or on none.
func (s *supervisor) releaseStuck(w *world) {
	absent, stuck := w.pmi.Stuck()
	if absent += w.first; !stuck || s.ending.cause != nil || w.calledOff() || w.hosts == nil {
		return
	}
	if i := slices.IndexFunc(s.casualties, func(c cause) bool { return c.rank == absent }); i >= 0 {
		c := s.casualties[i]
		c.reason += ", while other ranks waited for it in Init"
		s.fail(c)
		return
	}
	s.rankFailed(absent, cause{code: failureCode, reason: "exited while other ranks waited for it to join the job", certainty: likely})
}

// countCasualties blames a death for a job that has ended because of it.
func (s *supervisor) countCasualties() {
	if len(s.casualties) == 0 {
		return
	}
	if c := s.ending.cause; c != nil {
		if last := s.casualties[len(s.casualties)-1]; c.certainty == consequence {
			last.reason += ", and then " + c.reason
			s.ending.cause = &last
		}
		return
	}
	for rank := range s.ranks {
		if s.status(rank).Finalized {
			return
		}
	}
	first := s.casualties[0]
	first.reason += ", and no rank lived to finalize"
	s.ending.cause = &first
}
