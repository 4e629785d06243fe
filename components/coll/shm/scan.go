package shm

import (
	"math/bits"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
)

// A scan takes each chunk through the steps of algo.ScanDoubling, a round for each. An
// Exscan first moves the inputs up by one member, and then scans those from member 1 on.

var scanning = algorithm{write: (*team).writePrefix, read: (*team).readPrefix}

func (t *team) scan() {
	t.algorithm, t.chunk = &scanning, chunkOf(t.bytes, 1, t.args.Kernel.Grain(), pipelined(t.bytes))
	_, steps := t.scanSteps()
	t.cut(t.chunk, steps*roundsOf(t.bytes, t.chunk))
	t.reads, t.audience = t.writes, everybody
}

// scanSteps returns the first member that has a prefix, and the steps of a chunk.
func (t *team) scanSteps() (first, steps int) {
	if t.op == coll.Exscan {
		return 1, 1 + bits.Len(uint(t.size-2))
	}
	return 0, bits.Len(uint(t.size - 1))
}

// scanStep is what a member does in a round of a scan.
type scanStep struct {
	mine, result    datatype.Data
	distance, first int // data moves up by distance, among the members from first on
	opening         bool
}

func (t *team) scanStep() scanStep {
	first, steps := t.scanSteps()
	from, step := t.round/steps*t.chunk, t.round%steps
	result := t.args.Recv.Slice(from, from+t.chunk)
	if step == 0 {
		return scanStep{mine: t.input().Slice(from, from+t.chunk), result: result, distance: 1, opening: true}
	}
	return scanStep{mine: result, result: result, distance: 1 << (step - first), first: first}
}

func (t *team) writePrefix(piece []byte) {
	s := t.scanStep()
	if t.rank >= s.first && t.rank+s.distance < t.size {
		t.pack(piece, s.mine)
	}
	if t.sources = nil; t.rank-s.distance >= s.first {
		t.sources = t.members[t.rank-s.distance:][:1]
	}
}

func (t *team) readPrefix() error {
	s := t.scanStep()
	if len(t.sources) == 0 {
		if s.opening && t.op == coll.Scan && !t.args.InPlace {
			datatype.Copy(s.result, s.mine)
		}
		return nil
	}
	theirs := datatype.Bytes(t.piece(t.sources[0], t.round)).Slice(0, s.result.Len())
	if s.opening && t.op == coll.Exscan {
		datatype.Copy(s.result, theirs)
		return nil
	}
	return t.args.Kernel.Apply(s.result, theirs, s.mine)
}
