package shm

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

// In the operations of this file, a writer has a block for each other member. A piece holds a
// chunk of each, side by side in lanes. In the v forms, the writer's directory says where.

var (
	scattering = algorithm{
		write: (*team).writeLanes,
		block: (*team).sendBlock,
		read:  func(t *team) error { return t.readLane(t.args.Root, t.args.Recv) },
		local: func(t *team) {
			if t.isRoot() && !t.args.InPlace {
				datatype.Copy(t.args.Recv, t.sendBlock(t.rank))
			}
		},
	}

	exchanging = algorithm{
		write: (*team).writeLanes,
		block: (*team).sendBlock,
		read: func(t *team) error {
			for _, member := range t.sources {
				if err := t.readLane(member, t.recvBlock(member)); err != nil {
					return err
				}
			}
			return nil
		},
		local: func(t *team) {
			if !t.args.InPlace {
				datatype.Copy(t.recvBlock(t.rank), t.sendBlock(t.rank))
			}
		},
	}
)

func (t *team) scatter() {
	t.algorithm, t.chunk = &scattering, chunkOf(t.bytes, 1, 1, min(pipelined(t.bytes), t.maxLane))
	t.fromRoot((t.size-1)*t.chunk, roundsOf(t.bytes, t.chunk))
}

func (t *team) scatterv() {
	t.algorithm, t.varying = &scattering, true
	if t.isRoot() {
		longest := t.longestBlock()
		t.fromRoot(t.layLanes(t.widestChunk(longest, pipelined(longest)), longest))
	} else {
		t.fromRoot(0, 1)
	}
}

func (t *team) alltoall() {
	t.algorithm, t.chunk = &exchanging, chunkOf(t.bytes, 1, 1, t.maxLane)
	t.cut((t.size-1)*t.chunk, roundsOf(t.bytes, t.chunk))
	t.readFromAll(t.writes)
}

// alltoallv waits only for the members that it expects data from.
func (t *team) alltoallv() {
	t.algorithm, t.varying = &exchanging, true
	longest, chunk := t.longestBlock(), t.maxLane // in place, a chunk that arrives must be no longer than the one that has left
	if !t.args.InPlace {
		chunk = t.widestChunk(longest, t.maxPiece)
	}
	t.cut(t.layLanes(chunk, longest))
	t.sparse = t.sparse[:0]
	for _, member := range t.others {
		if t.recvBlock(member).Len() > 0 {
			t.sparse = append(t.sparse, member)
		}
	}
	t.sources, t.reads, t.audience = t.sparse, 1, everybody
}

// sendBlock returns the block that this member has for another.
func (t *team) sendBlock(member int) datatype.Data {
	switch {
	case t.args.InPlace && t.op != coll.Scatter && t.op != coll.Scatterv:
		return t.recvBlock(member)
	case t.varying:
		return t.args.Blocks.Send[member]
	}
	return t.args.Send.Slice(member*t.bytes, (member+1)*t.bytes)
}

func (t *team) longestBlock() (longest int) {
	for _, member := range t.others {
		longest = max(longest, t.sendBlock(member).Len())
	}
	return longest
}

// widestChunk returns a chunk of at most the limit whose lanes fit a piece. Short blocks leave room for long ones.
func (t *team) widestChunk(longest, limit int) int {
	for chunk := min(longest, limit); ; chunk = max(chunk/2&^(overlay.CacheLine-1), t.maxLane) {
		if chunk <= t.maxLane {
			return chunk
		}
		bytes := 0
		for _, member := range t.others {
			bytes += min(t.sendBlock(member).Len(), chunk)
		}
		if bytes <= t.maxPiece {
			return chunk
		}
	}
}

// layLanes writes the directory, and returns the size and the number of the pieces.
func (t *team) layLanes(chunk, longest int) (bytes, rounds int) {
	t.chunk, t.bytes = chunk, chunk
	directory := t.directory(t.rank)
	for member := range directory {
		if member != t.rank {
			size := t.sendBlock(member).Len()
			directory[member] = newLane(size, bytes)
			bytes += min(size, chunk)
		}
	}
	return max(bytes, shortData+1), roundsOf(longest, chunk) // the cell may be taken by the directory
}

func (t *team) writeLanes(piece []byte) {
	for member := range t.size {
		if member != t.rank {
			block := t.sendBlock(member)
			t.pack(piece, t.part(block, t.chunk))
			piece = piece[min(block.Len(), t.chunk):]
		}
	}
}

// ownLane returns this member's lane in a writer's piece, and the chunk that the writer cuts its block by.
func (t *team) ownLane(writer int) (data []byte, chunk int) {
	offset, chunk := t.rank*t.chunk, t.chunk
	if t.varying {
		offset, chunk = t.directory(writer)[t.rank].offset(), t.current[writer].bytes
	} else if t.rank > writer {
		offset -= chunk
	}
	return t.piece(writer, t.round)[offset:], chunk
}

// checkLane holds the size of a writer's block of a v form against this member's, and counts its rounds.
func (t *team) checkLane(writer, expected int) error {
	if bytes := t.directory(writer)[t.rank].bytes(); bytes != expected {
		return t.miscount(writer, bytes, expected)
	}
	if c := &t.current[writer]; !c.byAddress {
		t.reads = max(t.reads, roundsOf(expected, c.bytes))
	}
	return nil
}

func (t *team) readLane(writer int, block datatype.Data) error {
	if t.varying && t.round == 0 {
		if err := t.checkLane(writer, block.Len()); err != nil {
			return err
		}
	}
	if t.current[writer].byAddress {
		return t.copyFrom(writer, block)
	}
	data, chunk := t.ownLane(writer)
	t.part(block, chunk).Unpack(data)
	return nil
}
