// Package shm does barrier, bcast, reduce, allreduce, allgather and alltoall
// straight through shared memory, for a communicator or a subgroup that lies on
// one node. It serves blocking calls only.
//
// The members of such a group form a team, with one segment. Making it costs as
// much as hundreds of short calls, so a team hands its first calls back to the
// host, and goes on doing so while any member holds as many segments as it may.
//
// Reductions are always folded from the lowest rank up, by messages too, so the
// bits of a result do not change when the segment comes into use.
package shm

import (
	"slices"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/ntcopy"
	"github.com/ompi-go/ompi-go/params"
)

// maxMembers bounds a team, in which each member reads a slot of every other's.
const maxMembers = 256

var (
	errNotBlocking = framework.Decline("it serves only blocking calls")
	errOtherOp     = framework.Decline("it has no algorithm for this operation")
	errThreads     = framework.Decline("the ranks are goroutines")
	errInter       = framework.Decline("it does not serve intercommunicators")
	errAlone       = framework.Decline("there is only one rank")
	errSpread      = framework.Decline("the ranks are on more than one node")
	errCrowd       = framework.Decline("there are more than %d ranks", maxMembers)
	errGrain       = framework.Decline("the operator's items are too large for its slots")
)

// Factory returns the component's factory.
func Factory() framework.Factory {
	info := framework.Info{Name: "shm", Priority: 50, Help: "Blocking collectives through the shared memory of one node"}
	return coll.Framework.Factory(info, func(scope *params.Scope) coll.Component {
		return &component{
			warmup: scope.Int("warmup_calls", 32,
				"How many calls on a communicator go by messages before it gets a shared segment. A long allreduce counts as 16",
				params.Range(0, 1<<30), params.Level(5), params.Uniform()),
			maxSegments: scope.Int("max_segments", 64,
				"Most segments that a rank holds; further communicators go on by messages until some are freed",
				params.Range(0, 1<<14), params.Level(5)),
			writer: ntcopy.Declare(scope),
		}
	})
}

type component struct {
	host                *framework.Host
	warmup, maxSegments int
	writer              ntcopy.Writer
	teams               []*team // those that hold a segment
}

func (c *component) Open(host *framework.Host) error {
	c.host = host
	host.Progress.OnArm(c.watchMembers)
	return nil
}

// watchMembers sees to it that a rank which goes to sleep in a call hears of any
// member's death. That takes a connection to each, which a busy team does without.
func (c *component) watchMembers() {
	for _, t := range c.teams {
		if t.waiting && !t.watched {
			t.watched = true
			for _, proc := range t.procs {
				_ = c.host.Memory.Failed(proc) // the communicator reports it
			}
		}
	}
}

func (c *component) Close() error {
	for _, t := range slices.Clone(c.teams) {
		t.release()
	}
	return nil
}

func (c *component) Module(comm coll.Comm) (coll.Module, error) {
	if comm.RemoteSize() > 0 {
		return nil, errInter
	}
	return &module{component: c, comm: comm}, nil
}

type module struct {
	*component
	comm   coll.Comm
	groups []*team
}

func (m *module) Plan(call *coll.Call) (coll.Plan, error) {
	if err := m.refusal(call); err != nil {
		return coll.Plan{}, err
	}
	o := &operation{
		team: m.team(call), inPlace: call.InPlace, weight: 1,
		signature: signature{op: call.Op, root: uint8(call.Root), bytes: call.Bytes},
	}
	plan := coll.Plan{Direct: o}
	switch call.Op {
	case coll.Barrier:
		plan.Algorithm, o.algorithm = "flat", (*operation).barrier
	case coll.Bcast:
		plan.Algorithm, o.algorithm = "pipeline", (*operation).bcast
	case coll.Allgather:
		plan.Algorithm, o.algorithm = "flat", (*operation).allgather
	case coll.Alltoall:
		plan.Algorithm, o.algorithm = "flat", (*operation).alltoall
	default:
		plan.Algorithm, plan.Schedule = o.planReduction(call), foldByMessages(call)
		o.weight = weightOfReduction(call)
	}
	return plan, nil
}

func (m *module) refusal(call *coll.Call) error {
	switch call.Op {
	case coll.Barrier, coll.Bcast, coll.Reduce, coll.Allreduce, coll.Allgather, coll.Alltoall:
	default:
		return errOtherOp
	}
	switch {
	case !call.Blocking:
		return errNotBlocking
	case call.Attr.Threads():
		return errThreads
	case call.Size == 1:
		return errAlone
	case call.Size > maxMembers:
		return errCrowd
	case call.Grain > slotSize/call.Size:
		return errGrain
	}
	group := coll.Subgroup{Ranks: call.Ranks}
	for member := range call.Size {
		if !m.host.Topology.IsLocal(m.comm.Process(group.CommRank(member))) {
			return errSpread
		}
	}
	if err := m.host.Memory.Off(); err != nil {
		return framework.Decline("shared memory is off: %w", err)
	}
	return nil
}

func (m *module) team(call *coll.Call) *team {
	g := call.Attr.Group()
	if i := slices.IndexFunc(m.groups, func(t *team) bool { return t.group == g }); i >= 0 {
		return m.groups[i]
	}
	t := &team{component: m.component, comm: m.comm, group: g, rank: call.Rank, size: call.Size, patience: m.warmup, writer: m.writer}
	m.groups = append(m.groups, t)
	return t
}

// Free implements coll.Freer. The other members keep their own mappings.
func (m *module) Free() {
	for _, t := range m.groups {
		t.release()
	}
}
