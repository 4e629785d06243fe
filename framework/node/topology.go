// Package node says which processes share a node, and gives them memory to share.
//
// A host is a machine. A node is the part of a host inside which memory may be
// shared: all of it, unless topo_virtual_nodes cuts it.
package node

import (
	"cmp"
	"sync/atomic"
)

// Cut says how each host is divided into virtual nodes.
type Cut struct {
	Nodes  int  // into how many; 0 and 1 leave it whole
	Cyclic bool // deal the host's ranks out in turn, not in blocks
	_      struct{}
}

// Topology places every process of the job. Hosts and nodes are numbered from
// 0, in the order of their lowest ranks.
//
// A job that is added to the process table shares no host or node with another: its
// own are numbered on from there.
//
// No method needs a lock. The one writer appends a job's places and then stores the
// longer list; a reader loads the list and looks only within its length.
type Topology struct {
	places       []place
	hosts, nodes int
	local        []int
	hostSize     int

	added                  atomic.Pointer[[]place] // of other jobs; only appended to
	addedHosts, addedNodes int
}

type place struct {
	host, node, localRank int32
}

// NewTopology returns what the given rank sees of a job in which rank i runs
// on the host that hosts[i] stands for. An instance makes its own; a component
// needs this only in its tests.
func NewTopology(rank int, hosts []int, cut Cut) *Topology {
	type part struct{ host, index int }
	hostSizes := map[int]int{}
	for _, host := range hosts {
		hostSizes[host]++
	}
	var (
		hostNumbers = map[int]int32{}
		nodeNumbers = map[part]int32{}
		onHost      = map[int]int{}
		onNode      = map[int32]int32{}
	)
	t := &Topology{places: make([]place, len(hosts)), hostSize: hostSizes[hosts[rank]]}
	for i, host := range hosts {
		node := number(nodeNumbers, part{host, cut.index(onHost[host], hostSizes[host])})
		t.places[i] = place{number(hostNumbers, host), node, onNode[node]}
		onHost[host]++
		onNode[node]++
	}
	t.hosts, t.nodes = len(hostNumbers), len(nodeNumbers)
	for i, p := range t.places {
		if p.node == t.places[rank].node {
			t.local = append(t.local, i)
		}
	}
	return t
}

// NewGrowingTopology is NewTopology for its owner, who also gets the function that adds another job's.
func NewGrowingTopology(rank int, hosts []int, cut Cut) (t *Topology, add func(job *Topology)) {
	t = NewTopology(rank, hosts, cut)
	return t, t.add
}

func (t *Topology) add(job *Topology) {
	host, node := int32(t.hosts+t.addedHosts), int32(t.nodes+t.addedNodes)
	added := *cmp.Or(t.added.Load(), new([]place))
	for _, p := range job.places {
		added = append(added, place{host + p.host, node + p.node, p.localRank})
	}
	t.added.Store(&added)
	t.addedHosts += job.hosts
	t.addedNodes += job.nodes
}

func (t *Topology) place(proc int) *place {
	if proc < len(t.places) {
		return &t.places[proc]
	}
	return &(*t.added.Load())[proc-len(t.places)]
}

// index returns the virtual node of the i'th of a host's ranks.
func (c Cut) index(i, ranks int) int {
	nodes := min(max(c.Nodes, 1), ranks)
	if c.Cyclic {
		return i % nodes
	}
	return i * nodes / ranks
}

// number numbers keys in the order of their first appearance.
func number[K comparable](numbers map[K]int32, key K) int32 {
	n, ok := numbers[key]
	if !ok {
		n = int32(len(numbers))
		numbers[key] = n
	}
	return n
}

// Hosts returns the number of hosts in the job.
func (t *Topology) Hosts() int { return t.hosts }

// Nodes returns the number of nodes in the job.
func (t *Topology) Nodes() int { return t.nodes }

// Host returns the number of a process's host.
func (t *Topology) Host(proc int) int { return int(t.place(proc).host) }

// Node returns the number of a process's node.
func (t *Topology) Node(proc int) int { return int(t.place(proc).node) }

// LocalRank returns a process's index among those of its node.
func (t *Topology) LocalRank(proc int) int { return int(t.place(proc).localRank) }

// Local returns the processes of this node in ascending order. The caller must
// not change the slice.
func (t *Topology) Local() []int { return t.local }

// IsLocal reports whether a process is on this node.
func (t *Topology) IsLocal(proc int) bool { return t.place(proc).node == t.places[t.local[0]].node }

// HostSize returns the number of processes on this host.
func (t *Topology) HostSize() int { return t.hostSize }
