package pmi

import (
	"maps"
	"slices"
)

// A cache is a host's copy of the job's store. What it has learnt of other hosts, and that a key
// is missing, holds until the next barrier. It has one fetch under way at a time, since the
// answer to one key often brings the next.
type cache struct {
	own, fresh Block // what this host's ranks have put: ever, and since the last barrier
	fetched    Block
	missing    map[string]bool

	waiting  map[string][]int // the ranks that want each key
	fetching []string
}

func newCache() cache {
	return cache{own: Block{}, fresh: Block{}, fetched: Block{}, missing: map[string]bool{}, waiting: map[string][]int{}}
}

func (c *cache) put(key, value string) { c.own[key], c.fresh[key] = value, value }

// get returns the reply to a request for key, unless only the Coordinator can tell.
func (c *cache) get(key string) (reply string, known bool) {
	for _, block := range []Block{c.own, c.fetched} {
		if value, ok := block[key]; ok {
			return "get_result rc=0 value=" + value, true
		}
	}
	return "get_result rc=1 msg=key_not_found", c.missing[key]
}

// nextFetch returns the keys to ask for now, if any.
func (c *cache) nextFetch() []string {
	if c.fetching != nil {
		return nil
	}
	c.fetching = slices.Collect(maps.Keys(c.waiting))
	return c.fetching
}

// fill ends a fetch, and replies to the ranks that need wait no longer.
func (c *cache) fill(blocks []Block, reply func(rank int, answer string)) {
	for _, block := range blocks {
		maps.Copy(c.fetched, block)
	}
	for _, key := range c.fetching {
		c.missing[key] = true // which counts only where there is no value
	}
	c.fetching = nil
	for key, ranks := range c.waiting {
		if answer, known := c.get(key); known {
			delete(c.waiting, key)
			for _, rank := range ranks {
				reply(rank, answer)
			}
		}
	}
}

// fence forgets what a barrier outdates, and returns what other hosts have yet to see.
func (c *cache) fence() (puts Block) {
	clear(c.fetched)
	clear(c.missing)
	puts, c.fresh = c.fresh, Block{}
	return puts
}
