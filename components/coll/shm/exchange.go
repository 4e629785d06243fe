package shm

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

const (
	// Every round stalls the streams of data, so slots are as large as stays in a cache.
	slotSize = 256 << 10
	depth    = 2

	// spins is how often a member looks at the stamps before it leaves that to the engine.
	spins = 256
)

// exchange is where every member shows data to every other, in rounds. In the
// first round of a call all learn each other's signatures, so if anything is
// wrong they all stop there, whatever algorithm each has chosen.
//
// Ordering rule: a member fills its slot and then stores the round as its stamp;
// the others load the stamp and then read the slot. A member stamps a round only
// when it has done reading the one before, and fills a slot only when it has seen
// all stamps of the one before, so two slots each are enough. Whoever stamps last
// sees all the stamps, and wakes the others.
type exchange struct {
	round   uint64
	sides   [depth]side
	current []slot
	arrived int // how many of the current slots are known to be stamped
}

// side holds the slots of the odd rounds, or of the even ones. A member never
// reads its own header, whose line is in the others' caches.
type side struct {
	slots []slot
	own   slot
	shown signature // what own holds
}

func exchangeSize(members int) int { return depth * members * slotStride(members, slotSize) }

func (x *exchange) layOut(mem []byte, rank, members int) (rest []byte) {
	for i := range x.sides {
		s := &x.sides[i]
		s.slots, mem = slotsIn(mem, members, slotSize)
		s.own = s.slots[rank]
	}
	return mem
}

// outbox returns this member's slot for the next round.
func (t *team) outbox() *slot { return &t.sides[(t.round+1)%depth].own }

// outgoing returns the outbox's room for n bytes.
func (t *team) outgoing(n int) []byte { return t.outbox().data(n, (t.round+1)/depth) }

// incoming returns the n bytes that a member shows in the current round.
func (t *team) incoming(member, n int) []byte { return t.current[member].data(n, t.round/depth) }

// post starts the next round, with what the outbox holds.
func (o *operation) post() {
	t := o.team
	t.round++
	s := &t.sides[t.round%depth]
	if s.shown != o.signature {
		s.shown, s.own.signature = o.signature, o.signature
	}
	s.own.stamp.Store(t.round)
	t.current, t.arrived = s.slots, 0
	if t.allPosted() {
		t.wakeOthers()
	}
}

func (t *team) allPosted() bool {
	for member := t.arrived; member < len(t.current); member++ {
		if member != t.rank && t.current[member].stamp.Load() != t.round {
			t.arrived = member
			return false
		}
	}
	t.arrived = len(t.current)
	return true
}

type roundOver team

func (r *roundOver) Holds() bool { return !r.ready || (*team)(r).allPosted() || (*team)(r).hopeless() }

// spin is a short wait for the round, without the engine's detours.
func (t *team) spin() bool {
	if t.host.Progress.Spins() {
		for range spins {
			if t.allPosted() {
				return true
			}
		}
	}
	return false
}

// collect waits until the current slots of all members can be read.
func (o *operation) collect() error {
	t := o.team
	if t.arrived < t.size && !t.spin() {
		if err := t.wait((*roundOver)(t)); err != nil {
			return err
		}
	}
	for member := range t.current {
		if member != t.rank && (t.current[member].signature != o.signature || o.failed) {
			return o.firstFault(member)
		}
	}
	return nil
}

// firstFault prefers a flag to a disagreement, which a member that has failed may well cause.
func (o *operation) firstFault(member int) error {
	for i := range o.current {
		if o.current[i].failed {
			return errFlagged
		}
	}
	return o.disagreement(member, o.current[member].signature)
}

func (o *operation) barrier(_, _ datatype.Data) error {
	o.post()
	return o.collect()
}

func (o *operation) allgather(send, recv datatype.Data) error {
	part := func(member, from, n int) datatype.Data { return recv.Slice(member*o.bytes+from, member*o.bytes+from+n) }
	if o.inPlace {
		send = part(o.rank, 0, o.bytes)
	}
	for from := 0; ; from += slotSize {
		n := min(slotSize, o.bytes-from)
		own := send.Slice(from, from+n)
		o.writer.Pack(o.outgoing(n), own)
		if o.post(); !o.inPlace {
			datatype.Copy(part(o.rank, from, n), own)
		}
		if err := o.collect(); err != nil {
			return err
		}
		for member := range o.others {
			part(member, from, n).Unpack(o.incoming(member, n))
		}
		if from+n == o.bytes {
			return nil
		}
	}
}

func (o *operation) alltoall(send, recv datatype.Data) error {
	if o.inPlace {
		send = recv
	}
	for from, chunk := 0, slotSize/o.size&^(overlay.CacheLine-1); ; from += chunk {
		n := min(chunk, o.bytes-from)
		part := func(d datatype.Data, member int) datatype.Data {
			return d.Slice(member*o.bytes+from, member*o.bytes+from+n)
		}
		out := o.outgoing(o.size * n)
		for member := range o.others {
			o.writer.Pack(out[member*n:], part(send, member))
		}
		if o.post(); !o.inPlace {
			datatype.Copy(part(recv, o.rank), part(send, o.rank))
		}
		if err := o.collect(); err != nil {
			return err
		}
		for member := range o.others {
			part(recv, member).Unpack(o.incoming(member, o.size*n)[o.rank*n:])
		}
		if from+n == o.bytes {
			return nil
		}
	}
}

// others yields the other members, from the next one on, so that not all start at the same.
func (t *team) others(yield func(member int) bool) {
	for i := 1; i < t.size; i++ {
		member := t.rank + i
		if member >= t.size {
			member -= t.size
		}
		if !yield(member) {
			return
		}
	}
}
