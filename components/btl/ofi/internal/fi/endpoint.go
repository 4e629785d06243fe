//go:build libfabric && cgo

package fi

// #include "shim.h"
import "C"

import (
	"encoding/binary"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/ompi-go/ompi-go/framework/btl"
)

// Endpoint is an open endpoint, with its domain, its table of addresses and its
// queue of completions. Its methods must not be called concurrently, and none waits.
type Endpoint struct {
	Offer
	Version     string // of the library
	Name        []byte // for the peers' Insert
	MaxSize     int    // of a message or an access
	MaxReceives int    // that may be posted at once

	library    *library
	c          *C.endpoint
	handle     C.uintptr_t
	injectSize int
	atomics    bool
	memoryMode C.int
	keyMask    uint64
	lastKey    uint64
	regions    map[*Region]struct{}
	blocks     []unsafe.Pointer
	retired    bool // the process's lock guards it
	polls      uint
	yielded    time.Time

	// The doorbell reads the queue too, and providers take one caller at a time.
	mu      sync.Mutex
	buffers []*Buffer
	found   []Completion // by the doorbell
	bell    doorbell
}

// Peer is an entry in the table of addresses.
type Peer uint64

// Completion is the end of an operation.
type Completion struct {
	Buffer int   // its number, or Stray or Broken
	Length int   // of a message that has been received
	Err    error // if it has failed
}

// What a Completion with an error may have in place of a buffer.
const (
	Stray  = -1 // the operation was injected, or the provider's own
	Broken = -2 // the queue itself has failed
)

// Insert enters the Name of another endpoint.
func (e *Endpoint) Insert(name []byte) (Peer, error) {
	name = e.respell(name)
	padded := make([]byte, max(len(name)+1, longestName)) // the provider goes by its own idea of the length
	copy(padded, name)
	e.mu.Lock()
	defer e.mu.Unlock()
	var peer C.uint64_t
	code := C.ofi_insert(e.c, unsafe.Pointer(&padded[0]), &peer)
	return Peer(peer), e.library.failure("fi_av_insert", code)
}

// Receive posts a buffer for the next message from anybody.
func (e *Endpoint) Receive(b *Buffer) error {
	e.mu.Lock()
	code := C.ofi_receive(e.handle, b.memory, C.size_t(len(b.Data)), b.descriptor, b.context)
	e.mu.Unlock()
	return e.library.failure("fi_recv", code)
}

// Send sends the first n bytes of b. If it is done with b at once, no Completion follows.
func (e *Endpoint) Send(b *Buffer, n int, to Peer) (done bool, err error) {
	var code C.int
	e.mu.Lock()
	if done = n <= e.injectSize; done {
		code = C.ofi_inject(e.handle, b.memory, C.size_t(n), C.uint64_t(to))
	} else {
		code = C.ofi_send(e.handle, b.memory, C.size_t(n), b.descriptor, C.uint64_t(to), b.context)
	}
	e.mu.Unlock()
	return done, e.library.failure("fi_send", code)
}

// Place is where in a peer an access goes.
type Place struct {
	Peer         Peer
	Address, Key uint64
}

// Write puts n bytes of what b has borrowed, or else of its own. It completes when they have arrived.
func (e *Endpoint) Write(b *Buffer, n int, to Place) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.library.failure("fi_writemsg", C.ofi_access(e.handle, b.transfer(n, to), true))
}

// Read is the opposite of Write.
func (e *Endpoint) Read(b *Buffer, n int, from Place) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.library.failure("fi_read", C.ofi_access(e.handle, b.transfer(n, from), false))
}

func (b *Buffer) transfer(n int, at Place) C.transfer {
	t := C.transfer{
		context: b.context, memory: b.memory, descriptor: b.descriptor, length: C.size_t(n),
		peer: C.uint64_t(at.Peer), address: C.uint64_t(at.Address), key: C.uint64_t(at.Key),
	}
	if b.borrowed != 0 {
		t.memory, t.descriptor = b.borrowed, 0
	}
	if b.local != nil {
		t.descriptor = b.local.descriptor
	}
	return t
}

var atomicOps = map[btl.AtomicOp]C.enum_fi_op{
	btl.AtomicAdd: C.FI_SUM, btl.AtomicAnd: C.FI_BAND, btl.AtomicOr: C.FI_BOR, btl.AtomicXor: C.FI_BXOR,
	btl.AtomicSwap: C.FI_ATOMIC_WRITE, btl.AtomicCompareSwap: C.FI_CSWAP,
}

// Atomics returns the operations that the provider has for integers of a width.
func (e *Endpoint) Atomics(width int) (ops btl.AtomicOp) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for op, code := range atomicOps {
		if e.atomics && bool(C.ofi_has_atomic(e.handle, code, C.size_t(width))) {
			ops |= op
		}
	}
	return ops
}

// Atomic changes an integer. On completion the first bytes of b are its old value.
func (e *Endpoint) Atomic(b *Buffer, a btl.Atomic, width int, at Place) error {
	for i, value := range [...]uint64{a.Operand, a.Compare} {
		if word := b.Data[8*(i+1):]; width == 4 {
			binary.NativeEndian.PutUint32(word, uint32(value))
		} else {
			binary.NativeEndian.PutUint64(word, value)
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.library.failure("fi_fetch_atomic", C.ofi_atomic(e.handle, b.transfer(width, at), atomicOps[a.Op]))
}

// Poll drives the provider, and appends some of the operations that have ended.
func (e *Endpoint) Poll(ended []Completion) []Completion {
	e.mu.Lock()
	if len(e.found) > 0 {
		ended, e.found = append(ended, e.found...), e.found[:0]
	}
	ended = e.read(ended)
	e.mu.Unlock()
	if e.polls++; e.polls%pollsPerLook == 0 && time.Since(e.yielded) > yieldEvery {
		runtime.Gosched()
		e.yielded = time.Now()
	}
	return ended
}

// Go's monitor thread takes the processor from a goroutine that it finds in C after 10 ms without
// a yield. It then wakes some sixty times in a row, each of which takes the CPU from a rank.
const (
	yieldEvery   = 7 * time.Millisecond
	pollsPerLook = 16 // at the clock
)

// read needs the lock.
func (e *Endpoint) read(ended []Completion) []Completion {
	switch count := C.ofi_read(e.handle); {
	case count >= 0:
		for _, c := range e.c.completions[:count] {
			ended = append(ended, Completion{Buffer: int(c.number), Length: int(c.length)})
		}
		return ended
	case count == -C.FI_EAVAIL:
		err := e.library.errorOf(-e.c.error)
		if detail := C.GoString(&e.c.detail[0]); detail != "" {
			err = fmt.Errorf("%w (%s)", err, detail)
		}
		return append(ended, Completion{Buffer: slices.IndexFunc(e.buffers, func(b *Buffer) bool { return b.context == e.c.failed }), Err: err})
	default:
		return append(ended, Completion{Buffer: Broken, Err: e.library.failure("fi_cq_read", count)})
	}
}
