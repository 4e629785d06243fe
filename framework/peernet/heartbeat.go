package peernet

import (
	"errors"
	"fmt"
	"net"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/ompi-go/ompi-go/params"
)

// The system of a peer that is stopped, or slow to read, still sends keep-alive
// probes and answers ours. So a peer has vanished when no packet at all comes
// from it. Keep-alive alone would miss that while data waits to be acknowledged,
// and TCP_USER_TIMEOUT would also cut off a peer that merely does not read.
const (
	probesPerTimeout = 4
	checksPerTimeout = 8
	silentChecks     = checksPerTimeout - 2 // one to see the last packet, and one to spare

	minPeerTimeout = 2 * time.Second // probes are at least a second apart
	maxPeerTimeout = 24 * time.Hour
)

// Overdue is how long a peer may owe an answer before a report calls its link silent.
const Overdue = time.Second

func declarePeerTimeout(s *params.Scope) time.Duration {
	timeout := s.Duration("peer_timeout", time.Minute,
		"Time within which a peer whose host has fallen silent is an error; 0 leaves it to the system, which takes minutes",
		params.Level(3), params.Range(0, int(maxPeerTimeout)), params.Uniform())
	if timeout != 0 && timeout < minPeerTimeout {
		s.Reject("peer_timeout", fmt.Errorf("it must be 0 or at least %v", minPeerTimeout))
	}
	return timeout
}

func keepAlive(timeout time.Duration) net.KeepAliveConfig {
	if timeout == 0 {
		return net.KeepAliveConfig{}
	}
	interval := max(timeout/probesPerTimeout, time.Second).Truncate(time.Second)
	return net.KeepAliveConfig{Enable: true, Idle: interval, Interval: interval, Count: max(int(timeout/interval)-1, 1)}
}

// HeartbeatInterval returns how often to check each Heartbeat, or 0 for never.
func (c *Config) HeartbeatInterval() time.Duration { return c.peerTimeout / checksPerTimeout }

// Silence returns the error for a peer that has vanished.
func (c *Config) Silence() error {
	if c.peerTimeout == 0 {
		return errors.New("its host has stopped answering")
	}
	return fmt.Errorf("its host has stopped answering (%s_peer_timeout is %v)", c.prefix, c.peerTimeout)
}

// Heartbeat is what the checks so far have seen of a connection.
type Heartbeat struct {
	packets uint32
	silent  int // counted in checks, not time, in case this process was the one stopped
}

// Stopped checks the connection's socket, and reports whether the peer has vanished.
func (h *Heartbeat) Stopped(fd int) bool {
	if packets := packetsIn(fd); packets == 0 || packets != h.packets {
		*h = Heartbeat{packets: packets}
		return false
	}
	h.silent++
	return h.silent >= silentChecks
}

// watched returns c as a connection that checks its own Heartbeat.
func (c *Conn) watched() net.Conn {
	w := &watched{Conn: c, config: &c.network.config}
	if raw, err := c.SyscallConn(); err == nil && w.config.HeartbeatInterval() > 0 { // it fails only if c is closed
		w.checkLater(raw)
	}
	return w
}

type watched struct {
	net.Conn
	config    *Config
	heartbeat Heartbeat
	vanished  atomic.Bool
	next      atomic.Pointer[time.Timer] // of the next check
}

func (w *watched) checkLater(raw syscall.RawConn) {
	w.next.Store(time.AfterFunc(w.config.HeartbeatInterval(), func() {
		switch err := raw.Control(func(fd uintptr) { w.vanished.Store(w.heartbeat.Stopped(int(fd))) }); {
		case err != nil: // it has been closed
		case w.vanished.Load():
			_ = w.Close() // only to end the reads and writes
		default:
			w.checkLater(raw)
		}
	}))
}

// Close also drops the next check, which would keep the whole Network in memory until its time.
func (w *watched) Close() error {
	if next := w.next.Load(); next != nil {
		next.Stop()
	}
	return w.Conn.Close()
}

func (w *watched) Read(b []byte) (int, error)  { return w.explain(w.Conn.Read(b)) }
func (w *watched) Write(b []byte) (int, error) { return w.explain(w.Conn.Write(b)) }

func (w *watched) explain(n int, err error) (int, error) {
	if err != nil && w.vanished.Load() || errors.Is(err, syscall.ETIMEDOUT) {
		err = w.config.Silence()
	}
	return n, err
}
