package coll

import (
	"strconv"

	"github.com/ompi-go/ompi-go/internal/base/sealed"
)

// Comm is what a component sees of a communicator. The host implements it, and
// may add methods. On an intercommunicator it describes the local group, and
// calls run on [Whole] only.
type Comm interface {
	Rank() int
	Size() int

	// RemoteSize is the size of the remote group, or 0 on an intracommunicator.
	RemoteSize() int

	// Process returns the index in the process table of the process that holds rank.
	Process(rank int) int

	// Context is equal on all members, and differs from that of any other
	// communicator that one of them belongs to.
	Context() uint64

	// Info returns a hint that the communicator was made with.
	Info(key string) (value string, ok bool)

	// Node returns a number that is equal for ranks on the same node, and only for them.
	Node(rank int) int

	// NUMA is like Node for the NUMA domains of this rank's node. It takes only
	// ranks on that node.
	NUMA(rank int) int

	// Subgroup returns this rank's subgroup g. It involves no communication.
	Subgroup(g Group) Subgroup

	// AddSubgroup adds a level of the component's own. It may be called only
	// from [Component.Module], and equally often on every rank. Each rank lists
	// the members of its own subgroup, as all of those do, or none if it is in
	// no subgroup of this level. It fails past [MaxGroups].
	AddSubgroup(ranks []int) (Group, error)

	// All reports whether every member of subgroup g says yes. It waits for them,
	// so only [Direct.Run] and [General.Accept] may call it, and then on all of them.
	All(g Group, yes bool) (bool, error)

	// FailedAllreduces returns how many blocking allreduces by messages have failed. Every rank depends
	// on every other in one, so they count alike, and can tell whether they agreed on its arguments.
	FailedAllreduces() int

	// Err is non-nil once a member has died or the communicator is revoked.
	Err() error

	sealed.Interface
}

// Group is the index of a subgroup in its communicator. It names a level: under
// the index Node, each rank finds its own node.
type Group uint8

// The subgroups of every communicator. Their members are in rank order, and the
// leader of a node or a NUMA domain is its lowest rank.
const (
	Whole       Group = iota // all ranks
	NodeLeaders              // the leader of each node
	Node                     // the ranks on this rank's node
	NUMALeaders              // the leader of each NUMA domain of this rank's node
	NUMA                     // the ranks in this rank's NUMA domain

	// FirstAdded is the index of the first level that a component adds.
	FirstAdded
)

// MaxGroups bounds the indexes of a communicator's subgroups.
const MaxGroups = 64

// String returns the name of the level.
func (g Group) String() string {
	if g < FirstAdded {
		return [...]string{"whole", "node leaders", "node", "NUMA leaders", "NUMA"}[g]
	}
	return "subgroup " + strconv.Itoa(int(g))
}

// Subgroup is some of a communicator's ranks.
type Subgroup struct {
	_ struct{}

	// Rank is this rank's place in the subgroup, or NoRank if it is no member.
	// Size and Ranks describe the leaders even to a rank that is not one.
	Rank int
	Size int

	// Ranks holds each member's rank in the communicator, and must not be
	// changed. Nil stands for 0, 1, 2 and so on.
	Ranks []int
}

// CommRank returns the communicator's rank of a member.
func (s Subgroup) CommRank(member int) int {
	if s.Ranks == nil {
		return member
	}
	return s.Ranks[member]
}
