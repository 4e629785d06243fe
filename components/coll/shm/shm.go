// Package shm does collectives straight through shared memory, for a communicator
// or a subgroup that lies on one node.
//
// The members of such a group form a team, with one segment. Making it costs as
// much as hundreds of short calls, so a team hands its first calls back to the
// host, and goes on doing so while any member holds as many segments as it may.
//
// A member waits only for those whose data it needs. So the root of a broadcast,
// or a leaf of a gather, runs ahead of the others until its ring is full.
package shm

import (
	"slices"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/ntcopy"
	"github.com/ompi-go/ompi-go/params"
)

const (
	maxMembers = 256 // bounds a team, in which each member reads a cell of every other's
	maxLevels  = 10  // bounds the partial results that a reduction among them holds at once
)

// operations holds what begins a call of each operation that is served.
var operations = [coll.NumOps]func(*team){
	coll.Allgather: (*team).allgather, coll.Allgatherv: (*team).allgather,
	coll.Allreduce: (*team).allreduce,
	coll.Alltoall:  (*team).alltoall, coll.Alltoallv: (*team).alltoallv, coll.Alltoallw: (*team).alltoallv,
	coll.Barrier: (*team).barrier,
	coll.Bcast:   (*team).bcast,
	coll.Gather:  (*team).gather, coll.Gatherv: (*team).gather,
	coll.Reduce:        (*team).reduce,
	coll.ReduceScatter: (*team).reduceScatter, coll.ReduceScatterBlock: (*team).reduceScatterBlock,
	coll.Scan: (*team).scan, coll.Exscan: (*team).scan,
	coll.Scatter: (*team).scatter, coll.Scatterv: (*team).scatterv,
}

var (
	errBackground = framework.Decline("it serves only those sub-calls that block")
	errOtherOp    = framework.Decline("it has no algorithm for this operation")
	errThreads    = framework.Decline("the ranks are goroutines")
	errInter      = framework.Decline("it does not serve intercommunicators")
	errAlone      = framework.Decline("there is only one rank")
	errSpread     = framework.Decline("the ranks are on more than one node")
	errTooMany    = framework.Decline("there are more than %d ranks", maxMembers)
	errGrain      = framework.Decline("the operator's items are too large for its rings")
)

// Factory returns the component's factory.
func Factory() framework.Factory {
	info := framework.Info{Name: "shm", Priority: 50, Help: "Collectives through the shared memory of one node"}
	return coll.Framework.Factory(info, func(scope *params.Scope) coll.Component {
		c := &component{
			warmup: scope.Int("warmup_calls", 32,
				"How many calls on a communicator go by messages before it gets a shared segment. A long blocking allreduce counts as 16",
				params.Range(0, 1<<30), params.Level(5), params.Uniform()),
			maxSegments: scope.Int("max_segments", 64,
				"Most segments that a rank holds; further communicators go on by messages until some are freed",
				params.Range(0, 1<<14), params.Level(5)),
			rotates: scope.Bool("buffer_rotation", true,
				"Rotate a busy segment's data through more memory than a core's cache holds", params.Level(6)),
			writer: ntcopy.Declare(scope),
		}
		c.alwaysSingle, c.triesSingle = scope.AutoBool("single_copy",
			"Read long blocks straight from the other ranks' buffers, where the system allows it; auto does so when timed trials find it quicker",
			params.Level(6))
		return c
	})
}

type component struct {
	host                      *framework.Host
	warmup, maxSegments       int
	rotates                   bool
	alwaysSingle, triesSingle bool
	writer                    ntcopy.Writer // each team starts with a copy
	teams                     []*team       // those that hold a segment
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
		if (t.args != nil || t.starving) && !t.watched {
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
	plan := coll.Plan{Algorithm: "flat", General: m.team(call), Schedule: byMessages(call)}
	switch call.Op {
	case coll.Bcast:
		plan.Algorithm, plan.Levels = "pipeline", coll.Flat
	case coll.Barrier, coll.Reduce, coll.Allreduce, coll.Allgather, coll.Allgatherv, coll.Scan:
		plan.Levels = coll.Flat
	default:
	}
	return plan, nil
}

func (m *module) refusal(call *coll.Call) error {
	switch {
	case operations[call.Op] == nil:
		return errOtherOp
	case !call.Blocking && call.Attr.Group() != coll.Whole:
		return errBackground
	case call.Attr.Threads():
		return errThreads
	case call.Size == 1:
		return errAlone
	case call.Size > maxMembers:
		return errTooMany
	case call.Grain > maxGrain(call.Size):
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
	t := &team{component: m.component, comm: m.comm, group: g, warmupEnd: m.warmup, writer: m.writer}
	t.rank, t.size, t.maxGrain = call.Rank, call.Size, maxGrain(call.Size)
	m.groups = append(m.groups, t)
	return t
}

// Free implements coll.Freer. The other members keep their own mappings.
func (m *module) Free() {
	for _, t := range m.groups {
		t.release()
	}
}
