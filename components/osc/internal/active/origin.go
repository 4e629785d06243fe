package active

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/op"
)

// retryDelay is how long a backlog rests after a local process was in its way.
const retryDelay = 50 * time.Microsecond

// origin is what a target keeps for a rank that it serves.
type origin struct {
	module *Module
	rank   int
	link   *btl.Link

	backlog []task // behind an accumulation that has to wait
	held    int    // the cost of the backlog, and of the messages that wait for room
	answers uint32
	refused bool // since the last answer

	types       [slots]*datatype.Type
	description []byte // as much of the next one as has come

	holds, wants osc.LockKind
	exposed      bool
}

// task is a request that has been checked, and must be served in its turn.
type task struct {
	frame   uint8
	err     error // why it is refused
	target  datatype.Data
	typ     *datatype.Type
	op      *op.Op
	payload []byte
}

func (m *Module) origin(rank int) *origin {
	o := m.origins.Get(rank)
	if o == nil {
		o = &origin{module: m, rank: rank, link: m.link(rank), types: [slots]*datatype.Type{byteSlot: datatype.Byte}}
		m.origins.Set(rank, o)
		m.served = append(m.served, o)
	}
	return o
}

func (o *origin) send(msg *message) {
	msg.chargedTo = o
	o.held += msg.cost
	o.link.Stream(&msg.Transfer)
}

// receive handles a frame from the origin, and returns what no sound origin would have sent.
func (o *origin) receive(h *btl.Header, payload []byte) error {
	// An answer can reach the origin before the link has told of its end, hence the slack.
	if o.held > 2*o.module.credit {
		return errors.New("more requests than it has credit for")
	}
	switch h.Op {
	case frameType:
		return o.learnType(h, payload)
	case frameLock:
		return o.module.lock.request(o, h.Tag)
	case frameComplete:
		o.exposed = false
	case frameFlush, frameUnlock:
		o.submit(task{frame: h.Op})
	default:
		return o.access(h, payload)
	}
	return nil
}

func (o *origin) learnType(h *btl.Header, payload []byte) (err error) {
	slot, length, limit := int(h.Flags), int(h.ID), smallType
	if slot == largeSlot {
		limit = o.module.typeLimit
	}
	if slot == byteSlot || slot >= slots || length > limit || h.Arg != uint64(len(o.description)) || len(payload) > length-len(o.description) {
		return fmt.Errorf("%d bytes at offset %d of a datatype of %d for slot %d", len(payload), h.Arg, length, slot)
	}
	if o.description = append(o.description, payload...); len(o.description) == length {
		o.types[slot], err = datatype.Unmarshal(o.description)
		o.description = nil
	}
	return err
}

// locate returns all of the memory that an access names, or why it is refused.
func (o *origin) locate(h *btl.Header, typ *datatype.Type) (datatype.Data, error) {
	m := o.module
	if o.holds == 0 && !o.exposed && !m.fenced {
		return datatype.Data{}, mpierr.New(mpierr.RMASync, "rank %d is in no epoch that lets rank %d access it", m.rank, o.rank)
	}
	return m.window.Locate(osc.Target{Rank: m.rank, Offset: offsetOf(h), Count: countOf(h), Type: typ})
}

func (o *origin) place(h *btl.Header, n int) []byte {
	whole, _ := o.locate(h, datatype.Byte)
	part, _ := piece(whole, h, n)
	memory, _ := part.Contiguous()
	return memory
}

func (o *origin) access(h *btl.Header, payload []byte) error {
	if slotOf(h) >= slots || o.types[slotOf(h)] == nil || operatorOf(h) >= len(operators) {
		return fmt.Errorf("an unknown datatype or operator (%#x)", h.Flags)
	}
	t := task{frame: h.Op, typ: o.types[slotOf(h)], op: operators[operatorOf(h)]}
	n := len(payload)
	if h.Op != framePut && h.Op != frameGet {
		var err error
		if n, err = t.takeOperands(h, payload); err != nil {
			return err
		}
	}
	if t.target, t.err = o.locate(h, t.typ); t.err == nil && h.Op != frameGet {
		var ok bool
		if t.target, ok = piece(t.target, h, n); !ok {
			return fmt.Errorf("%d bytes at offset %d, past the end of their target", n, h.Arg)
		}
	}
	switch {
	case h.Op != framePut:
		o.submit(t)
	case t.err != nil:
		o.refuse(t.err)
	default:
		store(t.target, payload) // nothing orders a Put, so it need not wait for the backlog
	}
	if h.Flags&andFlush != 0 {
		o.submit(task{frame: frameFlush})
	}
	return nil
}

// takeOperands checks the payload of an accumulation, and returns how many bytes of the target it is about.
func (t *task) takeOperands(h *btl.Header, payload []byte) (n int, err error) {
	base, _, _ := t.typ.SinglePredefined()
	if _, err := t.op.Bind(base); err != nil {
		return 0, fmt.Errorf("an accumulation that cannot be: %w", err)
	}
	sound := t.op != op.NoOp
	switch n, t.payload = len(payload), payload; h.Op {
	case frameRead:
		if sound = t.op == op.NoOp && n == 4; sound {
			n, t.payload = int(binary.LittleEndian.Uint32(payload)), nil
		}
	case frameSwap:
		n = base.Size()
		sound = t.op == op.Replace && n <= osc.MaxComparand && len(payload) == 2*n
	}
	if !sound || n == 0 || n > osc.MaxPiece || n%base.Size() != 0 || h.Arg%uint64(base.Size()) != 0 {
		return 0, fmt.Errorf("%v on %d bytes of %v at offset %d", t.op, n, base, h.Arg)
	}
	return n, nil
}

func (t *task) cost() int { return overhead + len(t.payload) }

func (o *origin) submit(t task) {
	if len(o.backlog) == 0 {
		if o.serve(&t) {
			return
		}
		o.retryLater()
	}
	t.payload = bytes.Clone(t.payload)
	o.held += t.cost()
	o.backlog = append(o.backlog, t)
}

func (o *origin) retryLater() {
	time.AfterFunc(retryDelay, func() { o.module.host.Progress.Post(o.retry) })
}

func (o *origin) retry() {
	for len(o.backlog) > 0 {
		if !o.serve(&o.backlog[0]) {
			o.retryLater()
			return
		}
		o.held -= o.backlog[0].cost()
		o.backlog = o.backlog[1:]
	}
	o.backlog = nil
}

// serve carries out a task, unless a local process is in the way.
func (o *origin) serve(t *task) bool {
	var answer *message
	if t.frame != frameAccumulate {
		answer = o.module.message(btl.Header{Op: frameAnswer})
	}
	switch {
	case t.err != nil || t.frame == frameFlush:
	case t.frame == frameUnlock:
		o.module.lock.release(o)
	case t.frame == frameGet:
		answer.Data = t.target
	default:
		u := osc.Update{Op: t.op, Origin: datatype.Bytes(t.payload)}
		if answer != nil {
			answer.fill(t.target.Len())
			answer.cost += t.target.Len()
			u.Result = answer.Data
		}
		if n := t.target.Len(); t.frame == frameSwap {
			u.Origin, u.Compare = datatype.Bytes(t.payload[:n]), datatype.Bytes(t.payload[n:])
		}
		var applied bool
		if applied, t.err = o.module.window.TryApply(o.module.rank, t.target, t.typ, u); !applied && t.err == nil {
			return false
		}
	}
	if answer != nil {
		o.answer(answer, t.err)
	} else if t.err != nil {
		o.refuse(t.err)
	}
	return true
}

func (o *origin) answer(msg *message, err error) {
	if err != nil {
		msg = o.module.errorMessage(frameFailure, err)
	}
	msg.Header.ID = o.answers
	o.answers++
	o.refused = false
	o.send(msg)
}

// refuse reports the first failure between two answers; a flush returns only one.
func (o *origin) refuse(err error) {
	if !o.refused {
		o.refused = true
		o.send(o.module.errorMessage(frameRefusal, err))
	}
}
