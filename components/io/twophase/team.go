package twophase

import (
	"fmt"
	"slices"

	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

// team is who does what in a file's two-phase calls. Here a node is the ranks that share a
// segment, which without shared memory is each rank alone. Its leader is the first of them.
type team struct {
	nodeOf  []int // by rank
	leaders []int // by node. The first nodes aggregate
	writers []int // for each of those, how many of its ranks move slices
	node    int   // this rank's

	*segment
	turn int // which of the two images is next
}

// segment is a node's shared memory.
type segment struct {
	node.Segment
	id         int // the same in all that map it
	procs      []int
	domainSize int

	batch         batch
	images, masks [2][]byte // a mask is zero between rounds
}

func segmentSize(domainSize int) int { return batchSize + 4*roundUp(domainSize, overlay.CacheLine) }

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

func (s *segment) layOut() {
	memory := s.Bytes()
	s.batch, memory = newBatch(memory), memory[batchSize:]
	for _, part := range []*[]byte{&s.images[0], &s.images[1], &s.masks[0], &s.masks[1]} {
		*part, memory = memory[:s.domainSize], memory[roundUp(s.domainSize, overlay.CacheLine):]
	}
}

// formTeam is collective.
func (m *module) formTeam() error {
	if err := m.findNode(); err != nil {
		return err
	}
	procs := make([]int, m.near.Size())
	for i := range procs {
		procs[i] = m.near.Process(i)
	}
	spare := m.takeSpare(procs)
	const leader, quota, spareID, words = 0, 1, 2, 3
	mine := [words]int{leader: m.leader, quota: m.quota}
	if spare != nil {
		mine[spareID] = spare.id
	}
	t := &team{nodeOf: make([]int, m.comm.Size()), segment: spare}
	m.team = t // so that the spare goes with it
	all, err := m.comm.Allgather(mine[:])
	if err != nil {
		m.dropTeam()
		return err
	}
	quotas, reuse := map[int]int{}, spare != nil
	for rank := range t.nodeOf {
		theirs := all[rank*words:]
		if theirs[leader] == rank {
			t.leaders = append(t.leaders, rank)
		}
		quotas[theirs[leader]] = min(quotas[theirs[leader]]+1, all[theirs[leader]*words+quota])
		reuse = reuse && (theirs[leader] != m.leader || theirs[spareID] == spare.id)
	}
	t.deal(quotas, m.shape)
	index := map[int]int{}
	for node, rank := range t.leaders {
		index[rank] = node
	}
	for rank := range t.nodeOf {
		t.nodeOf[rank] = index[all[rank*words+leader]]
	}
	if t.node = t.nodeOf[m.comm.Rank()]; reuse {
		return nil
	}
	return m.allocate(procs)
}

// findNode splits off the ranks that share memory with this one.
func (m *module) findNode() (err error) {
	if m.near != nil {
		return nil
	}
	host, seen := m.component.host, map[int]bool{}
	host.Progress.Lock()
	shares := host.Memory.Off() == nil
	m.leader = -1
	for rank := range m.comm.Size() {
		if proc := m.comm.Process(rank); host.Topology.IsLocal(proc) {
			shares, seen[proc] = shares && !seen[proc], true // goroutines could not each map a segment
			if m.leader < 0 {
				m.leader = rank
			}
		}
	}
	host.Progress.Unlock()
	if !shares {
		m.leader = m.comm.Rank()
	}
	m.near, err = m.comm.Split(m.leader)
	return err
}

// deal chooses the nodes that aggregate, and their writers, from what each leader's node can give.
func (t *team) deal(quotas map[int]int, s shape) {
	willing := slices.DeleteFunc(slices.Clone(t.leaders), func(rank int) bool { return quotas[rank] == 0 })
	if len(willing) == 0 { // the list names none of the hosts
		willing, quotas[t.leaders[0]] = t.leaders[:1:1], 1
	}
	nodes, left := len(willing), maxWriters
	if s.aggregators > 0 {
		nodes, left = min(nodes, s.aggregators), s.aggregators
	}
	// With a multiple or a divisor of the servers, each of those hears from few nodes.
	for s.stripes > 0 && nodes%s.stripes != 0 && s.stripes%nodes != 0 {
		nodes--
	}
	chosen := map[int]bool{}
	for i, rank := range willing[:nodes] {
		n := min(quotas[rank], left/(nodes-i))
		t.writers, left, chosen[rank] = append(t.writers, n), left-n, true
	}
	t.leaders = slices.Concat(willing[:nodes], slices.DeleteFunc(slices.Clone(t.leaders), func(rank int) bool { return chosen[rank] }))
}

// takeSpare returns the component's spare segment if it would fit, or nil.
func (m *module) takeSpare(procs []int) *segment {
	c := m.component
	c.host.Progress.Lock()
	defer c.host.Progress.Unlock()
	s := c.spare
	if s == nil || s.domainSize != m.domainSize || !slices.Equal(s.procs, procs) {
		return nil
	}
	c.spare, c.inUse = nil, append(c.inUse, s)
	return s
}

// allocate gives the team a new segment. An error of one rank alone fails the file's communicator.
func (m *module) allocate(procs []int) error {
	c, t := m.component, m.team
	m.dropTeam()
	m.segments++
	name := fmt.Sprintf("io twophase %x %d", m.comm.Context(), m.segments)
	c.host.Progress.Lock()
	memory, err := c.host.Memory.Unless(m.comm.Err).Alloc(name, procs, segmentSize(m.domainSize))
	if err == nil {
		t.segment = &segment{Segment: memory, id: int(m.comm.Context()) + m.segments<<48, procs: procs, domainSize: m.domainSize}
		t.layOut()
		m.team, c.inUse = t, append(c.inUse, t.segment)
	}
	c.host.Progress.Unlock()
	if err != nil {
		m.comm.Fail(err)
	}
	return err
}
