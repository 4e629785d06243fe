package pmix

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// A script may run one program after another as the same rank. A server's barrier counts the ranks
// of its host, and a connection that closes lowers that count: for a barrier that is under way, and
// for all later ones if the server has not yet marked it as finalized. This file keeps clear of both.

// resume numbers the rounds on from those of a program that a script has run before as this
// rank. The servers keep that one's bundles, and would not ask for newer ones under the same keys.
func (c *Client) resume() {
	pairs, _ := c.get(int(c.self.rank), roundKey, atOnce) // For the first program it fails.
	c.rounds = int(pairs.find(roundKey).number)
	c.firstRound = c.rounds + 1
}

// awaitNeighbours waits until all ranks of this host have committed the first bundle of this program, and so have left the one before.
func (c *Client) awaitNeighbours() error {
	key := bundleKey(c.firstRound, 1)
	for rank, node := range c.job.nodes {
		if node != c.job.nodes[c.self.rank] {
			continue
		}
		for pause := time.Duration(0); ; pause = min(2*pause+time.Millisecond, 100*time.Millisecond) {
			if _, found := c.kept(rank, key); found {
				break
			}
			time.Sleep(pause)
			if err := c.fetch(rank, key, atOnce); !errors.Is(err, statusNotFound) {
				return fmt.Errorf("waiting for rank %d to start its next program: %w", rank, err)
			}
		}
	}
	return nil
}

const (
	silence     = 25 * time.Millisecond // for which a server must leave a request unanswered
	lingerLimit = time.Second
)

// linger waits until the server has marked the connection as finalized. Under Open MPI's mpirun one
// thread answers Finalize, and another makes the mark later. Its only sign is that answers stop.
func (c *Client) linger() {
	for start := time.Now(); time.Since(start) < lingerLimit; time.Sleep(time.Millisecond) {
		ctx, cancel := context.WithTimeout(context.Background(), silence)
		_, err := c.conn.await(c.conn.send(request(cmdUnknown)), ctx.Done())
		if cancel(); err != nil {
			return
		}
	}
}
