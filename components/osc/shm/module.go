package shm

import (
	"sync/atomic"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

// module is an osc.Module.
type module struct {
	window osc.Window
	memory node.Memory
	rank   int
	size   int
	home   node.Segment // of the blocks, unless they lie in the window's own
	blocks []block
}

// block is the shared state of one rank as a target.
type block struct {
	head  *lockHead
	pairs []pair // by origin
}

func blockSize(ranks int) int {
	return roundUp(overlay.SizeOf[lockHead]()+ranks*overlay.SizeOf[pair](), overlay.CacheLine)
}

// pair is what a target and an origin share.
type pair struct {
	claim  atomic.Uint64
	posted atomic.Bool
}

func (c *component) newModule(w osc.Window) (_ osc.Module, err error) {
	m := &module{window: w, memory: c.host.Memory, rank: w.Rank(), size: w.Size(), blocks: make([]block, w.Size())}
	var memory []byte
	if s := c.nodes[w.Context()]; s != nil {
		memory = s.locks
	} else { // the window has one rank, or the hooks of another component
		if m.home, err = m.memory.Unless(w.Hopeless).Alloc(segmentName(w, "locks"), procsOf(w), m.size*blockSize(m.size)); err != nil {
			return nil, err
		}
		memory = m.home.Bytes()
	}
	for target := range m.blocks {
		mine := memory[target*blockSize(m.size):]
		m.blocks[target] = block{overlay.Value[lockHead](mine), overlay.Slice[pair](mine[overlay.SizeOf[lockHead]():], m.size)}
	}
	w.Register(m)
	return m, nil
}

func (m *module) head(target int) *lockHead { return m.blocks[target].head }
func (m *module) pairs(target int) []pair   { return m.blocks[target].pairs }

func (m *module) ring(rank int) { m.memory.Ring(m.window.Process(rank)) }

// Direct implements osc.Direct.
func (m *module) Direct() {}

func (m *module) Put(origin datatype.Data, at osc.Target, done osc.Completion) error {
	return m.window.Put(origin, at, done)
}

func (m *module) Get(result datatype.Data, at osc.Target, done osc.Completion) error {
	return m.window.Get(result, at, done)
}

func (m *module) Accumulate(u osc.Update, at osc.Target, done osc.Completion) error {
	return m.window.Accumulate(u, at, done)
}

// Flush has nothing to wait for. Releasing the instance's lock after the access,
// and taking it for this call, has made a full memory barrier.
func (m *module) Flush(int, bool) error { return nil }

func (m *module) Fence(bool) error { return m.window.Barrier() }

func (m *module) Post(origin int) {
	m.pairs(m.rank)[origin].posted.Store(true)
	m.ring(origin)
}

func (m *module) Posted(target int) bool { return m.pairs(target)[m.rank].posted.Load() }

func (m *module) Complete(target int) {
	m.pairs(target)[m.rank].posted.Store(false)
	m.ring(target)
}

func (m *module) Completed(origin int) bool { return !m.pairs(m.rank)[origin].posted.Load() }

func (m *module) Close() {
	if m.blocks = nil; m.home != nil {
		m.home.Release()
	}
}
