package tcp

import (
	"errors"
	"fmt"
	"net"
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

// pulse is what the watchdog last saw of a connection.
type pulse struct {
	packets uint32
	silent  int // counted in checks, not time, in case this process was the one stopped
}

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

func (c *component) startWatchdog() {
	if c.peerTimeout > 0 {
		c.watchdog = time.AfterFunc(c.peerTimeout/checksPerTimeout, func() { c.post(c.checkPulses) })
	}
}

func (c *component) checkPulses() {
	for _, e := range c.poller.endpoints {
		if packets, known := e.socket.Heard(); !known || packets != e.pulse.packets {
			e.pulse = pulse{packets: packets}
		} else if e.pulse.silent++; e.pulse.silent >= silentChecks {
			e.drain()
			e.fail(c.silence())
		}
	}
	c.startWatchdog()
}

func (c *component) silence() error {
	if c.peerTimeout == 0 {
		return errors.New("its host has stopped answering")
	}
	return fmt.Errorf("its host has stopped answering (btl_tcp_peer_timeout is %v)", c.peerTimeout)
}
