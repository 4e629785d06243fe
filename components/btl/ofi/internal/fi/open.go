//go:build libfabric && cgo

package fi

// #include "shim.h"
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"slices"
	"strings"
	"syscall"
	"unsafe"
)

// Offer is a way to have an endpoint.
type Offer struct {
	Provider       string // such as "cxi" or "verbs;ofi_rxm"
	Fabric, Domain string
	Format         uint32     // of its addresses
	Source         netip.Addr // if those are IP addresses
}

// Core returns the provider without those that are layered on it.
func (o Offer) Core() string {
	core, _, _ := strings.Cut(o.Provider, ";")
	return core
}

// Open loads a library, and opens an endpoint on the offer that choose picks.
func Open(path string, choose func([]Offer) (Offer, error)) (e *Endpoint, err error) {
	process.Lock()
	defer process.Unlock()
	safeBefore := monitorIsSafe()
	guarded(func() {
		var l *library
		if l, err = load(path, safeBefore); err == nil {
			e, err = l.open(choose)
		}
	})
	return e, err
}

func (l *library) open(choose func([]Offer) (Offer, error)) (*Endpoint, error) {
	plain, err := l.list(0)
	if err != nil {
		return nil, err
	}
	defer plain.free()
	offer, err := choose(plain.offers)
	if err != nil {
		return nil, err
	}
	// Asking for atomics from the start would hide the providers that lack them.
	richer, err := l.list(C.FI_ATOMIC)
	if err != nil {
		return nil, err
	}
	defer richer.free()
	e, err := l.openEndpoint(cmp.Or(richer.find(offer), plain.find(offer)))
	if err != nil {
		return nil, fmt.Errorf("the provider %s of libfabric %s does not open on %s: %w", offer.Provider, l.version(), offer.Domain, err)
	}
	return e, nil
}

// listing is an answer of fi_getinfo.
type listing struct {
	library *library
	infos   []*C.struct_fi_info
	offers  []Offer
}

func (l *library) list(moreCaps C.uint64_t) (*listing, error) {
	var info *C.struct_fi_info
	found := &listing{library: l}
	switch code := C.ofi_list(&l.calls, moreCaps, &info); code {
	case 0:
	case -C.FI_ENODATA:
		return found, nil
	default:
		return nil, fmt.Errorf("libfabric %s: %w", l.version(), l.failure("fi_getinfo", code))
	}
	for ; info != nil; info = info.next {
		found.infos, found.offers = append(found.infos, info), append(found.offers, offerOf(info))
	}
	return found, nil
}

func (l *listing) find(offer Offer) *C.struct_fi_info {
	if i := slices.Index(l.offers, offer); i >= 0 {
		return l.infos[i]
	}
	return nil
}

func (l *listing) free() {
	if len(l.infos) > 0 {
		C.ofi_free_list(&l.library.calls, l.infos[0])
	}
}

func offerOf(info *C.struct_fi_info) Offer {
	o := Offer{
		Provider: C.GoString(info.fabric_attr.prov_name), Fabric: C.GoString(info.fabric_attr.name),
		Domain: C.GoString(info.domain_attr.name), Format: uint32(info.addr_format),
	}
	switch {
	case info.src_addr == nil:
	case o.Format == C.FI_SOCKADDR_IN:
		o.Source = netip.AddrFrom4((*syscall.RawSockaddrInet4)(info.src_addr).Addr)
	case o.Format == C.FI_SOCKADDR_IN6:
		o.Source = netip.AddrFrom16((*syscall.RawSockaddrInet6)(info.src_addr).Addr)
	}
	return o
}

// longestName is more than any provider's addresses take.
const longestName = 512

func (l *library) openEndpoint(info *C.struct_fi_info) (*Endpoint, error) {
	c := (*C.endpoint)(C.malloc(C.sizeof_endpoint)) // never nil in cgo
	*c = C.endpoint{}
	e := &Endpoint{
		Offer: offerOf(info), Version: l.version(),
		MaxSize: int(min(info.ep_attr.max_msg_size, math.MaxInt)), MaxReceives: int(min(info.rx_attr.size, math.MaxInt)),
		library: l, c: c, handle: C.uintptr_t(uintptr(unsafe.Pointer(c))),
		injectSize: int(min(info.tx_attr.inject_size, math.MaxInt)), atomics: info.caps&C.FI_ATOMIC != 0,
		memoryMode: info.domain_attr.mr_mode, keyMask: 1<<(8*min(cmp.Or(info.domain_attr.mr_key_size, 4), 8)) - 1,
		regions: map[*Region]struct{}{},
	}
	var call *C.char
	code := C.ofi_open(&l.calls, info, c, &call)
	name, length := make([]byte, longestName), C.size_t(longestName)
	err := l.failure(C.GoString(call), code)
	if err == nil {
		err = l.failure("fi_getname", C.ofi_name(c, unsafe.Pointer(&name[0]), &length))
	}
	if err != nil {
		return nil, errors.Join(err, e.release())
	}
	if e.Name = name[:length]; e.Provider == sharingProvider {
		process.sharers = append(process.sharers, e)
	}
	e.startDoorbell()
	return e, nil
}

// Close ends all operations, and frees all buffers and regions.
func (e *Endpoint) Close() error {
	e.stopDoorbell()
	process.Lock()
	defer process.Unlock()
	return e.retire()
}

func (e *Endpoint) release() error {
	// Posted receives need their regions until the endpoint is closed, but
	// one that has regions bound to it refuses. Then it is closed with the rest.
	C.ofi_close_ep(e.c)
	for r := range e.regions {
		r.Close()
	}
	err := e.library.failure("fi_close", C.ofi_close_rest(e.c))
	for _, b := range e.buffers {
		b.Release()
	}
	if err == nil { // otherwise the provider may still use them
		for _, block := range e.blocks {
			C.free(block)
		}
		C.free(unsafe.Pointer(e.c))
	}
	return err
}
