package mpi

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Split returns a communicator of the ranks that gave the same color, ordered by
// key and then by their rank in c. A color is not negative, or it is Undefined,
// which gives nil. On an intercommunicator a color joins ranks of both groups,
// and one that only one group gave is like Undefined.
func (c *Comm) Split(color, key int) (*Comm, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	defer c.beginSteps().endSteps()
	var fault error
	if color < 0 && color != Undefined {
		fault = mpierr.New(ErrArg, "the color %d is negative (to be left out, use Undefined)", color)
	}
	made, err := c.split(splitRecord{Color: color, Key: key}, fault)
	return made, c.report("Split", err)
}

// splitRecord is what one rank brings to the making of a communicator.
type splitRecord struct {
	Color, Key int
	Digest     uint64 // of the arguments that all of a color must agree on
	Context    uint64
	Fault      int // 1 + the class of what is wrong with its arguments, or 0
}

// digest returns a hash of some arguments.
func digest(arguments ...any) uint64 {
	h := fnv.New64a()
	_, _ = fmt.Fprintf(h, "%#v", arguments)
	return h.Sum64()
}

// faultCode puts an error's class in a form that can be sent, in which 0 is none.
// The ranks that get it learn no more, so the error must have been through blame.
func faultCode(err error) int {
	if err == nil {
		return 0
	}
	return 1 + int(mpierr.ClassOf(err))
}

// faultOf returns the error of the rank that sent a faultCode other than 0.
func faultOf(code, rank int) error {
	return mpierr.New(mpierr.Class(code-1), "the call failed on rank %d; %w", rank, collective.ErrElsewhere)
}

// gatherRecords returns the records of all ranks of the intracommunicator c. A rank
// whose arguments have a fault still takes part, so that the call fails on all
// ranks instead of hanging on the others.
func (c *Comm) gatherRecords(own splitRecord, fault error) ([]splitRecord, error) {
	fault = c.blame(fault)
	own.Context, own.Fault = c.session.instance.Contexts.New(), faultCode(fault)
	records := make([]splitRecord, c.Size())
	if err := c.step(new(arguments).allgather(c, Ptr(&own), Slice(records))); fault != nil || err != nil {
		return nil, cmp.Or(fault, err)
	}
	if rank := slices.IndexFunc(records, func(r splitRecord) bool { return r.Fault != 0 }); rank >= 0 {
		return nil, faultOf(records[rank].Fault, rank)
	}
	return records, nil
}

// gatherAgreed is gatherRecords, and an error unless all ranks have the same Digest.
func (c *Comm) gatherAgreed(own splitRecord, fault error) ([]splitRecord, error) {
	records, err := c.gatherRecords(own, fault)
	if other := slices.IndexFunc(records, func(r splitRecord) bool { return r.Digest != own.Digest }); other >= 0 {
		return nil, notSame(c.rank, other)
	}
	return records, err
}

func notSame(rank, other int) error {
	return mpierr.New(ErrNotSame, "ranks %d and %d gave different arguments where they must give the same", rank, other)
}

func (c *Comm) split(own splitRecord, fault error) (*Comm, error) {
	all, err := c.everyone()
	if err != nil {
		return nil, err
	}
	records, err := all.gatherRecords(own, fault)
	if err != nil || own.Color == Undefined {
		return nil, err
	}
	if other := slices.IndexFunc(records, func(r splitRecord) bool { return r.Color == own.Color && r.Digest != own.Digest }); other >= 0 {
		return nil, notSame(all.rank, other)
	}
	return c.assemble(all, records), nil
}

// assemble returns the communicator of the caller's color, given the records of
// c.everyone. It is nil if an intercommunicator would have no remote rank.
func (c *Comm) assemble(all *Comm, records []splitRecord) *Comm {
	var (
		local, remote []int // ranks of all
		context       uint64
	)
	first := all.rank - c.rank
	for rank, r := range records {
		switch {
		case r.Color != records[all.rank].Color:
			continue
		case first <= rank && rank < first+c.Size():
			local = append(local, rank)
		default:
			remote = append(remote, rank)
		}
		context = r.Context
	}
	if c.inter && len(remote) == 0 {
		return nil
	}
	byKey := func(a, b int) int { return cmp.Compare(records[a].Key, records[b].Key) }
	slices.SortStableFunc(local, byKey)
	slices.SortStableFunc(remote, byKey)
	return c.derive(context, slices.Index(local, all.rank), all.members.Pick(local), all.members.Pick(remote))
}
