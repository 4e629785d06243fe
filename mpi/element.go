package mpi

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/check"
	"github.com/ompi-go/ompi-go/mpierr"
)

// A message carries the basic type of its buffer in the Flags of its envelope,
// which every PML passes on. The receiver compares that with its own.

// element returns the basic type by which b is checked. A C program's is usually zero, which matches any.
func (s *Session) element(b Buffer) datatype.Element { return s.elementOf(b.typ) }

// elementOf is element for the type of a buffer.
func (s *Session) elementOf(t *datatype.Type) datatype.Element { return t.Element() & s.elementMask }

// checkElement returns an error if a message that had the given flags is not of the wanted type.
func checkElement(status Status, flags uint16, wanted datatype.Element) error {
	if sent := datatype.Element(flags); status.Bytes > 0 && !sent.Matches(wanted) {
		return mpierr.New(ErrType, "rank %d sent %v with tag %d, but the receive buffer holds %v; %s",
			status.Source, sent, status.Tag, wanted, check.TypeCure)
	}
	return nil
}

// alike checks that a collective's two buffers are of one basic type. On an
// intercommunicator they need not be: each holds the data of another group.
func (a *arguments) alike(c *Comm, send, recv Buffer) {
	if send.typ == recv.typ || c.inter || !a.movesBothWays() {
		return
	}
	if sent, wanted := c.session.element(send), c.session.element(recv); !sent.Matches(wanted) {
		a.fault(mpierr.New(ErrType, "the send buffer holds %v, but the receive buffer holds %v; %s", sent, wanted, check.TypeCure))
	}
}
