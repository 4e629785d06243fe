package pmi

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/internal/rte/inherit"
)

// A Client is a rank's connection to its launcher. Its methods are safe from any goroutine.
//
// PMI-1 allows one request at a time, so every call but Abort waits for a Fence in progress.
type Client struct {
	rank, size int
	store      string // the name of the job's key-value store
	maxValue   int    // the longest value that the server takes

	mu    sync.Mutex // held from a request to its reply
	conn  io.ReadWriteCloser
	lines LineReader
	err   error // once set, the conversation is over

	spawned bool
	rejoins bool         // the launcher is mpirun-go
	overdue atomic.Int32 // requests to spawn that nobody waits for any more

	own sync.Map // key to []byte: what this rank put, which Slurm would hide until the next fence
}

var errFinalized = errors.New("the connection to the launcher is already finalized")

func newClient(conn io.ReadWriteCloser) *Client {
	return &Client{conn: conn, lines: NewLineReader(conn)}
}

// Rank returns this process's rank in the job.
func (c *Client) Rank() int { return c.rank }

// Job returns the launcher's name for the job.
func (c *Client) Job() string { return c.store }

// Size returns the number of ranks in the job.
func (c *Client) Size() int { return c.size }

func (c *Client) handshake() error {
	// Slurm refuses any other version, and its daemon then crashes on the next request.
	if _, err := c.must("cmd=init pmi_version=1 pmi_subversion=1", "response_to_init"); err != nil {
		return err
	}
	maxes, err := c.must("cmd=get_maxes", "maxes")
	if err != nil {
		return err
	}
	keyMax, keyErr := maxes.number("keylen_max")
	valueMax, valueErr := maxes.number("vallen_max")
	if err := errors.Join(keyErr, valueErr); err != nil {
		return err
	}
	name, err := c.must("cmd=get_my_kvsname", "my_kvsname")
	if err != nil {
		return err
	}
	c.store = name["kvsname"]
	// The maxima count a C terminator, and Slurm's true limit is on the whole request.
	c.maxValue = min(valueMax-1, maxRequest-len(c.putRequest("", ""))-maxKey-1)
	if keyMax <= maxKey || c.maxValue < minValue {
		return fmt.Errorf("the launcher's PMI store is too small: it takes keys of %d bytes and values of %d", keyMax, c.maxValue)
	}
	return nil
}

// Fence waits until every rank has called it. What any rank put before is then visible to all.
func (c *Client) Fence() error {
	_, err := c.must("cmd=barrier_in", "barrier_out")
	return err
}

// Abort asks the launcher to end the whole job with the given exit code. It does not wait: the
// caller should then exit with that code.
func (c *Client) Abort(code int) {
	// No lock, since a Fence may hold it for ever; and no reply. If the launcher is gone, so is the job.
	_, _ = c.conn.Write(c.AbortMessage(code))
}

// AbortMessage returns what to write to Socket for an abort from where Go cannot run.
func (*Client) AbortMessage(code int) []byte {
	return []byte("cmd=abort exitcode=" + strconv.Itoa(code) + "\n")
}

// Socket returns the connection's descriptor, or 0 if it has none.
func (c *Client) Socket() int { return inherit.Descriptor(c.conn) }

// CanRejoin reports whether the launcher takes a process back after Leave.
func (c *Client) CanRejoin() bool { return c.rejoins }

// Leave is Finalize for mpirun-go, which lets the process Rejoin.
func (c *Client) Leave() error {
	_, err := c.must("cmd=finalize", "finalize_ack")
	return err
}

// Rejoin follows Leave.
func (c *Client) Rejoin() error { return c.handshake() }

// Finalize tells the launcher that this rank ends in good order, and closes the connection.
func (c *Client) Finalize() error {
	err := c.Leave()
	if errors.Is(err, errAwaitsSpawn) {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.err = errFinalized
	_ = c.conn.Close() // The reply has said all there is to know.
	return err
}

// must is call for a request that has no reason to be refused.
func (c *Client) must(request, reply string) (message, error) {
	m, err := c.call(request, reply)
	if err == nil && m.failed() {
		return nil, fmt.Errorf("the launcher refused PMI request %.100q: rc=%s %s", request, m["rc"], m["msg"])
	}
	return m, err
}

func (c *Client) call(request, reply string) (message, error) {
	if c.overdue.Load() > 0 {
		return nil, errAwaitsSpawn
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err != nil {
		return nil, c.err
	}
	// One write for each request: Slurm takes each read for a whole message.
	if _, err := io.WriteString(c.conn, request+"\n"); err != nil {
		c.err = fmt.Errorf("lost the connection to the launcher: %w", err)
		return nil, c.err
	}
	var m message
	m, c.err = c.receive(reply)
	return m, c.err
}

func (c *Client) receive(reply string) (message, error) {
	line, err := c.lines.Next(MaxLine + maxMapped*c.size)
	if err != nil {
		return nil, fmt.Errorf("lost the connection to the launcher while waiting for %s: %w", reply, err)
	}
	m, err := parseMessage(line)
	if err != nil || m["cmd"] != reply {
		return nil, fmt.Errorf("the launcher answered %.100q where PMI-1 has %s", line, reply)
	}
	return m, nil
}
