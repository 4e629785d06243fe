package shm

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
)

// In the operations of this file, a member writes one block, whoever reads it.

var (
	synchronizing = algorithm{read: func(*team) error { return nil }}

	broadcasting = algorithm{
		write: func(t *team, piece []byte) { t.pack(piece, t.part(t.args.Recv, t.chunk)) },
		read: func(t *team) error {
			t.part(t.args.Recv, t.chunk).Unpack(t.piece(t.args.Root, t.round))
			return nil
		},
	}

	gathering = algorithm{
		write: func(t *team, piece []byte) { t.pack(piece, t.part(t.ownBlock(), t.chunk)) },
		read:  (*team).readBlocks,
		local: (*team).keepOwnBlock,
		block: func(t *team, _ int) datatype.Data { return t.ownBlock() },
	}
)

func (t *team) barrier() {
	t.algorithm, t.writes = &synchronizing, 0
	t.readFromAll(1)
}

// readFromAll is for a call in which all members do so.
func (t *team) readFromAll(rounds int) { t.sources, t.reads, t.audience = t.others, rounds, ifLast }

// fromRoot sets the roles of a call in which only the root writes.
func (t *team) fromRoot(bytes, rounds int) {
	if t.isRoot() {
		t.cut(bytes, rounds)
		t.reads, t.audience = 0, everybody
	} else {
		t.cut(bytes, 0)
		t.sources, t.reads, t.audience = t.members[t.args.Root:][:1], rounds, nobody
	}
}

// toRoot sets the roles of a call in which only the root reads.
func (t *team) toRoot(bytes, rounds int) {
	if t.isRoot() {
		t.cut(bytes, 0)
		t.sources, t.reads, t.audience = t.others, rounds, nobody
	} else {
		t.cut(bytes, rounds)
		t.reads, t.audience = 0, theRoot
	}
}

func (t *team) bcast() {
	t.algorithm, t.chunk = &broadcasting, chunkOf(t.bytes, 1, 1, pipelined(t.bytes))
	t.fromRoot(t.chunk, roundsOf(t.bytes, t.chunk))
}

func (t *team) gather() {
	t.algorithm, t.varying, t.chunk = &gathering, t.op == coll.Gatherv, chunkOf(t.bytes, 1, 1, pipelined(t.bytes))
	t.toRoot(t.chunk, roundsOf(t.bytes, t.chunk))
}

func (t *team) allgather() {
	t.algorithm, t.varying, t.chunk = &gathering, t.op == coll.Allgatherv, chunkOf(t.bytes, 1, 1, t.maxPiece)
	t.cut(t.chunk, roundsOf(t.bytes, t.chunk))
	t.readFromAll(t.writes)
}

// recvBlock returns a member's block of the Recv space.
func (t *team) recvBlock(member int) datatype.Data {
	if t.varying {
		return t.args.Blocks.Recv[member]
	}
	return t.args.Recv.Slice(member*t.bytes, (member+1)*t.bytes)
}

func (t *team) ownBlock() datatype.Data {
	if t.args.InPlace {
		return t.recvBlock(t.rank)
	}
	return t.args.Send
}

func (t *team) keepOwnBlock() {
	if t.reads > 0 && !t.args.InPlace {
		datatype.Copy(t.recvBlock(t.rank), t.args.Send)
	}
}

// readBlocks goes by each writer's stride, which is its chunk if it has more than one.
func (t *team) readBlocks() error {
	for _, member := range t.sources {
		c, block := &t.current[member], t.recvBlock(member)
		if c.bytes != block.Len() {
			return t.miscount(member, c.bytes, block.Len())
		}
		if c.byAddress {
			if err := t.copyFrom(member, block); err != nil {
				return err
			}
		} else if part := t.part(block, int(c.stride)); part.Len() > 0 {
			part.Unpack(t.piece(member, t.round))
			t.reads = max(t.reads, roundsOf(c.bytes, int(c.stride)))
		}
	}
	return nil
}
