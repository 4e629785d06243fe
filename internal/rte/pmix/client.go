// Package pmix is a client of OpenPMIx's server, which Open MPI's mpirun and srun --mpi=pmix run on
// each host. It speaks the wire protocol itself, so that programs need no libpmix and stay static.
//
// The protocol is no part of the PMIx standard. But a client says which release's encoding it
// speaks, and later servers keep to that. This one speaks that of release 4.1.
package pmix

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/ompi-go/ompi-go/internal/rte/inherit"
	"github.com/ompi-go/ompi-go/internal/rte/modex"
)

// A Client is a rank's connection to its launcher. Its methods are safe from any
// goroutine, and none waits for another. Only one Fence may be under way.
type Client struct {
	conn       *conn
	self       proc
	job        job
	parent     string
	firstRound int

	mu      sync.Mutex
	own     map[string][]byte   // what this rank has put
	fresh   list                // of that, what the next Fence commits
	rounds  int                 // the number of the latest Fence that has ended
	bundles map[bundleID][]byte // those committed or fetched

	events events
}

func newClient(conn *conn, self proc) *Client {
	return &Client{conn: conn, self: self, own: map[string][]byte{}, bundles: map[bundleID][]byte{}, events: newEvents()}
}

// Self implements modex.Store.
func (c *Client) Self() modex.Proc { return modex.Proc{Job: c.self.namespace, Rank: int(c.self.rank)} }

// abortWait is the time that a launcher has to note an abort. If it saw the process end first, it would report that instead.
const abortWait = 2 * time.Second

// Abort asks the launcher to end the whole job with the given exit code. The caller should then exit with that code.
func (c *Client) Abort(code int) {
	ctx, cancel := context.WithTimeout(context.Background(), abortWait)
	defer cancel()
	c.events.leave()
	_, _ = c.conn.call(abortRequest(code), ctx.Done()) // If the launcher is gone, so is the job.
}

func abortRequest(code int) encoder {
	return request(cmdAbort).field(1).signed(int(int32(code))).field(1).text("a rank has aborted the job").field(1).length(0)
}

// AbortMessage returns what to write to Socket for an abort from where Go cannot run.
func (c *Client) AbortMessage(code int) []byte { return c.conn.frame(abortTag, abortRequest(code)) }

// Socket returns the connection's descriptor, or 0 if it has none.
func (c *Client) Socket() int { return inherit.Descriptor(c.conn.socket) }

// Finalize tells the launcher that this rank ends in good order, and closes the connection.
func (c *Client) Finalize() error {
	c.events.leave()
	_, err := c.conn.await(c.conn.send(request(cmdFinalize)), nil)
	c.linger()
	c.conn.close()
	if err != nil {
		return fmt.Errorf("leaving the job: %w", err)
	}
	return nil
}
