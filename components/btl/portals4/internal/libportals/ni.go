//go:build portals4

package libportals

// #cgo LDFLAGS: -lportals
// #include "shim.h"
import "C"

import (
	"fmt"
	"math"
	"runtime"
	"unsafe"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
)

// Built reports whether the binding is part of this program.
const Built = true

type ni struct {
	handle  C.ptl_handle_ni_t
	logical C.bool
	limits  ptl.Limits

	descriptors map[ptl.MD]*descriptor
	entries     map[ptl.ME]*entry
	handles     uint64 // the library reuses its own, so they cannot name what has unlinked itself
	watcher
}

type descriptor struct {
	handle C.ptl_handle_md_t
	pinner runtime.Pinner
}

type entry struct {
	handle C.ptl_handle_me_t
	pinner runtime.Pinner
	start  uintptr
	token  uint64
}

// NIInit opens the default interface.
func NIInit(logical bool) (ptl.NI, error) {
	if err := errorOf(C.init_keeping_signals()); err != nil {
		return nil, fmt.Errorf("PtlInit: %w", err)
	}
	options := C.uint(C.PTL_NI_MATCHING | C.PTL_NI_PHYSICAL)
	if logical {
		options = C.PTL_NI_MATCHING | C.PTL_NI_LOGICAL
	}
	var handle C.ptl_handle_ni_t
	var limits C.ptl_ni_limits_t
	if err := errorOf(C.PtlNIInit(C.PTL_IFACE_DEFAULT, options, C.PTL_PID_ANY, nil, &limits, &handle)); err != nil {
		C.PtlFini()
		return nil, fmt.Errorf("PtlNIInit: %w", err)
	}
	n := &ni{
		handle: handle, logical: C.bool(logical), descriptors: map[ptl.MD]*descriptor{}, entries: map[ptl.ME]*entry{},
		limits: ptl.Limits{
			Entries: int(limits.max_entries), ListLength: int(limits.max_list_size), MDs: int(limits.max_mds), EQs: int(limits.max_eqs),
			HighestPT: int(limits.max_pt_index), MessageSize: int(min(limits.max_msg_size, math.MaxInt)),
		},
	}
	n.startWatching()
	return n, nil
}

func (n *ni) Limits() ptl.Limits { return n.limits }

func (n *ni) GetPhysID() (ptl.Process, error) {
	var id C.ptl_process_t
	err := errorOf(C.PtlGetPhysId(n.handle, &id))
	return processOf(C.name_of(false, id)), err
}

func processOf(name C.name) ptl.Process {
	return ptl.Process{NID: uint32(name.nid), PID: uint32(name.pid)}
}

func cProcess(logical C.bool, p ptl.Process) C.ptl_process_t {
	return C.process(logical, C.uint32_t(p.NID), C.uint32_t(p.PID))
}

func (n *ni) SetMap(ids []ptl.Process) error {
	mapping := make([]C.ptl_process_t, len(ids))
	for i, id := range ids {
		mapping[i] = cProcess(false, id)
	}
	return errorOf(C.PtlSetMap(n.handle, C.ptl_size_t(len(mapping)), unsafe.SliceData(mapping)))
}

func (n *ni) GetMap() ([]ptl.Process, error) {
	mapping := make([]C.ptl_process_t, 1)
	for {
		var size C.ptl_size_t
		if err := errorOf(C.PtlGetMap(n.handle, C.ptl_size_t(len(mapping)), &mapping[0], &size)); err != nil {
			return nil, err
		}
		if int(size) > len(mapping) {
			mapping = make([]C.ptl_process_t, size)
			continue
		}
		ids := make([]ptl.Process, size)
		for i := range ids {
			ids[i] = processOf(C.name_of(false, mapping[i]))
		}
		return ids, nil
	}
}

func (n *ni) PTAlloc(pt ptl.PT, eq ptl.EQ, flowControl bool) error {
	var options C.uint
	if flowControl {
		options = C.PTL_PT_FLOWCTRL
	}
	var index C.ptl_pt_index_t
	return errorOf(C.PtlPTAlloc(n.handle, options, n.eqHandle(eq), C.ptl_pt_index_t(pt), &index))
}

func (n *ni) PTEnable(pt ptl.PT) error { return errorOf(C.PtlPTEnable(n.handle, C.ptl_pt_index_t(pt))) }

func pin(pinner *runtime.Pinner, memory []byte) unsafe.Pointer {
	if len(memory) == 0 {
		return nil
	}
	pinner.Pin(&memory[0])
	return unsafe.Pointer(&memory[0])
}

func (n *ni) MDBind(memory []byte, eq ptl.EQ) (ptl.MD, error) {
	d := new(descriptor)
	var handle C.ptl_handle_md_t
	if err := errorOf(C.md_bind(n.handle, pin(&d.pinner, memory), C.ptl_size_t(len(memory)), n.eqHandle(eq), &handle)); err != nil {
		d.pinner.Unpin()
		return 0, err
	}
	n.handles++
	d.handle, n.descriptors[ptl.MD(n.handles)] = handle, d
	return ptl.MD(n.handles), nil
}

func (n *ni) MDRelease(md ptl.MD) error {
	d := n.descriptors[md]
	if d == nil {
		return ptl.ErrArgInvalid
	}
	if err := errorOf(C.PtlMDRelease(d.handle)); err != nil {
		return err
	}
	d.pinner.Unpin()
	delete(n.descriptors, md)
	return nil
}

func (n *ni) MEAppend(pt ptl.PT, described ptl.Entry) (ptl.ME, error) {
	e := &entry{token: described.Token}
	me := C.ptl_me_t{
		start: pin(&e.pinner, described.Memory), length: C.ptl_size_t(len(described.Memory)),
		options: entryOptions(described.Options), match_id: cProcess(n.logical, described.Source),
		match_bits: C.ptl_match_bits_t(described.MatchBits), ignore_bits: C.ptl_match_bits_t(described.IgnoreBits),
		min_free: C.ptl_size_t(described.MinFree),
	}
	if described.Options&ptl.AnySource != 0 {
		me.match_id = C.any_process(n.logical)
	}
	n.handles++
	var handle C.ptl_handle_me_t
	if err := errorOf(C.me_append(n.handle, C.ptl_pt_index_t(pt), me, C.uintptr_t(n.handles), &handle)); err != nil {
		e.pinner.Unpin()
		return 0, err
	}
	e.handle, e.start, n.entries[ptl.ME(n.handles)] = handle, uintptr(me.start), e
	return ptl.ME(n.handles), nil
}

func (n *ni) MEUnlink(me ptl.ME) error {
	e := n.entries[me]
	if e == nil {
		return ptl.ErrArgInvalid
	}
	// If e has unlinked itself, a later entry may have been given its handle.
	for other, later := range n.entries {
		if other > me && later.handle == e.handle {
			return ptl.ErrArgInvalid
		}
	}
	if err := errorOf(C.PtlMEUnlink(e.handle)); err != nil {
		return err
	}
	return n.MEForget(me)
}

func (n *ni) MEForget(me ptl.ME) error {
	e := n.entries[me]
	if e == nil {
		return ptl.ErrArgInvalid
	}
	e.pinner.Unpin()
	delete(n.entries, me)
	return nil
}

func (n *ni) Put(op ptl.Operation) error { return errorOf(C.put(n.operation(&op))) }

func (n *ni) Get(op ptl.Operation) error { return errorOf(C.get(n.operation(&op))) }

func (n *ni) FetchAtomic(op ptl.Operation, atomic ptl.AtomicOp, compare uint64) error {
	return errorOf(C.fetch_atomic(n.operation(&op), atomicOp(atomic), C.uint64_t(compare)))
}

func (n *ni) operation(op *ptl.Operation) C.operation {
	o := C.operation{
		md: C.PTL_INVALID_HANDLE, offset: C.ptl_size_t(op.Offset), length: C.ptl_size_t(op.Length),
		remote_offset: C.ptl_size_t(op.RemoteOffset), target: cProcess(n.logical, op.Target), pt: C.ptl_pt_index_t(op.PT),
		match_bits: C.uint64_t(op.MatchBits), header_data: C.uint64_t(op.HeaderData), token: C.uintptr_t(op.Token),
	}
	if d := n.descriptors[op.MD]; d != nil {
		o.md = d.handle
	}
	return o
}

func (n *ni) Fini() error {
	n.stopWatching()
	err := errorOf(C.PtlNIFini(n.handle))
	C.PtlFini()
	for _, d := range n.descriptors {
		d.pinner.Unpin()
	}
	for _, e := range n.entries {
		e.pinner.Unpin()
	}
	n.descriptors, n.entries = nil, nil
	return err
}
