package colltest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/base/schedule"
)

// simulation follows all ranks through one call.
//
// The order in which it runs them does not matter: messages between two ranks
// match in order and no range is touched in flight, so every order gives the
// same result, and the same deadlock if there is one.
type simulation struct {
	*scenario
	subject   string
	algorithm string

	ranks   []rank
	byIndex []*rank // by place in the world; nil outside the team
	ready   []*rank

	meetings map[meetingKey]*meeting
	choices  choices

	left, right, result []piece // room that is used again
}

func newSimulation(s *scenario, subject string) *simulation {
	return &simulation{scenario: s, subject: subject}
}

// unanimous is the refusal of a call by all ranks.
type unanimous struct{ error }

var errDirect = errors.New("its plan is direct")

func (s *simulation) run() error {
	if err := s.start(); err != nil {
		return err
	}
	for len(s.ready) > 0 {
		r := s.ready[len(s.ready)-1]
		s.ready = s.ready[:len(s.ready)-1]
		r.blocked = false
		if err := r.advance(); err != nil {
			return fmt.Errorf("%v: %w", r, err)
		}
	}
	if err := s.checkEnded(); err != nil {
		return err
	}
	return s.checkOutputs()
}

// start gives each rank its input and its plan.
func (s *simulation) start() error {
	s.ranks, s.byIndex = make([]rank, len(s.members)), make([]*rank, len(s.views))
	var firstChoice choice
	var refusal error
	inputStart := 0
	for i, call := range s.calls() {
		r := &s.ranks[i]
		*r = rank{sim: s, view: s.members[i], index: i, call: call, inputStart: inputStart}
		s.byIndex[r.view.Process(r.view.rank)] = r
		m := r.view.modules[slices.IndexFunc(r.view.modules, func(m module) bool { return m.component == s.subject })]
		plan, err := m.plan(&r.call)
		chosen := choice{s.subject, plan.Algorithm}
		if isRefusal(err) || errors.Is(err, errDirect) {
			chosen, refusal = choice{}, err
		} else if err != nil {
			s.algorithm = plan.Algorithm
			return fmt.Errorf("rank %d: %w", i, err)
		}
		if i == 0 {
			firstChoice, s.algorithm = chosen, plan.Algorithm
		} else if chosen != firstChoice {
			return fmt.Errorf("the ranks choose differently: rank 0 takes %v, and rank %d takes %v", firstChoice, i, chosen)
		}
		if refusal == nil {
			inputStart += r.begin(plan.Schedule)
			s.ready = append(s.ready, r)
		}
	}
	if refusal != nil {
		return unanimous{refusal}
	}
	s.choices.add(s.level, 0, firstChoice)
	return nil
}

// plan returns m's valid schedule for call.
func (m module) plan(call *coll.Call) (plan coll.Plan, err error) {
	defer guard(&err)
	if m.refusal != nil {
		return plan, m.refusal
	}
	switch plan, err = m.Plan(call); {
	case err != nil:
		return plan, err
	case plan.Algorithm == "":
		return plan, errors.New("the plan does not name its algorithm")
	case plan.Direct != nil && !call.Blocking:
		return plan, errors.New("a call that does not block is given a direct plan")
	case (plan.Direct != nil || plan.General != nil) && len(plan.Schedule.Steps) == 0:
		return plan, errDirect
	default:
		return plan, schedule.Validate(&plan.Schedule, call)
	}
}

func (s *simulation) checkEnded() error {
	const shown = 4
	var stuck []string
	for i := range s.ranks {
		if r := &s.ranks[i]; r.blocked && len(stuck) < shown {
			t := r.transfers[slices.IndexFunc(r.transfers, func(t transfer) bool { return !t.matched })]
			stuck = append(stuck, fmt.Sprintf("%v waits to %v", r, t.step))
		}
	}
	if stuck != nil {
		return fmt.Errorf("deadlock, if each send waits for its receive: %s", strings.Join(stuck, "; "))
	}
	for _, m := range s.meetings {
		if m.arrived != m.call.Size {
			return fmt.Errorf("only %d of %d ranks make the sub-call %v on %v", m.arrived, m.call.Size, m.call.Op, m.call.Attr.Group())
		}
	}
	return nil
}

// pattern is who sends to whom at some size: for each rank, its peers modulo 64.
type pattern struct {
	bytes int
	peers []uint64
}

// comparePattern checks that s talks as the same algorithms did at another size.
func (s *simulation) comparePattern(seen map[choices]pattern) error {
	sparse := []coll.Op{coll.Alltoallv, coll.Alltoallw, coll.Gatherv, coll.Scatterv}
	if slices.Contains(sparse, s.op) || s.op == coll.Allgatherv && s.comm.RemoteSize > 0 {
		return nil // an empty block need not travel
	}
	now := pattern{bytes: s.block(), peers: make([]uint64, len(s.ranks))}
	for i := range s.ranks {
		now.peers[i] = s.ranks[i].sentTo
	}
	if before, ok := seen[s.choices]; ok && !slices.Equal(before.peers, now.peers) {
		return fmt.Errorf("who talks to whom differs from the call of %d bytes, so ranks that disagree on the count "+
			"would hang: send empty messages too, or give the other pattern a name of its own", before.bytes)
	}
	seen[s.choices] = now
	return nil
}
