package pmix

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/ompi-go/ompi-go/internal/rte/modex"
)

// The prefixes keep our keys from the server's own, and a rank's from the job's.
const (
	rankPrefix = "ompi-go."
	jobPrefix  = "ompi-go-job."
	maxKey     = 511
)

// An entry is a key as the server has it, with the rank that has put it, or rankAny for one of the job's.
type entry struct {
	rank uint32
	key  string
}

func entryOf(rank int, key string) entry {
	if rank == modex.AnyRank {
		return entry{rankAny, jobPrefix + key}
	}
	return entry{uint32(rank), rankPrefix + key}
}

// Put implements modex.Store.
func (c *Client) Put(key string, value []byte) error {
	return c.put(entryOf(int(c.self.rank), key), value)
}

// Share implements modex.Store. The value is this rank's, and the server searches all ranks for the key.
func (c *Client) Share(key string, value []byte) error {
	return c.put(entryOf(modex.AnyRank, key), value)
}

func (c *Client) put(e entry, data []byte) error {
	if len(e.key) > maxKey || strings.ContainsRune(e.key, 0) {
		return fmt.Errorf("PMIx cannot carry the key %.80q, which has a zero byte or more than %d bytes", e.key, maxKey)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, again := c.known[e]; again {
		return fmt.Errorf("PMIx key %q was already put", e.key)
	}
	c.known[e] = bytes.Clone(data)
	c.uncommitted = c.uncommitted.pair(pair{e.key, value{kind: typeBytes, data: data}})
	return nil
}

// Fence waits until every rank has called it. What any rank put before is then with the server of every host.
func (c *Client) Fence() error {
	if err := c.commit(); err != nil {
		return fmt.Errorf("giving values to the launcher: %w", err)
	}
	all := proc{c.self.namespace, rankAll}
	_, err := c.conn.call(request(cmdFence).field(1).length(1).field(1).proc(all).infos(pair{"pmix.collect", yes}), c.news.anyDeath)
	if errors.Is(err, errGaveUp) {
		err = c.news.firstDeath()
	}
	if err != nil {
		return fmt.Errorf("waiting for all ranks at the launcher's barrier: %w", err)
	}
	return nil
}

func (c *Client) commit() error {
	const local, remote, untyped = 1, 2, 1
	c.mu.Lock()
	pairs := c.uncommitted
	c.uncommitted = nil
	c.mu.Unlock()
	if pairs == nil {
		return nil
	}
	body := request(cmdCommit)
	for _, scope := range []byte{local, remote} {
		body = body.field(1).byte(scope).field(1).byte(untyped).bytes(pairs)
	}
	_, err := c.conn.call(body, nil)
	return err
}

// Get implements modex.Store, for the ranks of this job.
func (c *Client) Get(owner modex.Proc, key string) (data []byte, found bool, err error) {
	if owner.Job != c.self.namespace {
		return nil, false, fmt.Errorf("the launcher tells nothing of another job, such as %s", owner.Job)
	}
	e := entryOf(owner.Rank, key)
	if data, found = c.recall(e); found || e.rank == c.self.rank {
		return data, found, nil
	}
	// Without pmix.immediate the server would wait for a key that is missing.
	d, err := c.conn.call(request(cmdGet).field(1).text(owner.Job).field(1).unsigned(e.rank).
		infos(pair{"pmix.immediate", yes}).field(1).text(e.key), nil)
	if errors.Is(err, statusNotFound) {
		return nil, false, nil
	}
	if err == nil {
		err = c.learn(d, e.rank)
		if data, found = c.recall(e); found {
			return data, true, nil
		}
	}
	if err == nil {
		err = errors.New("it says that it has the value, but sends none")
	}
	return nil, false, fmt.Errorf("asking the launcher for the PMIx key %q: %w", e.key, err)
}

func (c *Client) recall(e entry) ([]byte, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	data, found := c.known[e]
	return bytes.Clone(data), found
}

// learn keeps our values among those of a reply, which has all that the rank has put.
func (c *Client) learn(d *decoder, asked uint32) (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for d.more() {
		blob := decoder{rest: d.field(1).bytes()}
		owner := blob.field(1).proc()
		for _, p := range blob.pairs() {
			switch {
			case p.kind != typeBytes:
			case strings.HasPrefix(p.key, jobPrefix):
				c.known[entry{rankAny, p.key}] = bytes.Clone(p.data)
			case strings.HasPrefix(p.key, rankPrefix) && owner.rank == asked && asked != rankAny:
				c.known[entry{asked, p.key}] = bytes.Clone(p.data)
			}
		}
		if blob.err != nil {
			err = unreadable(blob.err)
		}
	}
	if d.err != nil {
		return unreadable(d.err)
	}
	return err
}
