package tcp

import (
	"errors"
	"slices"
)

// A long payload is spliced into the socket, which spares the sender a copy. The
// system then reads the sender's own memory for as long as the bytes are on their
// way. So such a frame asks for a receipt, and its loan is returned when that comes.
//
// A sender that gives the peer up resets the connection before it returns such a loan. On
// one host its pages may still lie in the peer's socket then, and show what it writes next.
// So the peer drops such a frame if it finds the connection reset once it has read it.

var errStrayReceipt = errors.New("it sent a receipt that was not asked for")

// splices reports whether a payload of n bytes is to be spliced.
func (e *endpoint) splices(n int) bool {
	return e.c.zeroCopyMin > 0 && n >= e.c.zeroCopyMin && e.cipher == nil && e.c.splicer.Usable()
}

// lendsPages reports whether the system may still read a sender's memory.
func (e *endpoint) lendsPages() bool { return e.out.splicing || len(e.spliced) > 0 }

// splice writes an outbox whose borrowed bytes are to be spliced.
func (e *endpoint) splice() error {
	if own := e.out.own(); len(own) > 0 {
		n, err := e.socket.Write(own, nil)
		if e.out.consume(n); n < len(own) {
			return err
		}
	}
	n, err := e.c.splicer.Write(e.socket, e.out.borrowed)
	e.out.consume(n)
	return err
}

// takeReceipts returns the loans for which receipts have come.
func (e *endpoint) takeReceipts() error {
	for e.in.receipts > 0 {
		if len(e.spliced) == 0 {
			return errStrayReceipt
		}
		e.in.receipts--
		loan := e.spliced[0]
		e.spliced = slices.Delete(e.spliced, 0, 1)
		loan.Return(nil)
	}
	return nil
}

// addReceipts puts those that the peer is owed in the outbox, unless a frame's end is still to come.
func (e *endpoint) addReceipts() (added bool) {
	for ; e.in.owed > 0 && e.out.loan == nil && len(e.out.borrowed) == 0; e.in.owed-- {
		e.out.addSignal(receipt)
		added = true
	}
	return added
}

func (e *endpoint) sendReceipts() {
	if e.state == connected && e.addReceipts() {
		e.push()
	}
}
