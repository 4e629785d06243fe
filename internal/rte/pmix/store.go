package pmix

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/internal/rte/modex"
)

// A server cannot tell a key that is missing from one that it has yet to fetch: Open MPI 5's
// drops what a barrier has collected, and asks the owner's host on demand. So the client asks only
// for keys that exist. For each Fence, every rank commits one bundle of what it has put since the last.
//
// For the same reason a server cannot search all ranks for a key. So Fence gathers the job's
// values up a tree, with a barrier for each level, and all read them from its root.

// fanIn is the width of that tree.
const fanIn = 64

// In a bundle, a prefix tells a rank's keys from the job's.
const (
	rankPrefix = "r"
	jobPrefix  = "j"
)

// Put implements modex.Store.
func (c *Client) Put(key string, value []byte) error { return c.put(rankPrefix, key, value) }

// Share implements modex.Store.
func (c *Client) Share(key string, value []byte) error { return c.put(jobPrefix, key, value) }

func (c *Client) put(prefix, key string, data []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, again := c.own[prefix+key]; again {
		return fmt.Errorf("PMIx key %q was already put", key)
	}
	data = bytes.Clone(data)
	c.own[prefix+key] = data
	c.fresh = append(c.fresh, pair{prefix + key, value{kind: typeBytes, data: data}})
	return nil
}

// Fence waits until every rank has called it. What any rank put before is then visible to all.
func (c *Client) Fence() error {
	c.mu.Lock()
	round, pairs := c.rounds+1, c.fresh
	c.fresh = nil
	c.mu.Unlock()

	rank := int(c.self.rank)
	for span := 1; ; span *= fanIn {
		if rank%span == 0 {
			if err := c.commit(round, span, pairs); err != nil {
				return err
			}
		}
		if round == c.firstRound && round > 1 && span == 1 {
			if err := c.awaitNeighbours(); err != nil {
				return err
			}
		}
		if err := c.barrier(); err != nil {
			return err
		}
		if span >= c.Size() {
			break
		}
		pairs = addShared(nil, pairs)
		for child := rank + span; rank%(span*fanIn) == 0 && child < min(rank+span*fanIn, c.Size()); child += span {
			more, err := c.bundle(child, bundleKey(round, span))
			if err != nil {
				return err
			}
			pairs = addShared(pairs, more)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.rounds = round
	return nil
}

// addShared adds those of the job's values whose keys are new.
func addShared(shared, more list) list {
	for _, p := range more {
		if strings.HasPrefix(p.key, jobPrefix) && !slices.ContainsFunc(shared, func(q pair) bool { return q.key == p.key }) {
			shared = append(shared, p)
		}
	}
	return shared
}

// Get implements modex.Store, for the ranks of this job.
func (c *Client) Get(owner modex.Proc, key string) (data []byte, found bool, _ error) {
	if owner.Job != c.self.namespace || owner.Rank < modex.AnyRank || owner.Rank >= c.Size() {
		return nil, false, fmt.Errorf("the launcher tells nothing of rank %d of the job %s", owner.Rank, owner.Job)
	}
	rank, span, prefix := owner.Rank, 1, rankPrefix
	if rank == modex.AnyRank {
		for rank, prefix = 0, jobPrefix; span < c.Size(); {
			span *= fanIn
		}
	}
	c.mu.Lock()
	data, found = c.own[prefix+key]
	rounds := c.rounds
	c.mu.Unlock()
	if owner == c.Self() || owner.Rank == modex.AnyRank && found {
		return bytes.Clone(data), found, nil
	}
	for round := rounds; round >= c.firstRound; round-- {
		pairs, err := c.bundle(rank, bundleKey(round, span))
		if err != nil {
			return nil, false, err
		}
		if v := pairs.find(prefix + key); v.kind == typeBytes {
			return bytes.Clone(v.data), true, nil
		}
	}
	return nil, false, nil
}
