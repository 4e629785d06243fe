package shm

import (
	"errors"
	"os"
	"sync/atomic"
	"syscall"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/cma"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/overlay"
	"github.com/ompi-go/ompi-go/framework/trials"
	"github.com/ompi-go/ompi-go/mpierr"
)

// A writer of long blocks may post only their addresses, in one round. Its readers then make
// a single copy, by CMA, and it stays in the call until their cursors show that they have.
//
// Ordering rule: a writer that leaves early first stamps its cell as stopped, and a
// reader loads that stamp again after its copy. So none takes a buffer that has changed.

// minSingleCopy is about where a system call costs as much as the second copy.
const minSingleCopy = 16 << 10

// The ways of a writer's trials.
const (
	throughRing = iota
	byAddress
	ways
)

// identity is what a member tells the team of its process.
type identity struct {
	cma.Process             // written before the team's vote
	readsAll    atomic.Bool // it has probed every other member
}

func identitiesSize(members int) int {
	return (members*overlay.SizeOf[identity]() + overlay.CacheLine - 1) &^ (overlay.CacheLine - 1)
}

// singleCopy is a member's state for that.
type singleCopy struct {
	identities []identity
	readers    int // how many members are known to read all
	choosers   [coll.NumOps]*trials.Chooser
	transfer   trials.Transfer
	touched    byte
}

func (t *team) probeMembers() {
	for _, member := range t.others {
		if err := t.identities[member].Probe(); err != nil {
			t.host.Log.Info("no single copies", "reason", err)
			return
		}
	}
	t.identities[t.rank].readsAll.Store(true)
}

// chooseWay follows the beginning of a call, and decides whether this member posts addresses.
func (t *team) chooseWay() {
	if t.block == nil || t.args.InPlace && t.algorithm == &exchanging {
		return
	}
	size := t.bytes
	if t.varying && t.writes > 0 && t.algorithm != &gathering {
		size = t.longestBlock()
	}
	if size < minSingleCopy {
		return
	}
	single := t.alwaysSingle
	if t.triesSingle {
		if t.choosers[t.op] == nil {
			t.choosers[t.op] = trials.New(ways)
		}
		t.transfer = t.choosers[t.op].Begin(size)
		single = t.transfer.Way == byAddress
	}
	if single && t.writes > 0 && t.canPostAddresses() {
		t.byAddress, t.writes = true, 1
	}
}

func (t *team) canPostAddresses() bool {
	for t.readers < t.size && t.identities[t.readers].readsAll.Load() {
		t.readers++
	}
	for _, member := range t.others {
		if _, contiguous := t.block(t, member).Contiguous(); !contiguous {
			return false
		}
	}
	return t.readers == t.size && int(t.stride) >= t.size*overlay.SizeOf[int]()
}

// writeAddresses also touches each page, since the kernel's copy would not call a program's handler of page faults.
func (t *team) writeAddresses(piece []byte) {
	addresses, latest := overlay.Slice[int](piece, t.size), 0
	for _, member := range t.others {
		data, _ := t.block(t, member).Contiguous()
		if addresses[member] = overlay.Address(data); len(data) > 0 && addresses[member] != latest {
			for i := 0; i < len(data); i += pageSize {
				t.touched += data[i]
			}
			t.touched, latest = t.touched+data[len(data)-1], addresses[member]
		}
	}
}

var pageSize = os.Getpagesize()

// copyFrom fills a block from a writer that has posted addresses.
func (t *team) copyFrom(writer int, block datatype.Data) error {
	if t.round > 0 || block.Len() == 0 {
		return nil
	}
	err := t.readProcess(t.identities[writer].Process, overlay.Slice[int](t.piece(writer, 0), t.size)[t.rank], block)
	switch rank := t.commRank(writer); {
	case tick(t.current[writer].stamp.Load()).reached(t.now + stopped):
		return coll.Upstream(coll.NoRank)
	case errors.Is(err, syscall.ESRCH):
		return mpierr.New(mpierr.ProcFailed, "rank %d has ended during the call", rank)
	case err != nil:
		return mpierr.New(mpierr.Buffer, "the buffer of rank %d cannot be read from another process (%w); set coll_shm_single_copy to false", rank, err)
	}
	return nil
}

// readProcess goes through scratch if the block has gaps, or pages that the kernel will not write.
func (t *team) readProcess(p cma.Process, address int, block datatype.Data) error {
	if data, contiguous := block.Contiguous(); contiguous && p.Read(data, address) == nil {
		return nil
	}
	for from := 0; from < block.Len(); from += t.maxPiece {
		part := block.Slice(from, from+t.maxPiece)
		stage, _ := t.result.room(part.Len()).Contiguous()
		if err := p.Read(stage, address+from); err != nil {
			return err
		}
		part.Unpack(stage)
	}
	return nil
}

// Abandon implements coll.General.
func (t *team) Abandon() {
	if t.ready && t.args != nil && t.byAddress {
		t.giveUp(stopped)
	}
}
