package shm

import (
	"sync/atomic"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/framework/overlay"
)

// module is an osc.Module. Its segment has a block for each rank as a target:
// the head of its lock, and a pair for each origin.
type module struct {
	window osc.Window
	memory node.Memory
	rank   int
	size   int
	home   node.Segment
	blocks []byte
	stride int
}

// pair is what a target and an origin share.
type pair struct {
	claim  atomic.Uint64
	posted atomic.Bool
}

func newModule(host *osc.Host, w osc.Window) (osc.Module, error) {
	m := &module{window: w, memory: host.Memory, rank: w.Rank(), size: w.Size()}
	m.stride = roundUp(overlay.SizeOf[lockHead]()+m.size*overlay.SizeOf[pair](), overlay.CacheLine)
	home, err := host.Memory.Unless(w.Hopeless).Alloc(segmentName(w, "locks"), procsOf(w), m.size*m.stride)
	if err != nil {
		return nil, err
	}
	m.home, m.blocks = home, home.Bytes()
	w.Register(m)
	return m, nil
}

func (m *module) head(target int) *lockHead {
	return overlay.Value[lockHead](m.blocks[target*m.stride:])
}

func (m *module) pairs(target int) []pair {
	return overlay.Slice[pair](m.blocks[target*m.stride+overlay.SizeOf[lockHead]():], m.size)
}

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

// Flush has nothing to wait for. Releasing the session's lock after the access,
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
	m.blocks = nil
	m.home.Release()
}
