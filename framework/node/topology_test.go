package node

import (
	"slices"
	"testing"
)

func TestLayouts(t *testing.T) {
	for _, c := range []struct {
		hosts []int
		cut   Cut
		want  string
	}{
		{[]int{0, 0, 0, 0}, Cut{}, "AAAA"},
		{[]int{7, 3, 7, 7}, Cut{}, "ABAA"},
		{[]int{0, 0, 0, 0}, Cut{Nodes: 2}, "AABB"},
		{[]int{0, 0, 0, 0}, Cut{Nodes: 2, Cyclic: true}, "ABAB"},
		{[]int{0, 0, 0, 0, 0}, Cut{Nodes: 3}, "AABBC"},
		{[]int{0, 0, 0}, Cut{Nodes: 9}, "ABC"},
		{[]int{0, 1, 0, 1, 0, 1}, Cut{Nodes: 2}, "ABABCD"},
	} {
		for rank := range c.hosts {
			topology := NewTopology(rank, c.hosts, c.cut)
			var got []byte
			var local []int
			for proc := range c.hosts {
				got = append(got, byte('A'+topology.Node(proc)))
				if topology.IsLocal(proc) != (c.want[proc] == c.want[rank]) {
					t.Errorf("%s: rank %d is wrong about %d being local", c.want, rank, proc)
				}
				if topology.IsLocal(proc) {
					if topology.LocalRank(proc) != len(local) {
						t.Errorf("%s: rank %d has the local rank %d", c.want, proc, topology.LocalRank(proc))
					}
					local = append(local, proc)
				}
			}
			if string(got) != c.want || !slices.Equal(topology.Local(), local) || topology.Nodes() != int(slices.Max(got)-'A'+1) {
				t.Errorf("got %s with %d nodes and the locals %v, want %s", got, topology.Nodes(), topology.Local(), c.want)
			}
		}
	}
}
