package tcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"syscall"
	"time"

	"github.com/ompi-go/ompi-go/components/btl/tcp/internal/socket"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/peernet"
)

// readsPerTurn keeps one busy connection from starving the rest.
const readsPerTurn = 8

type state uint8

const (
	unconnected state = iota
	dialing
	connected
	departed // the peer has said goodbye, which is a loss only to one who has more to send
	ended
)

// endpoint is all that this rank keeps for one peer.
type endpoint struct {
	c          *component
	rank       int
	state      state
	called     bool // the peer has begun to connect to this rank
	cancelDial context.CancelFunc
	dialed     time.Time

	socket    socket.Socket
	cipher    *cipher // nil without TLS
	in        decoder
	out       outbox
	burst     burst
	spliced   []btl.Loan // those that wait for receipts, oldest first
	heartbeat peernet.Heartbeat

	refused  bool  // the host is owed a call of Ready
	blocked  bool  // the poller watches for room
	due      bool  // the next poll serves it, whatever its socket says
	unread   bool  // input may be waiting where the poller cannot see it
	writeErr error // is reported once the input has been delivered
}

func (e *endpoint) Limits() btl.Limits { return e.c.limits }

// Watches implements btl.Sentinel.
func (e *endpoint) Watches() bool { return true }

// Silent implements btl.Monitor.
func (e *endpoint) Silent() bool {
	return e.state == dialing && time.Since(e.dialed) >= peernet.Overdue || e.state == connected && peernet.Unanswered(int(e.socket))
}

// adopt takes over the chosen connection.
func (e *endpoint) adopt(s socket.Socket, cipher *cipher) {
	if e.state > dialing {
		s.Close()
		return
	}
	e.socket, e.cipher, e.in.wasReset = s, cipher, s.WasReset
	if err := e.c.watch(e); err != nil {
		s.Close()
		e.lose(err)
		return
	}
	e.stopDialing()
	e.state, e.unread = connected, true
	e.c.poller.schedule(e)
}

func (e *endpoint) stopDialing() {
	if e.cancelDial != nil {
		e.cancelDial()
	}
}

// serve does what the endpoint was scheduled for.
func (e *endpoint) serve() {
	e.flush()
	if e.unread {
		e.receive()
	}
	if e.writeErr != nil {
		e.drain()
		e.fail(e.writeErr)
	}
}

// receive delivers what has arrived, and reports whether there was anything.
func (e *endpoint) receive() (moved bool) {
	e.unread = false
	for range readsPerTurn {
		if e.state != connected {
			return moved
		}
		space := e.in.space()
		n, err := e.read(space)
		if n > 0 {
			moved = true
			err = cmp.Or(e.decode(n, e.c.host), err)
			e.sendReceipts()
		}
		if err != nil {
			e.fail(err)
			return true
		}
		if n < len(space) {
			return moved
		}
	}
	e.unread = true
	e.c.poller.schedule(e)
	return true
}

// decode takes n bytes that have been read, and returns why no more may be.
func (e *endpoint) decode(n int, to sink) error {
	stop := e.in.advance(n, e.rank, to)
	return cmp.Or(e.takeReceipts(), stop)
}

func (e *endpoint) read(p []byte) (int, error) {
	if e.cipher != nil {
		return e.cipher.read(p)
	}
	n, err := e.socket.Read(p)
	if err != nil && errors.Is(err, syscall.EFAULT) {
		err = badBuffer("receive buffer cannot be written", p)
	}
	return n, err
}

// badBuffer explains an EFAULT, which only the application's memory can cause.
func badBuffer(fault string, rest []byte) error {
	return fmt.Errorf("a %s, within the %d bytes at %p: %w", fault, len(rest), rest, syscall.EFAULT)
}

// drain delivers what a peer has left behind. The bound is far above what a
// socket holds, and is for a peer that lives and goes on sending.
func (e *endpoint) drain() {
	for range 1024 {
		if !e.receive() {
			return
		}
	}
}

// fail ends a connection whose input has come to an end.
func (e *endpoint) fail(err error) {
	if e.state != connected {
		return
	}
	switch {
	case errors.Is(err, errGoodbye) && e.rank >= e.c.host.Size: // nobody else would tell that its job has ended
		e.lose(btl.ErrJobEnded)
	case errors.Is(err, errGoodbye) && !e.refused && e.out.empty() && len(e.spliced) == 0:
		e.disconnect()
		e.state = departed
	case errors.Is(err, syscall.ETIMEDOUT), errors.Is(e.writeErr, syscall.ETIMEDOUT):
		e.lose(e.c.config.Silence())
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		e.lose(errors.New("its connection closed before it finalized"))
	default:
		e.lose(err)
	}
}

func (e *endpoint) lose(cause error) {
	if e.state != ended {
		e.c.host.Lost(e.rank, cause)
		e.disconnect()
	}
}

// disconnect gives up the connection and the buffers. Loans wait for the DelProcs that follows a loss.
func (e *endpoint) disconnect() {
	e.stopDialing()
	if e.state == connected {
		e.c.poller.remove(e)
		if e.lendsPages() {
			e.socket.DropUnsent() // its owner is about to have that memory back
		}
		e.socket.Close()
	}
	e.state, e.cipher, e.in, e.out = ended, nil, decoder{}, outbox{loan: e.out.loan}
}

// end disconnects, and returns the loans with the cause.
func (e *endpoint) end(cause error) {
	e.disconnect()
	loans := e.spliced
	if e.out.loan != nil {
		loans = append(loans, e.out.loan)
	}
	e.spliced, e.out.loan = nil, nil
	for _, loan := range loans {
		loan.Return(cause)
	}
}
