//go:build libfabric && cgo

package fi

// #include "shim.h"
import "C"

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"syscall"
	"unsafe"
)

// No registration is cached: it ends with the operation or the region that needs it.
// Nothing tells this package when a program's memory is freed, or its pages replaced.

// Access is what registered memory is open to.
type Access uint64

// The kinds of access.
const (
	RemoteRead  Access = C.FI_REMOTE_READ
	RemoteWrite Access = C.FI_REMOTE_WRITE
	Source      Access = C.FI_WRITE // of Write
	Destination Access = C.FI_READ  // of Read
)

// Region is registered memory.
type Region struct {
	Address, Key uint64 // as a peer names its first byte

	endpoint       *Endpoint
	mr, descriptor C.uintptr_t
	pinner         runtime.Pinner
}

// RegistersSafely returns why a program's memory must not be registered, or nil.
func (e *Endpoint) RegistersSafely() error {
	if e.library.blind && e.memoryMode&C.FI_MR_ALLOCATED != 0 {
		return errors.New("the program has loaded libfabric before, and its cache of registrations may miss memory that is freed; " +
			"start the program with " + monitorVariable + "=userfaultfd or disabled")
	}
	return nil
}

func addressOf(memory []byte) C.uintptr_t { return C.uintptr_t(uintptr(unsafe.Pointer(&memory[0]))) }

// Register opens memory, which it keeps in place until the region is closed.
func (e *Endpoint) Register(memory []byte, access Access) (*Region, error) {
	r := &Region{endpoint: e}
	r.pinner.Pin(&memory[0])
	var made C.registration
	for made.error = -C.FI_ENOKEY; made.error == -C.FI_ENOKEY; { // short keys come round again
		e.lastKey = (e.lastKey + 1) & e.keyMask
		e.mu.Lock()
		made = C.ofi_register(e.handle, addressOf(memory), C.size_t(len(memory)), C.uint64_t(access), C.uint64_t(e.lastKey),
			e.memoryMode&C.FI_MR_ENDPOINT != 0)
		e.mu.Unlock()
		if e.memoryMode&C.FI_MR_PROV_KEY != 0 || uint64(len(e.regions)) >= e.keyMask {
			break
		}
	}
	if made.error != 0 {
		r.pinner.Unpin()
		return nil, fmt.Errorf("registering %d bytes: %w", len(memory), e.library.errorOf(made.error))
	}
	r.mr, r.descriptor, r.Key = made.mr, made.descriptor, uint64(made.key)
	if e.memoryMode&C.FI_MR_VIRT_ADDR != 0 {
		r.Address = uint64(addressOf(memory))
	}
	e.regions[r] = struct{}{}
	return r, nil
}

// Close ends the registration. It may be called again.
func (r *Region) Close() {
	if e := r.endpoint; r.mr != 0 {
		e.mu.Lock()
		C.ofi_deregister(r.mr) // fails only while counters are bound to it
		e.mu.Unlock()
		r.mr = 0
		r.pinner.Unpin()
		delete(e.regions, r)
	}
}

// Buffer serves one operation at a time. It lies outside Go's heap.
type Buffer struct {
	Data   []byte
	Number int // from 0, in the order of making

	context, memory, descriptor C.uintptr_t

	borrowed C.uintptr_t
	pinner   runtime.Pinner
	local    *Region
}

// cacheLine aligns contexts and data.
const cacheLine = 64

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// Allocate makes buffers, which last as long as the endpoint.
func (e *Endpoint) Allocate(count, size int) ([]Buffer, error) {
	cellSize := roundUp(C.sizeof_cell, cacheLine)
	stride, page := cellSize+roundUp(size, cacheLine), os.Getpagesize()
	total := roundUp(count*stride, page)
	block := C.aligned_alloc(C.size_t(page), C.size_t(total))
	if block == nil {
		return nil, fmt.Errorf("allocating %d bytes of buffers: %w", total, syscall.ENOMEM)
	}
	memory := unsafe.Slice((*byte)(block), total)
	var descriptor C.uintptr_t
	if e.memoryMode&C.FI_MR_LOCAL != 0 {
		region, err := e.Register(memory, C.FI_SEND|C.FI_RECV|Source|Destination)
		if err != nil {
			C.free(block)
			return nil, fmt.Errorf("%w; see ulimit -l", err)
		}
		descriptor = region.descriptor
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.blocks = append(e.blocks, block)
	buffers := make([]Buffer, count)
	for i := range buffers {
		b, own := &buffers[i], memory[i*stride:]
		b.Data, b.Number = own[cellSize:][:size:size], len(e.buffers)
		b.context, b.memory, b.descriptor = addressOf(own), addressOf(b.Data), descriptor
		(*C.cell)(unsafe.Pointer(&own[0])).number = C.uint32_t(b.Number)
		e.buffers = append(e.buffers, b)
	}
	return buffers, nil
}

// Borrow has b's accesses use memory in place of its own, until Release.
func (e *Endpoint) Borrow(b *Buffer, memory []byte, access Access) (err error) {
	if e.memoryMode&C.FI_MR_LOCAL != 0 {
		if b.local, err = e.Register(memory, access); err != nil {
			return err
		}
	}
	b.pinner.Pin(&memory[0])
	b.borrowed = addressOf(memory)
	return nil
}

// Revoke keeps a card from the borrowed memory, though the access has not ended.
// A provider in software cannot be kept from it, so the memory stays in place.
func (b *Buffer) Revoke() {
	if b.local != nil {
		b.local.Close()
		b.local = nil
	}
}

// Release lets go of what b has borrowed, if anything.
func (b *Buffer) Release() {
	if b.borrowed != 0 {
		b.Revoke()
		b.borrowed = 0
		b.pinner.Unpin()
	}
}
