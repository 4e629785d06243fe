//go:build libfabric && cgo

package ofi

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/ompi-go/ompi-go/components/btl/ofi/internal/fi"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// An access that finds no region costs the connection on verbs and tcp, and with it the frames
// that are under way. Nor does closing a region stop a transfer that a provider in software has
// begun. So no such access may reach the provider. The origin checks the bounds, and before its
// first access it asks the target for a lease. Deregister revokes the leases, and each holder
// releases its own once its accesses have ended. An offer needs no lease: see btl.Offerer.

var errNoRegion = errors.New("the peer has no region that holds the access")

// key is the content of a region's key.
type key struct {
	address, provider uint64
	size              uint64
	serial            uint64 // 0 for an offer
}

const keySize = 32

func (k key) encode(b []byte) {
	for i, word := range [...]uint64{k.address, k.provider, k.size, k.serial} {
		binary.LittleEndian.PutUint64(b[8*i:], word)
	}
}

// decodeKey gives an empty region for what is no key.
func decodeKey(b []byte) key {
	if len(b) != keySize {
		return key{}
	}
	le := binary.LittleEndian
	return key{le.Uint64(b), le.Uint64(b[8:]), le.Uint64(b[16:]), le.Uint64(b[24:])}
}

// region is a btl.Region.
type region struct {
	component    *component
	registration *fi.Region
	key          [keySize]byte
	serial       uint64
	holders      map[*peer]struct{}
	revoked      bool
}

// Register implements btl.Registrar.
func (c *component) Register(memory []byte) (btl.Region, error) {
	c.serial++
	return c.register(memory, fi.RemoteRead|fi.RemoteWrite, c.serial)
}

// Offer implements btl.Offerer.
func (c *component) Offer(memory []byte) (btl.Region, error) {
	c.expect(len(memory))
	return c.register(memory, fi.RemoteRead, 0)
}

func (c *component) register(memory []byte, access fi.Access, serial uint64) (btl.Region, error) {
	if c.noRemote != nil {
		return nil, c.noRemote
	}
	registration, err := c.endpoint.Register(memory, access)
	if err != nil {
		return nil, err
	}
	r := &region{component: c, registration: registration, serial: serial}
	key{registration.Address, registration.Key, uint64(len(memory)), serial}.encode(r.key[:])
	if serial != 0 {
		r.holders, c.regions[serial] = map[*peer]struct{}{}, r
	}
	return r, nil
}

func (r *region) Key() []byte { return r.key[:] }

// Deregister waits for the peers that hold a lease.
func (r *region) Deregister() {
	c := r.component
	if r.revoked = true; len(r.holders) > 0 && c.started {
		for p := range r.holders {
			p.questions++
			p.tell(kindRevoke, r.serial)
		}
		if !c.await(func() bool { return r.livingHolder() == nil }) {
			r.livingHolder().fail(fmt.Errorf("it has not let go of a window within btl_ofi_completion_timeout (%v)", c.completionTimeout))
		}
	}
	delete(c.regions, r.serial)
	r.registration.Close()
}

func (r *region) livingHolder() *peer {
	for p := range r.holders {
		if p.err == nil {
			return p
		}
	}
	return nil
}

// lease is an origin's right to access a region.
type lease struct {
	serial   uint64
	state    leaseState
	accesses int // under way
}

type leaseState uint8

const (
	asked leaseState = iota
	granted
	revoked // and to be released when its accesses have ended
	denied
)

// lease returns that of one of the peer's regions, and asks for it on first use.
func (p *peer) lease(serial uint64) *lease {
	l := p.leases[serial]
	if l == nil {
		if p.leases == nil {
			p.leases = map[uint64]*lease{}
		}
		l = &lease{serial: serial}
		p.leases[serial] = l
		p.questions++
		p.tell(kindAsk, serial)
	}
	return l
}

// negotiate handles a message about a lease. They come in any order.
func (p *peer) negotiate(k kind, serial uint64) {
	r, l := p.regions[serial], p.leases[serial]
	switch {
	case k == kindAsk && r != nil && !r.revoked:
		r.holders[p] = struct{}{}
		p.tell(kindGrant, serial)
	case k == kindAsk:
		p.tell(kindDeny, serial)
	case k == kindRelease && r != nil:
		delete(r.holders, p)
		p.answered()
	case k == kindRelease:
		p.answered()
	case l == nil:
	case k == kindRevoke && l.state == granted:
		l.state = revoked
		p.release(l)
	case k == kindRevoke: // it has overtaken the grant
		l.state = denied
		p.tell(kindRelease, serial)
	case k == kindGrant && l.state == asked:
		l.state = granted
		p.answered()
	default:
		l.state = denied
		p.answered()
	}
}

func (p *peer) answered() {
	p.questions--
	p.progress++
	p.offerRoom()
}

// release gives a lease back if it is time to.
func (p *peer) release(l *lease) {
	if l.state == revoked && l.accesses == 0 {
		delete(p.leases, l.serial)
		p.tell(kindRelease, l.serial)
	}
}
