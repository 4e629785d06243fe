package pmi

import (
	"fmt"
	"slices"
	"sync"
	"testing"
)

// uneven returns the nodes of a job whose mapping has no period, and an item for each host.
func uneven(hosts int) (nodes []int) {
	for host := range hosts {
		nodes = append(nodes, slices.Repeat([]int{host}, 1+host%2)...)
	}
	return nodes
}

// learnNodes has every rank find the nodes out, and returns the most requests that one made, and their mean.
func learnNodes(t *testing.T, job *testJob, clients []*Client, learn func(*Client) ([]int, error)) (most, mean int) {
	t.Helper()
	var ranks sync.WaitGroup
	for _, c := range clients {
		ranks.Go(func() {
			if nodes, err := learn(c); err != nil || !slices.Equal(nodes, job.nodes) {
				t.Errorf("rank %d found %d nodes that are not the job's: %v", c.rank, len(nodes), err)
			}
		})
	}
	ranks.Wait()
	job.mu.Lock()
	defer job.mu.Unlock()
	for _, n := range job.requests {
		most, mean = max(most, n), mean+n
	}
	return most, mean / len(clients)
}

func TestALongMappingComesInOneReply(t *testing.T) {
	nodes := uneven(500)
	mapping := FormatMapping(nodes)
	if len(mapping) <= MaxLine {
		t.Fatalf("the mapping has only %d bytes", len(mapping))
	}
	job, clients := startJob(t, nodes...)
	if most, _ := learnNodes(t, job, clients, (*Client).Nodes); most != 2 {
		t.Errorf("under mpirun-go, a rank made %d requests", most)
	}
	job.set(mappingKey, mapping)
	if most, _ := learnNodes(t, job, clients, (*Client).Nodes); most != 2+1 {
		t.Errorf("under Slurm, a rank made %d requests", most-2)
	}
}

func TestHostNamesAreGatheredUpATree(t *testing.T) {
	for hosts, want := range map[int]struct{ most, mean int }{1: {2, 2}, 11: {21, 5}, 12: {26, 7}, 200: {45, 9}} {
		job, clients := startJob(t, uneven(hosts)...)
		most, mean := learnNodes(t, job, clients, func(c *Client) ([]int, error) {
			return c.exchangeHosts(fmt.Sprintf("node%04d.cluster.example", job.nodes[c.rank]))
		})
		if t.Logf("%d ranks: %d requests at most, %d on average", len(clients), most, mean); most > want.most || mean > want.mean {
			t.Errorf("want at most %+v", want)
		}
	}
}
