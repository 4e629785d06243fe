package pmix

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/ompi-go/ompi-go/internal/rte/modex"
)

const (
	bundlePrefix = "ompi-go."
	roundKey     = "ompi-go-round" // the latest in which the rank has committed
)

// bundleKey names what a rank commits in one Fence: with a span of 1 all
// that it has put, and otherwise the job's values of so many ranks from itself on.
func bundleKey(round, span int) string { return fmt.Sprintf("%s%d.%d", bundlePrefix, round, span) }

type bundleID struct {
	rank int
	key  string
}

func (c *Client) commit(round, span int, pairs list) error {
	const local, remote, untyped = 1, 2, 1
	var bundle encoder
	for _, p := range pairs {
		bundle = bundle.pair(p)
	}
	key := bundleKey(round, span)
	buffer := encoder(nil).pair(pair{key, value{kind: typeBytes, data: bundle}}).pair(pair{roundKey, value{kind: typeInt, number: int64(round)}})
	body := request(cmdCommit)
	for _, scope := range []byte{local, remote} {
		body = body.field(1).byte(scope).field(1).byte(untyped).bytes(buffer)
	}
	if _, err := c.conn.call(body, nil); err != nil {
		return fmt.Errorf("giving values to the launcher: %w", err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bundles[bundleID{int(c.self.rank), key}] = bundle
	return nil
}

// barrier asks that every host be given what all ranks have committed, so that it outlasts their hosts.
func (c *Client) barrier() error {
	all := proc{c.self.namespace, rankAll}
	_, err := c.conn.call(request(cmdFence).field(1).length(1).field(1).proc(all).infos(pair{"pmix.collect", yes}), c.events.deathOf(modex.AnyRank))
	if errors.Is(err, errGaveUp) {
		err = c.events.explain(modex.AnyRank)
	}
	if err != nil {
		return fmt.Errorf("waiting for all ranks at the launcher's barrier: %w", err)
	}
	return nil
}

// bundle returns one that a rank has committed before a barrier.
func (c *Client) bundle(rank int, key string) (list, error) {
	// A server joins requests for one rank, so the answer may be to a neighbour's from before the barrier.
	const attempts = 3
	err := error(statusNotFound)
	for attempt := 0; ; attempt++ {
		if bundle, found := c.kept(rank, key); found {
			d := decoder{rest: bundle}
			if pairs := d.pairs(); d.err == nil {
				return pairs, nil
			}
			err = unreadable(d.err)
		}
		if attempt == attempts || !errors.Is(err, statusNotFound) {
			return nil, fmt.Errorf("asking the launcher for the values of rank %d: %w", rank, err)
		}
		err = c.fetch(rank, key, patiently)
	}
}

func (c *Client) kept(rank int, key string) (bundle []byte, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	bundle, found = c.bundles[bundleID{rank, key}]
	return bundle, found
}

// How long a server may wait for a value: 120 seconds, for the owner's host, or not at all.
var (
	patiently = pair{"pmix.timeout", value{kind: typeInt, number: 120}}
	atOnce    = pair{"pmix.immediate", yes}
)

// fetch keeps what the server sends when it is asked for a key, which is mostly all that the
// rank has committed. Its error says why the key may not be among that.
func (c *Client) fetch(rank int, key string, patience pair) error {
	pairs, err := c.get(rank, key, patience)
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range pairs {
		if _, known := c.bundles[bundleID{rank, p.key}]; !known && p.kind == typeBytes && strings.HasPrefix(p.key, bundlePrefix) {
			c.bundles[bundleID{rank, p.key}] = bytes.Clone(p.data)
		}
	}
	return cmp.Or(err, error(statusNotFound))
}

// get returns pairs even with an error, if it could read some.
func (c *Client) get(rank int, key string, patience pair) (list, error) {
	d, err := c.conn.call(request(cmdGet).field(1).text(c.self.namespace).field(1).unsigned(uint32(rank)).
		infos(patience).field(1).text(key), c.events.deathOf(rank))
	switch {
	case errors.Is(err, errGaveUp):
		return nil, c.events.explain(rank)
	case err != nil:
		return nil, err
	}
	return readValues(d, rank)
}

func readValues(d *decoder, rank int) (pairs list, err error) {
	for d.more() {
		blob := decoder{rest: d.field(1).bytes()}
		if blob.field(1).proc().rank == uint32(rank) {
			pairs = append(pairs, blob.pairs()...)
		}
		err = cmp.Or(d.err, err, blob.err)
	}
	if err != nil {
		return pairs, unreadable(err)
	}
	return pairs, nil
}
