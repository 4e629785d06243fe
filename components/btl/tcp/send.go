package tcp

import (
	"errors"
	"syscall"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
)

const (
	// outboxLimit is how much may wait for a full socket before frames are refused.
	outboxLimit = 64 << 10

	// Up to copyLimit, copying a payload behind its header is cheaper than a gathering write.
	copyLimit = 4 << 10
)

// admits reports whether the endpoint can take a frame now. It takes none before it is
// connected, so that the sender of the first hears if that turns out to be impossible.
func (e *endpoint) admits() bool {
	if e.c.closed {
		return false
	}
	switch e.state {
	case connected:
		if e.out.loan == nil && len(e.out.own()) < outboxLimit && e.writeErr == nil {
			return true
		}
	case unconnected:
		e.dial()
	case departed:
		e.lose(errGoodbye)
	case dialing, ended:
	}
	e.refused = true
	return false
}

func (e *endpoint) Send(h *btl.Header, payload datatype.Data) bool {
	if !e.admits() {
		return false
	}
	e.out.addPrefix(h, payload.Len())
	if memory, contiguous := payload.Contiguous(); contiguous && len(memory) > copyLimit {
		e.out.borrowed = memory
		e.push()
		e.out.keep()
		return true
	}
	e.out.addPayload(payload)
	c, p := &e.c.coalescer, e.c.poller
	if !e.blocked && c.holds(&e.burst, p.polls, len(e.out.own())) {
		p.schedule(e)
		return true
	}
	e.push()
	c.wrote(&e.burst, p.polls)
	return true
}

func (e *endpoint) Lend(h *btl.Header, payload []byte, loan btl.Loan) bool {
	if !e.admits() {
		return false
	}
	length := len(payload)
	if e.out.splicing = e.splices(length); e.out.splicing {
		length |= wantsReceipt
	}
	e.out.addPrefix(h, length)
	e.out.borrowed, e.out.loan = payload, loan
	e.push()
	e.settleLoan()
	e.sendReceipts()
	return true
}

// push writes for a sender, unless the socket is known to be full.
func (e *endpoint) push() {
	if !e.blocked {
		e.c.poller.touch(e)
		e.write()
	}
}

// flush writes for the poller, and tells the host of the room that this makes.
func (e *endpoint) flush() {
	if e.state != connected {
		return
	}
	e.write()
	e.settleLoan()
	e.sendReceipts()
	if e.refused && e.out.empty() && e.writeErr == nil {
		e.refused = false
		e.c.host.Ready(e.rank)
	}
}

func (e *endpoint) settleLoan() {
	loan, spliced := e.out.loan, e.out.splicing
	if loan == nil || !e.out.empty() || e.writeErr != nil {
		return
	}
	if e.out.borrowed, e.out.loan, e.out.splicing = nil, nil, false; spliced {
		e.spliced = append(e.spliced, loan)
	} else {
		loan.Return(nil)
	}
}

// write gives the socket what it will take, and has the poller see to the rest.
func (e *endpoint) write() {
	if e.writeErr != nil {
		return
	}
	e.c.coalescer.released(&e.burst)
	done, err := e.transmit()
	if err == nil && done == e.blocked {
		err = e.c.poller.watchRoom(e, !done)
	}
	if err != nil {
		e.writeFailed(err)
	}
}

func (e *endpoint) writeFailed(err error) {
	e.writeErr = err
	e.c.poller.schedule(e)
	if errors.Is(err, syscall.EFAULT) { // at once: Send goes on to copy the rest, which ends the process
		e.c.host.Lost(e.rank, err)
	}
}

// transmit writes, and reports whether nothing is left.
func (e *endpoint) transmit() (done bool, err error) {
	if e.cipher != nil {
		return e.cipher.write(&e.out)
	}
	if e.out.empty() {
		return true, nil
	}
	if e.out.splicing {
		err = e.splice()
	} else {
		var n int
		n, err = e.socket.Write(e.out.own(), e.out.borrowed)
		e.out.consume(n)
	}
	if err != nil && errors.Is(err, syscall.EFAULT) {
		err = badBuffer("send buffer cannot be read", e.out.borrowed)
	}
	return e.out.empty(), err
}
