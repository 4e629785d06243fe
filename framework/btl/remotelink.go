package btl

import (
	"cmp"
	"errors"
	"fmt"
)

// RemoteLink is the way to one peer's regions, and what waits for room there.
type RemoteLink struct {
	link        *Link
	endpoint    Remote
	atomics     Atomics
	limits      RemoteLimits
	err         error // why there is no such way
	first, last *Access
	flushing    bool
}

// Access is a call of a [Remote] or of [Atomics]; a Put or a Get may be of any
// length. The link owns it until it calls Owner; then it may be used again.
type Access struct {
	Op     AccessOp
	Data   []byte
	At     Address
	Atomic Atomic
	Owner  Accessor

	link  *Link
	next  *Access
	holds int // loans that are out, and one more while queued
	err   error
}

// AccessOp says which call an Access is.
type AccessOp uint8

// The calls.
const (
	AccessPut AccessOp = iota
	AccessGet
	AccessAtomic
	AccessFlush
)

// Accessor hears of the end of its accesses, perhaps before Start returns.
type Accessor interface {
	Accessed(a *Access, err error)
}

// Register opens memory to the peers that reach this process by the named BTL.
func (r *Router) Register(btl string, memory []byte) (Region, error) {
	return r.register(btl, memory, Registrar.Register)
}

// Offer is Register for a caller that keeps to the rules of [Offerer]. It works with any Registrar.
func (r *Router) Offer(btl string, memory []byte) (Region, error) {
	return r.register(btl, memory, func(registrar Registrar, memory []byte) (Region, error) {
		if offerer, ok := registrar.(Offerer); ok {
			return offerer.Offer(memory)
		}
		return registrar.Register(memory)
	})
}

func (r *Router) register(btl string, memory []byte, open func(Registrar, []byte) (Region, error)) (Region, error) {
	for _, h := range r.hosts {
		registrar, ok := h.component.(Registrar)
		if !ok || h.name != btl {
			continue
		}
		region, err := open(registrar, memory)
		if err == nil && (len(region.Key()) == 0 || len(region.Key()) > MaxKey) {
			err = h.breach(fmt.Errorf("its key of %d bytes breaks the contract: a key has from 1 to %d", len(region.Key()), MaxKey))
			region.Deregister()
		}
		if err != nil {
			return nil, err
		}
		return region, nil
	}
	return nil, fmt.Errorf("no BTL %q registers memory here", btl)
}

// Remote returns the way to the peer's regions, or why there is none.
func (l *Link) Remote() (*RemoteLink, error) {
	if l.err != nil {
		return nil, l.err
	}
	if l.remote == nil {
		l.remote = &RemoteLink{link: l}
		if l.remote.err = l.remote.attach(); l.remote.err != nil && l.host != nil {
			l.host.Log.Info("no remote memory", "peer", l.peer, "reason", l.remote.err)
		}
	}
	if l.remote.err != nil {
		return nil, l.remote.err
	}
	return l.remote, nil
}

func (r *RemoteLink) attach() (err error) {
	var ok bool
	if r.endpoint, ok = r.link.endpoint.(Remote); !ok {
		return errors.New("the BTL carries only frames")
	}
	if r.limits, err = r.endpoint.RemoteLimits(); err != nil {
		return err
	}
	if r.limits.Size < MinFrame {
		return r.link.host.breach(fmt.Errorf("its limit of %d bytes for an access breaks the contract: it must be at least %d", r.limits.Size, MinFrame))
	}
	r.limits.Lead = max(min(r.limits.Lead, r.link.limits.Frame), 0)
	if r.atomics, ok = r.endpoint.(Atomics); !ok {
		r.limits.Atomic32, r.limits.Atomic64 = 0, 0
	}
	return nil
}

// BTL returns the name under which the peer must register its memory.
func (r *RemoteLink) BTL() string { return r.link.host.name }

// Limits returns the limits of the endpoint.
func (r *RemoteLink) Limits() RemoteLimits { return r.limits }

// Start hands a to the BTL, after all that was started before it.
func (r *RemoteLink) Start(a *Access) {
	a.link, a.holds, a.err = r.link, 1, nil
	if r.first != nil {
		r.last.next, r.last = a, a
		return
	}
	r.first, r.last = a, a
	r.flush()
}

// flush starts what is queued until the endpoint is full, or fails it all. It takes a nil r.
func (r *RemoteLink) flush() {
	if r == nil || r.flushing || r.link.router.closed {
		return
	}
	r.flushing = true
	for a := r.first; a != nil; a = r.first {
		err := cmp.Or(r.link.err, a.err, r.check(a))
		if err == nil {
			n, taken := r.offer(a)
			if !taken {
				break
			}
			if n < len(a.Data) {
				a.Data, a.At.Offset = a.Data[n:], a.At.Offset+n
				continue
			}
		}
		r.first, a.next = a.next, nil
		(*accessLoan)(a).Return(err)
	}
	r.flushing = false
}

func (r *RemoteLink) check(a *Access) error {
	op, n := a.Atomic.Op, len(a.Data)
	if a.Op != AccessAtomic || op&(op-1) == 0 && (n == 4 && r.limits.Atomic32&op != 0 || n == 8 && r.limits.Atomic64&op != 0) {
		return nil
	}
	return fmt.Errorf("%s has no atomic operation %#x on %d bytes", r.BTL(), op, n)
}

// offer gives the endpoint the next n bytes of a, if it has room.
func (r *RemoteLink) offer(a *Access) (n int, taken bool) {
	n = min(len(a.Data), r.limits.Size)
	a.holds++
	switch loan := (*accessLoan)(a); a.Op {
	case AccessPut:
		taken = r.endpoint.Put(a.Data[:n], a.At, loan)
	case AccessGet:
		taken = r.endpoint.Get(a.Data[:n], a.At, loan)
	case AccessAtomic:
		taken = r.atomics.Atomic(a.Atomic, a.Data, a.At, loan)
	case AccessFlush:
		taken = r.endpoint.Flush(loan)
	}
	if !taken {
		a.holds--
	}
	return n, taken
}

// accessLoan is a hold on an Access. The last one to be returned ends it.
type accessLoan Access

func (a *accessLoan) Return(err error) {
	if a.err == nil && err != nil {
		a.err = cmp.Or(a.link.err, err) // the link knows why the peer was given up
	}
	if a.holds--; a.holds == 0 {
		a.Data = nil
		a.Owner.Accessed((*Access)(a), a.err)
	}
}
