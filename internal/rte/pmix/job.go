package pmix

import (
	"cmp"
	"fmt"

	"github.com/ompi-go/ompi-go/internal/rte/modex"
)

// A job is what the client keeps of the server's description.
type job struct {
	nodes    []int // of each rank, numbered by first appearance
	appNum   value
	universe value
}

// readJob fails only if it lacks something that a rank needs. So a server may add values of new
// types to a rank's own pairs, which have a length, or after those of all ranks.
func readJob(d *decoder, self proc) (j job, err error) {
	if namespace := d.field(1).text(); d.err == nil && string(namespace) != self.namespace {
		return j, fmt.Errorf("it describes the job %.80q, and not %q", namespace, self.namespace)
	}
	pairs := d.pairs()
	fault := d.err
	lacks := func(what string) error {
		if fault != nil {
			return fmt.Errorf("ompi-go cannot read its description of the job as far as %s: %w", what, fault)
		}
		return fmt.Errorf("its description of the job lacks %s", what)
	}

	size := pairs.find("pmix.job.size")
	if !size.isNumber() {
		return j, lacks("the size (pmix.job.size)")
	}
	if err := modex.CheckRank(int64(self.rank), size.number); err != nil {
		return j, err
	}
	j.appNum, j.universe = pairs.find("pmix.appnum"), pairs.find("pmix.univ.size")

	hosts := map[uint64]string{}
	for _, p := range pairs {
		switch p.key {
		case "pmix.ssn.arr":
			if universe := p.infos.find("pmix.univ.size"); universe.isNumber() {
				j.universe = universe
			}
		case "pmix.pblob":
			blob := decoder{rest: p.data}
			rank := blob.field(1).unsigned()
			own := blob.pairs()
			// A rank also has the number of its node, but Slurm's can be 0 on every node.
			if hosts[rank] = string(own.find("pmix.hname").data); hosts[rank] == "" {
				fault = cmp.Or(fault, blob.err)
			}
			if appNum := own.find("pmix.appnum"); rank == uint64(self.rank) && appNum.isNumber() {
				j.appNum = appNum
			}
		}
	}
	var names []string
	for rank := range uint64(size.number) {
		if hosts[rank] == "" {
			return j, lacks(fmt.Sprintf("the host of rank %d (pmix.hname)", rank))
		}
		names = append(names, hosts[rank])
	}
	j.nodes = modex.NumberNodes(names)
	return j, nil
}

// Size returns the number of ranks in the job.
func (c *Client) Size() int { return len(c.job.nodes) }

// Nodes returns the node of each rank, with nodes numbered by first appearance.
func (c *Client) Nodes() ([]int, error) { return c.job.nodes, nil }

// AppNum returns which program of "A : B" this rank runs, counted from 0, if the launcher knows.
func (c *Client) AppNum() (int, bool) { return c.atLeast(0, c.job.appNum) }

// UniverseSize returns how many ranks the job's hosts have room for, if the launcher knows.
func (c *Client) UniverseSize() (int, bool) { return c.atLeast(1, c.job.universe) }

// atLeast knows nothing after Finalize, like a PMI-1 client.
func (c *Client) atLeast(least int64, v value) (int, bool) {
	if !v.isNumber() || v.number < least || c.conn.hasEnded() {
		return 0, false
	}
	return int(v.number), true
}
