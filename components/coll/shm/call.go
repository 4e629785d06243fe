package shm

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/overlay"
	"github.com/ompi-go/ompi-go/framework/trials"
)

// spins is how often a blocking call looks at the stamps before it leaves that to the host.
const spins = 1024

// algorithm is the steps of an operation. In each round a member writes a piece, waits
// for those of its sources, and reads them. It may have only one of the two to do.
type algorithm struct {
	write func(t *team, piece []byte)
	read  func(t *team) error
	local func(t *team) // if not nil, what is done alone while the last piece is on its way

	// block, if not nil, returns what this member has for another, which could read it in place.
	block func(t *team, member int) datatype.Data
}

// audience is whom a member wakes when it has posted a piece.
type audience uint8

const (
	nobody    audience = iota
	theRoot            // which alone reads
	everybody          // since any may be waiting for this member alone
	ifLast             // all wait for all, so whoever posts last wakes them
)

// call is a member's progress through one call.
type call struct {
	args *coll.Args // nil between calls
	signature
	varying bool // it is a v form, so the members' sizes differ
	*algorithm

	chunk         int // how many bytes of a block a round takes
	writes, reads int // numbers of rounds
	sources       []int
	audience      audience

	place     int
	round     int
	posted    bool
	byAddress bool
	arrived   int // how many of the sources are known to have posted

	starving bool // it waits for the others' cursors
	awaited  tick // to reach this
}

// Advance implements coll.General.
func (t *team) Advance(args *coll.Args) (bool, error) {
	if t.args == nil {
		if !t.awaitCursors(t.cellIsFree()) {
			return false, nil
		}
		if t.begin(args); args.Failed {
			t.giveUp(failed)
			return true, nil
		}
	}
	for {
		if !t.posted && !t.post() {
			return false, nil
		}
		if t.round < t.reads {
			if !t.allPosted() && !t.spin() {
				return false, nil
			}
			if err := t.readRound(); err != nil {
				return true, err
			}
		}
		if t.endRound(); t.round >= t.writes && t.round >= t.reads {
			return t.end(), nil
		}
	}
}

// end reports whether a call is over once its rounds are.
func (t *team) end() bool {
	if t.byAddress && !t.awaitCursors(t.now) {
		return false
	}
	if t.transfer != (trials.Transfer{}) {
		t.choosers[t.op].End(&t.transfer)
	}
	t.args = nil
	return true
}

// Ready implements coll.General.
func (t *team) Ready() bool {
	if t.starving {
		return t.clears(t.awaited)
	}
	return t.allPosted()
}

func (t *team) begin(args *coll.Args) {
	t.nextCall()
	t.args, t.signature = args, signature{bytes: args.Bytes, op: args.Op, root: uint8(args.Root)}
	t.varying, t.place, t.round, t.posted, t.arrived, t.byAddress = false, inCell, 0, false, 0, false
	if !args.Failed {
		operations[args.Op](t)
		t.chooseWay()
	}
}

// cut settles the pieces of a call, and finds room for them if this member writes any.
func (t *team) cut(bytes, writes int) {
	t.stride, t.writes = int32((bytes+overlay.CacheLine-1)&^(overlay.CacheLine-1)), writes
	if writes > 1 || writes == 1 && bytes > shortData {
		t.stride = max(t.stride, overlay.CacheLine)
		t.place = t.ring.start(int(t.stride), writes)
	}
}

// awaitCursors reports whether all the others have read a round. If not, Ready tells when they have.
func (t *team) awaitCursors(round tick) bool {
	return !t.starving && t.cleared.reached(round) || t.starve(round)
}

func (t *team) starve(round tick) bool {
	clears := t.clears(round)
	if clears && t.starving {
		t.starved.Add(-1)
	} else if !clears && !t.starving {
		t.starved.Add(1)
	}
	t.starving, t.awaited = !clears, round
	return clears
}

// post writes and stamps the round's piece, unless there is no room yet. A member that writes
// nothing still stamps the first round, so that one which has made another call finds that out.
func (t *team) post() bool {
	own := &t.current[t.rank]
	switch {
	case t.round >= t.writes:
		if t.round > 0 {
			return true
		}
	case t.place == inCell:
		t.write(t, own.short[:])
	default:
		piece, ok := t.lease()
		if !ok {
			return false
		}
		if t.byAddress {
			t.writeAddresses(piece)
		} else {
			t.write(t, piece)
		}
	}
	stamp, last := t.now+tick(t.round), t.round+1 >= t.writes
	if last {
		stamp = t.now + finished
	}
	if t.round == 0 {
		own.signature, own.place, own.byAddress = t.signature, int32(t.place), t.byAddress
	}
	own.stamp.Store(uint64(stamp))
	t.posted = true
	switch {
	case t.audience == theRoot:
		t.host.Memory.Ring(t.procs[t.root])
	case t.audience == everybody, t.audience == ifLast && t.allPosted():
		t.wakeOthers()
	}
	if last && t.local != nil {
		t.local(t)
	}
	return true
}

func (t *team) lease() (piece []byte, ok bool) {
	from := t.ring.placeOf(t.place, int(t.stride), t.round)
	to := from + int(t.stride)
	if t.starving && !t.starve(t.awaited) {
		return nil, false
	}
	if unread, blocked := t.ring.blocker(from, to); blocked && !t.starve(unread) {
		return nil, false
	}
	t.ring.expire(t.cleared)
	t.ring.lease(t.now+tick(t.round), from, to)
	return t.inRing(t.rank, from, to-from), true
}

func (t *team) allPosted() bool {
	for round := t.now + tick(t.round); t.arrived < len(t.sources); t.arrived++ {
		if !tick(t.current[t.sources[t.arrived]].stamp.Load()).reached(round) {
			return false
		}
	}
	return true
}

// spin is a short wait for the round, without the host's detours.
func (t *team) spin() bool {
	if t.args.Blocking && t.host.Progress.Spins() {
		for range spins {
			if t.allPosted() {
				return true
			}
		}
	}
	return false
}

func (t *team) readRound() error {
	if t.round == 0 && len(t.sources) == t.size-1 {
		t.clear(t.now - oneCall + finished)
	}
	for _, member := range t.sources {
		if c := &t.current[member]; !t.agrees(c) || tick(c.stamp.Load()).reached(t.now+stopped) {
			err := t.diagnose()
			t.giveUp(stopped)
			return err
		}
	}
	err := t.read(t)
	if err != nil {
		t.giveUp(failed)
	}
	return err
}

func (t *team) endRound() {
	if t.round < max(t.reads, 1) {
		done := t.now + finished
		if t.round+1 < t.reads {
			done = t.now + tick(t.round)
		}
		if t.cursors[t.rank].done.Store(uint64(done)); t.starved.Load() != 0 {
			t.wakeOthers()
		}
	}
	t.round++
	t.posted, t.arrived = false, 0
}

// giveUp ends the call early. Whoever needs no more of this member is not disturbed.
func (t *team) giveUp(how tick) {
	own := &t.current[t.rank]
	if t.args.Failed {
		own.signature = t.signature
	}
	if t.args.Failed || t.byAddress || t.round+1 < t.writes {
		own.stamp.Store(uint64(t.now + how))
	}
	t.cursors[t.rank].done.Store(uint64(t.now + finished))
	t.wakeOthers()
	t.args, t.transfer = nil, trials.Transfer{}
}

// part returns the bytes of a block that belong to the current round.
func (t *team) part(block datatype.Data, chunk int) datatype.Data {
	return block.Slice(t.round*chunk, (t.round+1)*chunk)
}

func (t *team) isRoot() bool { return t.args.Root == t.rank }

// input returns the space that holds this member's data, in a call that is not a scatter.
func (t *team) input() datatype.Data {
	if t.args.InPlace {
		return t.args.Recv
	}
	return t.args.Send
}

// pack copies into a piece.
func (t *team) pack(piece []byte, data datatype.Data) { t.writer.Pack(piece, data) }

// roundsOf returns how many rounds a block takes: one even if it is empty.
func roundsOf(bytes, chunk int) int {
	if bytes <= chunk {
		return 1
	}
	return (bytes + chunk - 1) / chunk
}

// chunkOf returns the size of the equal chunks, none over the limit unless one
// grain is, in which so many owners take their turns at the bytes.
func chunkOf(bytes, owners, grain, limit int) int {
	if owners == 1 && bytes <= limit {
		return bytes
	}
	unit := grain
	if overlay.CacheLine%grain == 0 {
		unit = overlay.CacheLine
	}
	units, most := roundsOf(bytes, unit), max(limit/unit, 1)
	return roundsOf(units, owners*roundsOf(units, owners*most)) * unit
}

// pipelined is the limit of a chunk that flows one way. A block of middling size is cut
// too, so that its reader starts while its writer is still at work.
func pipelined(bytes int) int {
	const leastChunks, least, most = 4, 4 << 10, 32 << 10
	return min(max(bytes/leastChunks, least), most)
}
