package active

import (
	"encoding/binary"
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/op"
)

// Direct implements osc.Direct.
func (m *Module) Direct() {}

// Put implements osc.Module.
func (m *Module) Put(origin datatype.Data, at osc.Target, done osc.Completion) error {
	if m.window.Maps(at.Rank) {
		return m.window.Put(origin, at, done)
	}
	r, err := m.target(at.Rank).prepare(framePut, asBytes(at), 0, overhead)
	if err != nil {
		return err
	}
	r.Data, r.done = origin, done
	r.issueAccess()
	return nil
}

// Get implements osc.Module.
func (m *Module) Get(result datatype.Data, at osc.Target, done osc.Completion) error {
	if m.window.Maps(at.Rank) {
		return m.window.Get(result, at, done)
	}
	r, err := m.target(at.Rank).prepare(frameGet, asBytes(at), 0, overhead)
	if err != nil {
		return err
	}
	r.result, r.done = result, done
	r.issue()
	return nil
}

// asBytes turns a target of a basic type into bytes, which need no description.
func asBytes(at osc.Target) osc.Target {
	base, _, _ := at.Type.SinglePredefined()
	if _, extent := at.Type.Extent(); base == at.Type && extent == base.Size() {
		at.Count, at.Type = at.Count*extent, datatype.Byte
	}
	return at
}

// Accumulate sends pieces that each fit one frame, so that no element is cut.
func (m *Module) Accumulate(u osc.Update, at osc.Target, done osc.Completion) error {
	if m.window.Maps(at.Rank) {
		return m.window.Accumulate(u, at, done)
	}
	t := m.target(at.Rank)
	if t.err != nil {
		return t.err
	}
	step, operator := at.Piece(t.link.Limits().Frame), slices.Index(operators[:], u.Op)
	for from := 0; from < u.Len(); from += step {
		part := u.Slice(from, from+step)
		r, err := t.prepare(frameAccumulate, at, operator, overhead+part.Len())
		if err != nil {
			return err
		}
		r.Header.Arg, r.result = uint64(from), part.Result
		r.carry(&part)
		if from+step >= u.Len() {
			r.done = done
		} else {
			r.quiet = done != nil
		}
		r.issueAccess()
	}
	return nil
}

// carry gives r the payload, and the kind of frame, that u calls for.
func (r *request) carry(u *osc.Update) {
	switch n := u.Len(); {
	case u.Compare.Len() > 0:
		u.Origin.Pack(r.small[:])
		u.Compare.Pack(r.small[n:])
		r.Header.Op, r.Data = frameSwap, datatype.Bytes(r.small[:2*n])
	case u.Op == op.NoOp:
		r.Header.Op, r.Data = frameRead, datatype.Bytes(binary.LittleEndian.AppendUint32(r.small[:0], uint32(n)))
	case u.Result.Len() > 0:
		r.Header.Op, r.Data = frameFetch, u.Origin
	default:
		r.Data = u.Origin
	}
}

// Acquire waits for the lock that an epoch of LockAll still owes an access to a rank.
func (m *Module) Acquire(rank int) error { return m.target(rank).acquire() }

func (t *target) acquire() error {
	if kind := t.module.lockAll; kind != 0 && t.lockState != held {
		return t.lock(kind)
	}
	return t.err
}

// prepare waits for the lock and the credit that an access needs, and returns
// its request. The caller must issue that before it waits again.
func (t *target) prepare(frame uint8, at osc.Target, operator, cost int) (*request, error) {
	m := t.module
	if err := t.acquire(); err != nil {
		return nil, err
	}
	if t.owed+cost > m.credit {
		if err := m.window.Await(t.rank, func() (bool, error) { return t.owed+cost <= m.credit, t.err }); err != nil {
			return nil, err
		}
	}
	slot, err := t.slotFor(at.Type)
	if err != nil {
		return nil, err
	}
	if t.err != nil {
		return nil, t.err
	}
	t.accesses++
	return t.request(accessHeader(frame, at, slot, operator), cost), nil
}

// slotFor returns the slot in which the target has a datatype, which it sends if it must.
func (t *target) slotFor(typ *datatype.Type) (int, error) {
	if slot := slices.Index(t.types[:], typ); slot >= 0 {
		return slot, nil
	}
	description, slot := datatype.Marshal(typ), largeSlot
	if limit := t.module.typeLimit; len(description) > limit {
		return 0, mpierr.New(mpierr.Type, "the target's datatype takes %d bytes to describe, but osc_am_type_limit is %d", len(description), limit)
	}
	if len(description) <= smallType {
		slot = firstSmallSlot + t.described%(slots-firstSmallSlot)
		t.described++
	}
	t.types[slot] = typ
	r := t.request(btl.Header{Op: frameType, Flags: uint16(slot), ID: uint32(len(description))}, overhead+len(description))
	r.Data = datatype.Bytes(description)
	r.issue()
	return slot, nil
}
