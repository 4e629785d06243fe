package shm

import (
	"fmt"
	"slices"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/ntcopy"
	"github.com/ompi-go/ompi-go/framework/progress"
)

var errNoSegment = framework.Decline("the communicator has no shared segment yet")

// team is one member's view of a subgroup's segment.
type team struct {
	*component
	comm       coll.Comm
	group      coll.Group
	rank, size int

	// All members count the calls alike, and so try for a segment in the same one.
	calls, patience int

	ready   bool
	segment node.Segment
	procs   []int
	writer  ntcopy.Writer
	exchange
	pipe

	waiting, watched, broken bool
}

// prepare is for a call that finds the team not ready, and counts as so many. It returns nil if now it is.
func (t *team) prepare(calls int) error {
	if t.calls += calls; t.calls <= t.patience {
		return errNoSegment
	}
	t.patience = 2 * t.calls
	shared, err := t.share()
	if err == nil {
		err = t.comm.Err() // the session may have ended, and the segment with it
	}
	if err == nil && shared {
		t.pipe.layOut(t.exchange.layOut(t.segment.Bytes(), t.rank, t.size), t.size)
		t.ready = true
		return nil
	}
	if t.release(); err != nil {
		return err
	}
	return errNoSegment
}

// share gives the team a segment if every member can have it. The others ask for
// it only once they know that the first has sent it, so none waits in vain.
func (t *team) share() (bool, error) {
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
	segment, err := t.host.Memory.Alloc(name, t.procs, exchangeSize(t.size)+pipeSize(t.size))
	if err != nil {
		t.host.Log.Info("going on without a segment", "reason", err)
		return false
	}
	t.segment, t.teams = segment, append(t.teams, t)
	return true
}

func (t *team) release() {
	if t.segment != nil {
		t.segment.Release()
		t.teams = slices.DeleteFunc(t.teams, func(other *team) bool { return other == t })
		t.ready, t.segment = false, nil
	}
}

// wait returns when the condition holds. After an error the segment may be gone.
func (t *team) wait(condition progress.Condition) error {
	t.waiting = true
	t.host.Progress.WaitUntil(condition)
	t.waiting = false
	if t.ready && !t.broken {
		return nil
	}
	return t.comm.Err()
}

// hopeless is the end of every condition: it gives the wait up if the communicator has failed.
func (t *team) hopeless() bool {
	t.broken = t.comm.Err() != nil
	return t.broken
}

// wakeOthers follows a store that other members may be asleep waiting for.
func (t *team) wakeOthers() {
	for member, proc := range t.procs {
		if member != t.rank {
			t.host.Memory.Ring(proc)
		}
	}
}
