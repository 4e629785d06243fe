package mpi

import (
	"cmp"
	"slices"

	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/internal/core/ranks"
	"github.com/ompi-go/ompi-go/mpierr"
)

// shadow returns the shadow communicator: an intracommunicator of all c's ranks, whose
// messages cannot meet the application's. For an intercommunicator it holds both groups:
// first the one that begins with the lower process.
func (c *Comm) shadow() (shadow *Comm, err error) {
	err = c.update(func() {
		if c.shadowComm == nil {
			rank, members := c.bothGroups()
			c.shadowComm = c.child(c.context+contextsPerComm, rank, members)
			c.shadowComm.callers = c.callers
		}
		shadow = c.shadowComm
	})
	return shadow, err
}

// bothGroups returns the ranks of c's shadow, and the caller's among them.
func (c *Comm) bothGroups() (rank int, members ranks.List) {
	if !c.inter {
		return c.rank, c.members
	}
	low, high := c.members, c.peers
	if c.remoteFirst() {
		low, high = high, low
	}
	return c.rankInBoth(), ranks.OfMembers(append(low.Members(), high.Members()...))
}

// remoteFirst reports whether the remote group begins with the lower process. Both groups agree on which does.
func (c *Comm) remoteFirst() bool {
	return c.inter && c.session.instance.Procs.Before(c.peers.Proc(0), c.members.Proc(0))
}

// firstProc returns the process of the first rank of c's shadow.
func (c *Comm) firstProc() int {
	if c.remoteFirst() {
		return c.peers.Proc(0)
	}
	return c.members.Proc(0)
}

func (c *Comm) rankInBoth() int {
	if c.remoteFirst() {
		return c.rank + c.peers.Len()
	}
	return c.rank
}

// everyone returns an intracommunicator of all the ranks that take part in c's collectives.
func (c *Comm) everyone() (*Comm, error) {
	if c.IsInter() {
		return c.shadow()
	}
	return c, c.usable()
}

// IntercommCreate joins c and another communicator, with which it shares no
// process, in an intercommunicator. The ranks of both call it, each side with
// its own c. The two leaders meet on peer, in which the other one has the rank
// remoteLeader; those two arguments and the tag count only on the leaders. The
// tag is like that of CreateGroup.
func (c *Comm) IntercommCreate(localLeader int, peer *Comm, remoteLeader, tag int) (*Comm, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	defer c.beginSteps().endSteps()
	var line leaderLine
	if c.Rank() == localLeader {
		line = peer.lineTo(remoteLeader, tag)
	}
	made, err := c.intercommCreate(localLeader, line)
	return made, c.report("IntercommCreate", err)
}

// leaderLine is where a leader talks to the other one, or why it cannot.
type leaderLine struct {
	comm       *Comm
	other, tag int
	fault      error
}

// lineTo takes a nil c.
func (c *Comm) lineTo(leader, tag int) leaderLine {
	shadow, err := c.shadow()
	if err != nil {
		return leaderLine{fault: mpierr.New(mpierr.ClassOf(err), "the peer communicator: %w", err)}
	}
	if err := checkRank(leader, c.peers.Len()); err != nil {
		return leaderLine{fault: mpierr.New(ErrRank, "the remote leader: %w", err)}
	}
	if c.inter && shadow.rank == c.rank {
		leader += c.Size()
	}
	return leaderLine{comm: shadow, other: leader, tag: tag}
}

func (l leaderLine) swap(own, other Buffer) error {
	_, err := l.comm.Sendrecv(own, l.other, l.tag, other, l.other, l.tag)
	return err
}

// trade is that of a meeting.
func (l leaderLine) trade(own []byte) ([]byte, error) {
	ownSize, size := len(own), 0
	if err := l.swap(Ptr(&ownSize), Ptr(&size)); err != nil {
		return nil, err
	}
	if size < 0 || size > maxValueBytes {
		return nil, errOtherCall
	}
	other := make([]byte, size)
	return other, l.swap(Slice(own), Slice(other))
}

// introduction is what a leader tells of the other side, before its members.
type introduction struct {
	Context     uint64
	Job         proc.Job // of all members, or 0 if they are of several; only then does it take a meeting
	Size, Fault int
}

func (c *Comm) intercommCreate(localLeader int, line leaderLine) (*Comm, error) {
	if err := c.needIntra(); err != nil {
		return nil, err
	}
	if err := checkRank(localLeader, c.Size()); err != nil {
		return nil, mpierr.New(ErrRank, "the local leader: %w", err)
	}
	var (
		other  introduction
		remote []ranks.Member
		fault  error
	)
	if c.rank == localLeader {
		other, remote, fault = c.meetLeader(line)
		fault = c.blame(fault)
		other.Fault = faultCode(fault)
	}
	if err := cmp.Or(fault, c.step(new(arguments).bcast(c, Ptr(&other), localLeader))); err != nil {
		return nil, err
	}
	if other.Fault != 0 {
		return nil, faultOf(other.Fault, localLeader)
	}
	if other.Job == 0 {
		return (&meeting{comm: c, leader: localLeader, trade: line.trade}).hold()
	}
	if c.rank != localLeader {
		if err := checkGroupSize(other.Size); err != nil {
			return nil, err
		}
		remote = make([]ranks.Member, other.Size)
	}
	if err := c.step(new(arguments).bcast(c, Slice(remote), localLeader)); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(remote, func(m ranks.Member) bool { return checkRank(m.Proc, c.session.instance.Size) != nil }) {
		return nil, errOtherCall
	}
	if err := c.checkApart(ranks.OfMembers(remote)); err != nil {
		return nil, err
	}
	return c.derive(other.Context, c.rank, c.members, ranks.OfMembers(remote)), nil
}

// meetLeader returns what both sides have in common, and if that is their job, the other side's members.
func (c *Comm) meetLeader(line leaderLine) (other introduction, remote []ranks.Member, err error) {
	if line.fault != nil {
		return other, nil, line.fault
	}
	instance := c.session.instance
	own := introduction{Context: instance.Contexts.New(), Size: c.Size()}
	if slices.Max(c.members.Procs()) < instance.Size {
		own.Job = instance.Procs.Name(0).Job
	}
	err = line.swap(Ptr(&own), Ptr(&other))
	if err = cmp.Or(err, checkGroupSize(other.Size)); err != nil {
		return other, nil, err
	}
	if other.Job != own.Job || own.Job == 0 {
		return introduction{}, nil, nil
	}
	other.Context, remote = min(own.Context, other.Context), make([]ranks.Member, other.Size)
	return other, remote, line.swap(Slice(c.members.Members()), Slice(remote))
}

// maxGroupSize bounds what a size from another rank can make this one allocate.
const maxGroupSize = 1 << 24

var errOtherCall = mpierr.New(ErrNotSame, "a leader is in another call than IntercommCreate")

func checkGroupSize(size int) error {
	if size < 1 || size > maxGroupSize {
		return errOtherCall
	}
	return nil
}

// Merge returns an intracommunicator of both groups of an intercommunicator. The
// ranks of a group all give the same high, and the group that gives false comes
// first. If both give the same, the one whose rank 0 is lower in World does;
// of two jobs, either may.
func (c *Comm) Merge(high bool) (*Comm, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	defer c.beginSteps().endSteps()
	made, err := c.merge(high)
	return made, c.report("Merge", err)
}

func (c *Comm) merge(high bool) (*Comm, error) {
	if c != nil && !c.inter {
		return nil, mpierr.New(ErrComm, "only an intercommunicator can be merged")
	}
	all, err := c.shadow()
	if err != nil {
		return nil, err
	}
	var own splitRecord
	if high {
		own.Key = 1
	}
	records, err := all.gatherRecords(own, nil)
	if err != nil {
		return nil, err
	}
	border := cmp.Or(all.rank-c.rank, c.Size()) // where the second group begins
	for rank := 1; rank < len(records); rank++ {
		if rank != border && records[rank].Key != records[rank-1].Key {
			return nil, mpierr.New(ErrNotSame, "the ranks of one group gave different values of high")
		}
	}
	members := all.members.Members()
	if records[0].Key > records[border].Key {
		members = slices.Concat(members[border:], members[:border])
	}
	return c.derive(records[0].Context, slices.Index(members, c.identity()), ranks.OfMembers(members), ranks.List{}), nil
}
