package shm

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/cma"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/ntcopy"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

var errNoSegment = framework.Decline("the communicator has no shared segment yet")

// team is one member's view of a subgroup's segment.
type team struct {
	*component
	board
	call
	singleCopy

	comm  coll.Comm
	group coll.Group

	// All members count the calls alike, and so try for a segment in the same one.
	calls, warmupEnd int
	wasLong          bool // the latest was a long allreduce
	failedBefore     int  // allreduces, when that one began

	ready   bool
	watched bool
	segment node.Segment
	procs   []int

	members, others, sparse     []int // all of them; all but this one, from the next on; room for some
	maxPiece, maxLane, maxGrain int

	writer   ntcopy.Writer
	result   scratch
	partials [maxLevels]scratch
}

// maxGrain is the largest item that a team reduces.
func maxGrain(members int) int { return maxPiece(members) / members &^ (overlay.CacheLine - 1) }

// Accept implements coll.General.
func (t *team) Accept(args *coll.Args) error {
	switch {
	case args.Kernel.Grain() > t.maxGrain:
		return errGrain
	case t.ready:
		return nil
	}
	if t.count(args); t.calls <= t.warmupEnd || !args.Blocking {
		return errNoSegment
	}
	return t.prepare()
}

// longWeight is how many calls of the warm-up a long allreduce stands for, since by messages it takes several times as long.
const longWeight = 16

// count adds a call to the warm-up. A long allreduce gets its weight only in the next call, and only
// if it has succeeded: members whose counts differ may not agree that it was long, but they all fail.
func (t *team) count(args *coll.Args) {
	failed := t.comm.FailedAllreduces()
	if t.calls++; t.wasLong && failed == t.failedBefore {
		t.calls += longWeight - 1
	}
	t.wasLong = args.Op == coll.Allreduce && args.Blocking && t.size > 2 && args.Bytes >= t.size*longReduction
	t.failedBefore = failed
}

// prepare tries for a segment.
func (t *team) prepare() error {
	t.warmupEnd = 2 * t.calls
	shared, err := t.vote()
	if err == nil {
		err = t.comm.Err() // the instance may have ended, and the segment with it
	}
	if err != nil || !shared {
		t.release()
		return cmp.Or(err, errNoSegment)
	}
	t.layOut(t.segment.Bytes()[identitiesSize(t.size):], t.rotates)
	for member := range t.size {
		t.members = append(t.members, member)
	}
	t.others = slices.Concat(t.members[t.rank+1:], t.members[:t.rank]) // so that not all start at the same
	t.maxPiece = maxPiece(t.size)
	t.maxLane = t.maxPiece / (t.size - 1) &^ (overlay.CacheLine - 1)
	if t.ready = true; t.alwaysSingle || t.triesSingle {
		t.probeMembers()
	}
	return nil
}

// vote gives the team a segment if every member can have it. The others ask for
// it only once they know that the first has sent it, so none waits in vain.
func (t *team) vote() (bool, error) {
	members := t.comm.Subgroup(t.group)
	t.procs = make([]int, t.size)
	for i := range t.procs {
		t.procs[i] = t.comm.Process(members.CommRank(i))
	}
	first := t.rank == 0
	if sent, err := t.comm.All(t.group, !first || len(t.teams) < t.maxSegments && t.attach()); !sent {
		return false, err
	}
	return t.comm.All(t.group, first || t.attach() && len(t.teams) <= t.maxSegments)
}

func (t *team) attach() bool {
	name := fmt.Sprintf("coll shm %x %d %d", t.comm.Context(), t.group, t.calls)
	segment, err := t.host.Memory.Alloc(name, t.procs, identitiesSize(t.size)+boardSize(t.size))
	if err != nil {
		t.host.Log.Info("going on without a segment", "reason", err)
		return false
	}
	t.segment, t.teams = segment, append(t.teams, t)
	t.identities = overlay.Slice[identity](segment.Bytes(), t.size)
	t.identities[t.rank].Process = cma.Self()
	return true
}

func (t *team) release() {
	if t.segment != nil {
		t.Abandon()
		t.segment.Release()
		t.teams = slices.DeleteFunc(t.teams, func(other *team) bool { return other == t })
		t.ready, t.segment = false, nil
	}
}

// wakeOthers follows a store that other members may be asleep waiting for.
func (t *team) wakeOthers() {
	for member, proc := range t.procs {
		if member != t.rank {
			t.host.Memory.Ring(proc)
		}
	}
}
