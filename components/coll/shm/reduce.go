package shm

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Up to these sizes, each member that wants the result works all of it out. Past them,
// sharing the work is worth a second round.
const (
	flatAllreduce = 32 << 10 // of the others' data together
	flatReduce    = 64 << 10 // likewise; the others need not wait for the root
	flatPair      = 64 << 10 // for two members, who move no more that way
)

var (
	reducingFlat = algorithm{
		write: func(t *team, piece []byte) { t.pack(piece, t.part(t.input(), t.chunk)) },
		read: func(t *team) error {
			return t.fold(t.part(t.args.Recv, t.chunk), t.part(t.input(), t.chunk), (*team).wholePiece)
		},
	}
	reducingShared  = algorithm{write: (*team).writeShares, read: (*team).readShares}
	reducingScatter = algorithm{write: (*team).writeLanes, read: (*team).foldLanes}
)

func (t *team) wholePiece(member int) []byte { return t.piece(member, t.round) }

func (t *team) reduce() {
	if t.size > 2 && (t.size-1)*t.bytes > flatReduce {
		t.reduceShared()
		return
	}
	t.algorithm, t.chunk = &reducingFlat, chunkOf(t.bytes, 1, t.args.Kernel.Grain(), pipelined(t.bytes))
	t.toRoot(t.chunk, roundsOf(t.bytes, t.chunk))
}

func (t *team) allreduce() {
	if (t.size-1)*t.bytes > flatAllreduce && (t.size > 2 || t.bytes > flatPair) {
		t.reduceShared()
		return
	}
	t.algorithm, t.chunk = &reducingFlat, t.bytes
	t.cut(t.bytes, 1)
	t.readFromAll(1)
}

// reduceShared gives each member one chunk of every turn to reduce. In a round, a member's piece
// holds its input to the others' chunks of this turn, and in the place of its own, the result for
// that of the turn before.
func (t *team) reduceShared() {
	t.algorithm, t.chunk = &reducingShared, chunkOf(t.bytes, t.size, t.args.Kernel.Grain(), t.maxPiece/t.size)
	t.cut(t.size*t.chunk, roundsOf(t.bytes, t.size*t.chunk)+1)
	if t.readFromAll(t.writes); !t.getsResult() {
		t.reads--
	}
}

func (t *team) getsResult() bool { return t.op == coll.Allreduce || t.isRoot() }

// share returns a member's chunk of a turn.
func (t *team) share(space datatype.Data, turn, member int) datatype.Data {
	from := (turn*t.size + member) * t.chunk
	return space.Slice(from, from+t.chunk)
}

// ownResult returns where this member keeps its chunk of a turn's result.
func (t *team) ownResult(turn int) datatype.Data {
	if t.getsResult() {
		return t.share(t.args.Recv, turn, t.rank)
	}
	return t.result.room(t.share(t.args.Send, turn, t.rank).Len())
}

func (t *team) writeShares(piece []byte) {
	for _, member := range t.others {
		t.pack(piece[member*t.chunk:], t.share(t.input(), t.round, member))
	}
	if t.round > 0 && (t.op == coll.Allreduce || !t.isRoot()) {
		t.pack(piece[t.rank*t.chunk:], t.ownResult(t.round-1))
	}
}

func (t *team) readShares() error {
	if t.round > 0 && t.getsResult() {
		for _, member := range t.others {
			t.share(t.args.Recv, t.round-1, member).Unpack(t.piece(member, t.round)[member*t.chunk:])
		}
	}
	return t.fold(t.ownResult(t.round), t.share(t.input(), t.round, t.rank), func(t *team, member int) []byte {
		return t.piece(member, t.round)[t.rank*t.chunk:]
	})
}

func (t *team) reduceScatterBlock() {
	t.algorithm, t.chunk = &reducingScatter, chunkOf(t.bytes, 1, t.args.Kernel.Grain(), t.maxLane)
	t.cut((t.size-1)*t.chunk, roundsOf(t.bytes, t.chunk))
	t.readFromAll(t.writes)
}

func (t *team) reduceScatter() {
	t.algorithm, t.varying = &reducingScatter, true
	grain := t.args.Kernel.Grain()
	t.cut(t.layLanes(t.maxLane/grain*grain, t.longestBlock()))
	t.readFromAll(1)
}

func (t *team) foldLanes() error {
	block := t.sendBlock(t.rank)
	if t.varying && t.round == 0 {
		for _, member := range t.sources {
			if err := t.checkLane(member, block.Len()); err != nil {
				return err
			}
			if block.Len() > 0 && t.current[member].bytes != t.chunk {
				return mpierr.New(mpierr.Type, "ranks %d and %d reduce items of different sizes", t.commRank(member), t.commRank(t.rank))
			}
		}
	}
	own := t.part(block, t.chunk)
	dst := t.part(t.args.Recv, t.chunk).Slice(0, own.Len())
	lane := func(t *team, member int) []byte {
		data, _ := t.ownLane(member)
		return data
	}
	if !t.args.InPlace || t.rank == 0 {
		return t.fold(dst, own, lane)
	}
	// The two may overlap in part. What else lies under dst has been posted.
	result := t.result.room(own.Len())
	err := t.fold(result, own, lane)
	datatype.Copy(dst, result)
	return err
}
