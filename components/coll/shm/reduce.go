package shm

import (
	"cmp"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

// Up to these sizes, each member reduces all the data. Past them, sharing the
// work is worth a second round.
const (
	flatReduction = 8 << 10  // of the others' data together
	flatPair      = 64 << 10 // for two members, who move no more that way
)

// planReduction chooses the algorithm, and returns its name.
func (o *operation) planReduction(call *coll.Call) string {
	switch pair := o.size == 2; {
	case pair && o.op == coll.Allreduce && o.bytes <= shortData:
		o.algorithm = (*operation).allreducePair
	case pair && (o.op == coll.Reduce || o.bytes <= flatPair), (o.size-1)*o.bytes <= flatReduction:
		o.algorithm, o.piece = (*operation).reduceFlat, max(flatPair/call.Grain, 1)*call.Grain
	default:
		o.algorithm, o.piece = (*operation).reduceShared, pieceOf(o.bytes, o.size, call.Grain, slotSize/o.size)
		return "reduce_scatter"
	}
	return "flat"
}

// pieceOf returns the size of the equal pieces, none over the limit unless one
// grain is, in which the owners take their turns at the bytes.
func pieceOf(bytes, owners, grain, limit int) int {
	unit := grain
	if overlay.CacheLine%grain == 0 {
		unit = overlay.CacheLine
	}
	units, most := max(ceilDiv(bytes, unit), 1), max(limit/unit, 1)
	return ceilDiv(units, owners*ceilDiv(units, owners*most)) * unit
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func (o *operation) getsResult() bool { return o.op == coll.Allreduce || int(o.root) == o.rank }

// fold reduces into dst the members' pieces, which start at the given offset in
// the n bytes of data of their current slots. This member's is own.
func (o *operation) fold(dst, own datatype.Data, n, offset int) (err error) {
	var left datatype.Data
	for member := range o.current {
		right := own
		if member != o.rank {
			right = datatype.Bytes(o.incoming(member, n)[offset:][:dst.Len()])
		}
		if member == 0 {
			left = right
		} else if err, left = o.kernel.Apply(dst, left, right), dst; err != nil {
			break
		}
	}
	return err
}

// allreducePair is reduceFlat for two members and short data, where every instruction counts.
func (o *operation) allreducePair(send, recv datatype.Data) error {
	if o.inPlace {
		send = recv
	}
	send.Pack(o.outbox().mem[headerSize:])
	o.post()
	if err := o.collect(); err != nil {
		return err
	}
	theirs := datatype.Bytes(o.current[1-o.rank].mem[headerSize:][:o.bytes])
	if o.rank == 0 {
		return o.kernel.Apply(recv, send, theirs)
	}
	return o.kernel.Apply(recv, theirs, send)
}

// reduceFlat has each member that wants the result work all of it out, straight
// from the others' slots.
func (o *operation) reduceFlat(send, recv datatype.Data) (failure error) {
	if o.inPlace {
		send = recv
	}
	overwritten := o.inPlace && o.rank > 1 // the fold reaches the input after it has stored over it
	for from := 0; ; from += o.piece {
		n := min(o.piece, o.bytes-from)
		own, out := send, recv
		if n < o.bytes {
			own, out = send.Slice(from, from+n), recv.Slice(from, from+n)
		}
		if room := o.outgoing(n); overwritten {
			own.Pack(room)
			own = datatype.Bytes(room)
		} else if o.op == coll.Allreduce || int(o.root) != o.rank {
			o.writer.Pack(room, own)
		}
		o.post()
		if err := o.collect(); err != nil {
			return cmp.Or(failure, err)
		}
		if o.getsResult() {
			failure = o.fold(out, own, n, 0)
			o.failed = failure != nil
		}
		if from+n == o.bytes {
			return failure
		}
	}
}

// reduceShared gives each member one piece of every chunk to reduce. In a round,
// a member's slot holds its input to the others' pieces of this chunk, and in
// the place of its own piece, the result for that of the chunk before.
func (o *operation) reduceShared(send, recv datatype.Data) (failure error) {
	if o.inPlace {
		send = recv
	}
	chunk := o.size * o.piece
	part := func(d datatype.Data, from, member int) datatype.Data {
		return d.Slice(from+member*o.piece, from+(member+1)*o.piece)
	}
	for from := 0; ; from += chunk {
		out := o.outgoing(chunk)
		for member := range o.others {
			o.writer.Pack(out[member*o.piece:], part(send, from, member))
		}
		o.post()
		if err := o.collect(); err != nil {
			return cmp.Or(failure, err)
		}
		if from > 0 && o.getsResult() {
			for member := range o.others {
				part(recv, from-chunk, member).Unpack(o.incoming(member, chunk)[member*o.piece:])
			}
		}
		if from >= o.bytes {
			return nil
		}
		own := part(send, from, o.rank)
		result := o.outgoing(chunk)[o.rank*o.piece:][:own.Len()]
		failure = o.fold(datatype.Bytes(result), own, chunk, o.rank*o.piece)
		if o.failed = failure != nil; o.getsResult() {
			part(recv, from, o.rank).Unpack(result)
		}
	}
}

// messagePiece is the least that is worth a member's while to reduce for the others.
const messagePiece = 16 << 10

// ownersOf returns how many ranks reduce a piece each.
func ownersOf(call *coll.Call) int { return min(max(call.Bytes/messagePiece, 1), call.Size) }

// weightOfReduction ends the warm-up early for an allreduce in which all send long pieces to
// all, since by messages that takes several times as long. Ranks that differ in it differ in
// their owners too, and cannot all finish the call. In a reduce they can, and would count apart.
func weightOfReduction(call *coll.Call) int {
	if call.Op == coll.Allreduce && call.Size > 2 && ownersOf(call) == call.Size {
		return 16
	}
	return 1
}

// foldByMessages returns the schedule of a reduction while there is no segment.
// For two ranks there is none: any component gives the same bits.
func foldByMessages(call *coll.Call) coll.Schedule {
	if call.Size == 2 {
		return coll.Schedule{}
	}
	owners := ownersOf(call)
	size := pieceOf(call.Bytes, owners, call.Grain, call.Bytes+overlay.CacheLine) // one turn each
	piece := func(r coll.Range, owner int) coll.Range {
		return r.Slice(min(owner*size, r.Len), min((owner+1)*size, r.Len))
	}
	getsResult := func(rank int) bool { return call.Op == coll.Allreduce || rank == call.Root }

	var b coll.Builder
	for owner := range owners {
		if owner != call.Rank {
			b.Send(owner, piece(call.Input(), owner))
		}
	}
	var result coll.Range
	if call.Rank < owners {
		result = foldPiece(&b, call, piece(call.Input(), call.Rank))
		if getsResult(call.Rank) {
			b.Copy(piece(call.Output(), call.Rank), result)
		}
	}
	b.Wait()
	for peer := range call.Size {
		if peer != call.Rank && peer < owners && getsResult(call.Rank) {
			b.Recv(peer, piece(call.Output(), peer))
		}
		if peer != call.Rank && call.Rank < owners && getsResult(peer) {
			b.Send(peer, result)
		}
	}
	return b.Plan("").Schedule
}

// foldPiece receives every other rank's input to this rank's piece, and returns where it has reduced them.
func foldPiece(b *coll.Builder, call *coll.Call, own coll.Range) coll.Range {
	inputs := make([]coll.Range, call.Size)
	for peer := range inputs {
		if inputs[peer] = own; peer != call.Rank {
			inputs[peer] = b.Temp(own.Len)
			b.Recv(peer, inputs[peer])
		}
	}
	b.Wait()
	result, left := b.Temp(own.Len), inputs[0]
	for _, right := range inputs[1:] {
		b.Reduce(result, left, right)
		left = result
	}
	return result
}
