package tcp

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/framework/btl"
)

// lingerMillis is the longest sleep while closing, since no event tells of an acknowledgement.
const lingerMillis = 2

func (c *component) Close() error {
	if c.closed {
		return nil
	}
	c.closed = true
	c.cancel()
	if c.network != nil {
		c.network.Close()
	}
	c.dialing.Wait()
	if c.watchdog != nil {
		c.watchdog.Stop()
	}
	for _, e := range c.endpoints {
		if e.state != connected {
			e.end(errGivenUp)
		}
	}
	if c.poller == nil {
		return nil
	}
	defer c.poller.close()
	defer c.splicer.Close()
	return c.closeConns(c.host.Abandoned())
}

// closingConn is a connection on its way to being closed. Closing a socket with
// unread input resets it, which destroys output that is still on its way. So it
// says goodbye, and throws input away until the peer has everything.
type closingConn struct {
	*endpoint
	owesGoodbye, shut bool
	fault             error // of a sender's memory
}

func (c *component) closeConns(abandoned bool) error {
	var conns []*closingConn
	for _, rank := range slices.Sorted(maps.Keys(c.poller.endpoints)) {
		e := c.endpoints[rank]
		if e.in.placed != nil { // a receiver's memory, which is no longer ours to fill
			e.in.placed = make([]byte, len(e.in.placed))
		}
		e.in.wasReset = nil // only receipts count from here on
		conns = append(conns, &closingConn{endpoint: e, owesGoodbye: !abandoned})
	}
	var errs []error
	scrap := make([]byte, readSize)
	for deadline := time.Now().Add(c.closeTimeout); ; awaitAny(conns) {
		conns = slices.DeleteFunc(conns, func(p *closingConn) bool {
			ended := p.step(scrap)
			if p.fault != nil {
				errs = append(errs, p.fault)
			}
			return ended
		})
		if len(conns) == 0 || time.Now().After(deadline) {
			break
		}
	}
	for _, p := range conns {
		err := fmt.Errorf("rank %d has not taken all that was sent to it within btl_tcp_close_timeout (%v)", p.rank, c.closeTimeout)
		p.end(err)
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// step does what it can without waiting, and reports whether the connection has ended.
func (p *closingConn) step(scrap []byte) bool {
	err := p.finishWriting()
	if errors.Is(err, unix.EFAULT) {
		p.fault = err
		p.end(err)
		return true
	}
	for i, n := 0, 1; i < readsPerTurn && n > 0 && err == nil; i++ {
		if p.lendsPages() {
			n, err = p.readReceipts()
		} else {
			n, err = p.socket.Read(scrap)
		}
	}
	if err != nil || p.shut && len(p.spliced) == 0 && p.socket.Acknowledged() {
		p.end(errors.New("the peer closed its connection first"))
		return true
	}
	return false
}

// readReceipts reads, and drops all but receipts.
func (p *closingConn) readReceipts() (int, error) {
	n, err := p.socket.Read(p.in.space())
	if n > 0 {
		err = p.decode(n, nowhere{})
	}
	return n, err
}

type nowhere struct{}

func (nowhere) Place(int, *btl.Header, int) []byte { return nil }
func (nowhere) Deliver(int, *btl.Header, []byte)   {}

func (p *closingConn) finishWriting() error {
	for !p.shut {
		if done, err := p.transmit(); !done {
			return err
		}
		if p.settleLoan(); p.addReceipts() {
			continue
		}
		if !p.owesGoodbye {
			p.shut = true
			return p.socket.CloseWrite()
		}
		p.out.addSignal(goodbye)
		p.owesGoodbye = false
	}
	return nil
}

func awaitAny(conns []*closingConn) {
	fds := make([]unix.PollFd, len(conns))
	for i, p := range conns {
		fds[i] = unix.PollFd{Fd: int32(p.socket), Events: unix.POLLIN}
		if !p.shut {
			fds[i].Events |= unix.POLLOUT
		}
	}
	_, _ = unix.Poll(fds, lingerMillis) // whatever ends the sleep, each is looked at again
}
