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
	return s.job.Settings.Recovery && s.ending.phase == running && s.pmi.Status(rank).Unfinished() && !s.ranks[rank].aborted
}

func (s *supervisor) goOnAfter(c cause) {
	s.casualties = append(s.casualties, c)
	s.printer.announce("mpirun-go: " + c.reason + "; the job goes on without it")
}

// hostLost acts on the loss of the connection to a host, whose ranks end with it.
func (s *supervisor) hostLost(h *host, e node.Event) {
	var lost []int
	for _, r := range h.spec.Ranks {
		if !s.pmi.Status(r.Rank).Left {
			lost = append(lost, r.Rank)
		}
	}
	if len(lost) == 0 || slices.ContainsFunc(lost, func(rank int) bool { return !s.mayLose(rank) }) {
		s.hostFailed(h, e)
		return
	}
	for _, rank := range lost {
		s.pmi.Left(rank)
	}
	for _, rank := range lost {
		s.broadcast(control.RankDied{Rank: rank, Reason: "was lost with its host, " + h.name})
	}
	s.goOnAfter(cause{code: e.Number, reason: fmt.Sprintf("on %s: %s", h.name, e.Data), certainty: certain, rank: lost[0]})
}

// releaseStuck ends a job whose ranks wait in Init for one that has ended. Even with recovery
// there is no going on: they lack its address, and Init succeeds on all ranks or on none.
func (s *supervisor) releaseStuck() {
	absent, stuck := s.pmi.Stuck()
	if !stuck || s.ending.cause != nil {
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
		if s.pmi.Status(rank).Finalized {
			return
		}
	}
	first := s.casualties[0]
	first.reason += ", and no rank lived to finalize"
	s.ending.cause = &first
}
