package mpi

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/core/ranks"
	"github.com/ompi-go/ompi-go/internal/ft"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/params/mca"
)

// A meeting makes an intercommunicator of two groups whose processes may not know each other.
// In each of its rounds a leader gathers from its group, trades with the other leader, and broadcasts:
//
//  1. The groups compare their parameters and machines, and take a context.
//  2. They trade addresses.
//  3. They tell each other that all have learned those. Only then may a message cross.
//
// A failure takes the same way, so that it ends the call on all ranks of both.
type meeting struct {
	comm   *Comm // on which the caller has called beginSteps
	leader int

	// Only the leader has these. It calls open, unless that is nil, once its group has gathered.
	open  func() error
	trade func(own []byte) (other []byte, _ error)
}

// greeting is what the first round trades.
type greeting struct {
	Context  uint64
	Machines []string
	Choices  []mca.Setting
}

// terms are what the first round broadcasts.
type terms struct {
	Context    uint64
	OtherHosts bool
}

func (m *meeting) hold() (*Comm, error) {
	c, instance := m.comm, m.comm.session.instance
	agreed, err := round(m, core.Machine(), nil, func(machines []string) greeting {
		slices.Sort(machines)
		return greeting{instance.Contexts.New(), slices.Compact(machines), instance.SharedChoices()}
	}, func(own, other greeting) (terms, error) {
		apart := len(own.Machines) > 1 || !slices.Equal(own.Machines, other.Machines)
		return terms{min(own.Context, other.Context), apart}, instance.CheckSharedChoices(other.Choices)
	})
	if err != nil {
		return nil, err
	}

	var contact core.Contact
	fault := c.update(func() { contact, err = instance.Introduce(c.identity().Thread, agreed.OtherHosts) })
	roster, err := round(m, contact, cmp.Or(fault, err), instance.RosterOf, func(_, other core.Roster) (core.Roster, error) { return other, nil })
	if err != nil {
		return nil, err
	}

	var (
		remote   ranks.List
		expected []*ft.Tie
	)
	fault = c.update(func() {
		if remote, err = instance.Admit(roster); err == nil {
			expected, err = instance.Failures.Expect(remote), c.checkApart(remote)
		}
	})
	_, err = round(m, true, cmp.Or(fault, err), func([]bool) bool { return true }, func(_, _ bool) (bool, error) { return true, nil })
	var made *Comm
	if err == nil {
		made = c.derive(agreed.Context, c.rank, c.members, remote)
		err = made.awaitTies()
	}
	instance.Progress.Lock()
	defer instance.Progress.Unlock()
	if instance.Failures.Untie(expected); err != nil {
		if instance.Failures.Err() == nil { // the others may have had the last word in time
			instance.Failures.Revoke(agreed.Context)
		}
		return nil, err
	}
	return made, nil
}

// checkApart returns an error if a process is in both c and remote.
func (c *Comm) checkApart(remote ranks.List) error {
	for rank := range remote.Len() {
		if proc := remote.Proc(rank); c.members.Rank(proc) >= 0 {
			return mpierr.New(ErrGroup, "both groups hold the process of world %s", c.session.instance.Procs.Describe(proc))
		}
	}
	return nil
}

// awaitTies returns when the other jobs in c will not end without this process.
func (c *Comm) awaitTies() error {
	c.session.engine.Lock()
	defer c.session.engine.Unlock()
	return c.session.instance.Failures.AwaitTies(c.ties)
}

// outcome is a value, or the error in its place, in a form that can be sent.
type outcome[T any] struct {
	Value T
	Fault int // a faultCode
	Text  string
}

func outcomeOf[T any](v T, err error) outcome[T] {
	if err == nil {
		return outcome[T]{Value: v}
	}
	text := strings.TrimPrefix(mpierr.In(inner, err).Error(), mpierr.ClassOf(err).Error()+": ")
	return outcome[T]{Fault: faultCode(err), Text: text}
}

// get says where the error has come from.
func (o outcome[T]) get(where string) (T, error) {
	if o.Fault == 0 {
		return o.Value, nil
	}
	return o.Value, mpierr.New(mpierr.Class(o.Fault-1), "%s%s", where, o.Text)
}

// round gathers each rank's part, has the leaders trade their sums, and returns what the leader concludes from both.
func round[Part, Sum, Result any](m *meeting, own Part, fault error, sum func([]Part) Sum, conclude func(own, other Sum) (Result, error)) (Result, error) {
	c := m.comm
	var (
		parts  []outcome[Part]
		result Result
	)
	err := c.stepValues(gatherValue(c, outcomeOf(own, fault), &parts, m.leader))
	if fault = cmp.Or(fault, err); c.rank == m.leader {
		result, fault = lead(m, parts, fault, sum, conclude)
	}
	said := outcomeOf(result, fault)
	if err := cmp.Or(fault, c.stepValues(bcastValue(c, &said, m.leader))); err != nil {
		return result, err
	}
	return said.get("")
}

func lead[Part, Sum, Result any](m *meeting, parts []outcome[Part], fault error, sum func([]Part) Sum, conclude func(own, other Sum) (Result, error)) (none Result, _ error) {
	values := make([]Part, len(parts))
	for rank, part := range parts {
		var err error
		values[rank], err = part.get("on another rank: ")
		fault = cmp.Or(fault, err)
	}
	if open := m.open; open != nil {
		if m.open = nil; fault == nil {
			fault = open()
		}
		if fault != nil {
			return none, fault
		}
	}
	var own Sum
	if fault == nil {
		own = sum(values)
	}
	message, _ := json.Marshal(outcomeOf(own, fault)) // these types always encode
	reply, err := m.trade(message)
	if err = cmp.Or(fault, err); err != nil {
		return none, err
	}
	var answer outcome[Sum]
	if err := json.Unmarshal(reply, &answer); err != nil {
		return none, errors.Join(errOtherCall, err)
	}
	other, err := answer.get("in the other group: ")
	if err != nil {
		return none, err
	}
	return conclude(own, other)
}
