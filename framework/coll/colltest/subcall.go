package colltest

import (
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/base/schedule"
)

// choice is who serves a call. The zero choice is a refusal.
type choice struct{ component, algorithm string }

func (c choice) String() string {
	if c == (choice{}) {
		return "no schedule"
	}
	return c.component + "/" + c.algorithm
}

// choices is a hash of the choices made in a call and all its sub-calls, in any order.
type choices uint64

func (c *choices) add(level coll.Group, leader int, chosen choice) {
	hash := fnv.New64()
	_, _ = hash.Write([]byte(chosen.String())) // it never fails
	*c += choices(mix(mix(hash.Sum64()+uint64(level)) + uint64(leader)))
}

// meetingKey names a sub-call: the n-th on one subgroup.
type meetingKey struct {
	level     coll.Group
	leader, n int
}

// meeting is a sub-call, as the first rank to reach it made it.
type meeting struct {
	call    *coll.Call
	chosen  choice
	first   int
	arrived int
}

// descend starts a sub-call.
func (r *rank) descend(sub *coll.SubCall) error {
	parent, group := r.top(), r.view.Subgroup(sub.Group)
	call, err := schedule.Sub(parent.call, sub, group)
	if err != nil {
		return err
	}
	plan, chosen, err := r.dispatch(&call)
	if err != nil {
		return err
	}
	key := meetingKey{level: sub.Group, leader: group.CommRank(0)}
	for _, level := range r.visited {
		if level == sub.Group {
			key.n++
		}
	}
	r.visited = append(r.visited, sub.Group)
	m, err := r.sim.meet(key, &meeting{call: &call, chosen: chosen, first: r.index})
	if err != nil {
		return err
	}
	r.push(&call, plan.Schedule, parent.region(sub.Send), parent.region(sub.Recv), m)
	return nil
}

// dispatch goes down the stack, as the host does.
func (r *rank) dispatch(call *coll.Call) (coll.Plan, choice, error) {
	var refusals []string
	for _, m := range r.view.modules {
		plan, err := m.plan(call)
		switch {
		case err == nil:
			return plan, choice{m.component, plan.Algorithm}, nil
		case !isRefusal(err) && !errors.Is(err, errDirect):
			return plan, choice{}, fmt.Errorf("%s: %w", m.component, err)
		}
		refusals = append(refusals, m.component+": "+err.Error())
	}
	return coll.Plan{}, choice{}, fmt.Errorf("no component serves it (%s): add one to Options.Others", strings.Join(refusals, "; "))
}

// meet checks that a rank makes a sub-call as those before it did.
func (s *simulation) meet(key meetingKey, mine *meeting) (*meeting, error) {
	m := s.meetings[key]
	if m == nil {
		if s.meetings == nil {
			s.meetings = map[meetingKey]*meeting{}
		}
		m, s.meetings[key] = mine, mine
		s.choices.add(key.level, key.leader, mine.chosen)
	}
	m.arrived++
	switch a, b := m.call, mine.call; {
	case !slices.Equal(a.Ranks, b.Ranks):
		return nil, fmt.Errorf("the subgroup is %v here, but %v at rank %d", b.Ranks, a.Ranks, m.first)
	case a.Op != b.Op || a.Root != b.Root:
		return nil, fmt.Errorf("it is %v with root %d here, but %v with root %d at rank %d", b.Op, b.Root, a.Op, a.Root, m.first)
	case !a.Op.Rooted() && a.InPlace != b.InPlace:
		return nil, fmt.Errorf("it is in place at only one of this rank and rank %d", m.first)
	case m.chosen != mine.chosen:
		return nil, fmt.Errorf("the ranks choose differently: this one takes %v, and rank %d takes %v", mine.chosen, m.first, m.chosen)
	}
	return m, nil
}
