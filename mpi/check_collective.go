package mpi

import (
	"cmp"
	"fmt"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/internal/callsite"
	"github.com/ompi-go/ompi-go/mpierr"
)

// What the checks do before a collective. It needs the lock, and the session's checker.

// checkBlocking only looks whether another operation owns the buffers, since the program waits meanwhile.
func (a *arguments) checkBlocking() {
	if site := a.declare(); !a.comm.session.checker.Idle() {
		a.claim(site).release()
	}
}

// checkStart returns the arguments for one start of a persistent collective.
func (a *arguments) checkStart(o *operation) *collective.Args {
	once := *a
	if once.claim(o.session.checker.Here()).attach(o); once.Fault != nil {
		once.dropData()
	}
	return &once.Args
}

// declare adds what the other ranks must be told, and returns the site of the call.
func (a *arguments) declare() *callsite.Site {
	k := a.comm.session.checker
	site := k.Here()
	if a.Fault != nil {
		if class := mpierr.ClassOf(a.Fault); class == ErrType || class == ErrBuffer || class == ErrCount || class == ErrTruncate {
			_ = k.Mistake(site.Call, fmt.Errorf("%w%s", a.Fault, site.Place)) // the call has its error already
		}
		return site
	}
	if !k.Collectives {
		return site
	}
	a.Declared = &collective.Declared{Site: site}
	if !k.Types {
		return site
	}
	send, recv := []*datatype.Type{cmp.Or(a.Type, a.sendType)}, []*datatype.Type{cmp.Or(a.Type, a.recvType)}
	if a.Op == coll.Alltoallw || a.Op == coll.NeighborAlltoallw {
		send, recv = a.lists.send.types, a.lists.recv.types
	}
	if a.InPlace && a.Op != coll.Scatter && a.Op != coll.Scatterv {
		send = recv
	}
	a.Declared.SetTypes(a.Op, send, recv)
	return site
}

// claim returns nil if it has none, as after a Fault, which it may find itself.
func (a *arguments) claim(site *callsite.Site) (c *checkedCall) {
	s := a.comm.session
	if a.Fault != nil || !s.checker.Buffers {
		return nil
	}
	if a.Join(); a.Fault != nil {
		return nil
	}
	read, written := a.Send, a.Recv
	if a.Op == coll.Bcast && (a.Root == coll.RootHere || a.Root == a.comm.rank && !a.comm.inter) {
		read, written = written, read
	}
	c, a.Fault = s.claim(site, read, written)
	return c
}
