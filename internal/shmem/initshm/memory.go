// Package initshm brings up a node's shared memory before messaging works, and
// implements node.Memory.
//
// Start-up has three steps, with one of the job's barriers between each and
// the next. In Publish the node's first rank puts a random name in the modex; in Join
// the others learn it and listen under it; in Start all map the doorbells. A
// rank alone on its node skips them all, and makes no system call.
package initshm

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/overlay"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/base/sealed"
	"github.com/ompi-go/ompi-go/internal/hw/rebalance"
	"github.com/ompi-go/ompi-go/internal/rte/modex"
)

// doorbell is set while its owner wants to be rung.
//
// Ordering rule: the owner sets it and then looks for work; a peer publishes
// work and then looks at it. All four are sequentially consistent, so at least
// one of the two sees the other.
type doorbell struct {
	armed     atomic.Bool
	finalized atomic.Bool // set before the owner hangs up, so that nobody takes that for a death
	_         [overlay.CacheLine - 8]byte
}

// Memory is one instance's node.Memory.
type Memory struct {
	sealed.Mark
	rank     int
	topology *node.Topology
	engine   *progress.Engine
	carrier  Carrier
	report   func(peer int, cause error)

	off        error
	bellsHome  node.Segment
	bells      []doorbell
	rebalancer *rebalance.Rebalancer // its CPU slots follow the bells
	offers     map[offerKey][]holding
	failed     map[int]error
	closed     bool
}

// New returns a Memory that is off until it is enabled. It tells report of the
// deaths that it notices.
func New(rank int, topology *node.Topology, engine *progress.Engine, carrier Carrier, report func(peer int, cause error)) *Memory {
	return &Memory{
		rank: rank, topology: topology, engine: engine, carrier: carrier, report: report,
		off:    fmt.Errorf("rank %d does not use the shm BTL", rank),
		offers: map[offerKey][]holding{},
		failed: map[int]error{},
	}
}

// Enable implements node.Memory.
func (m *Memory) Enable() error {
	m.off = m.carrier.Usable()
	return m.off
}

// Off implements node.Memory.
func (m *Memory) Off() error { return m.off }

// InHeap implements node.Memory.
func (m *Memory) InHeap() bool { return m.carrier.InHeap() }

func (m *Memory) on() bool    { return m.off == nil }
func (m *Memory) alone() bool { return len(m.topology.Local()) == 1 }
func (m *Memory) leader() int { return m.topology.Local()[0] }

const nameKey = "shm"

func (m *Memory) offKey() string { return "shm-off-" + strconv.Itoa(m.topology.Node(m.rank)) }

// Publish is the first step of start-up.
func (m *Memory) Publish(store modex.Store) error {
	switch {
	case m.alone():
		return nil
	case !m.on():
		// Several ranks may put this key. A launcher that refuses the second put has the first.
		_ = store.Share(m.offKey(), []byte(m.off.Error()))
		return nil
	case m.rank != m.leader():
		return nil
	}
	name := rand.Text()
	if err := m.carrier.Listen(name, m.rank, (*inbox)(m)); err != nil {
		return err
	}
	return store.Put(nameKey, []byte(name))
}

// Join is the second step. If one process of the node has shared memory off, all have.
func (m *Memory) Join(store modex.Store) error {
	if m.alone() || !m.on() {
		return nil
	}
	reason, off, err := store.Get(store.Self().Peer(modex.AnyRank), m.offKey())
	if off {
		m.off = errors.New(string(reason))
	}
	if err != nil || off || m.rank == m.leader() {
		return err
	}
	name, found, err := store.Get(store.Self().Peer(m.leader()), nameKey)
	if err != nil {
		return err
	}
	if !found {
		return fmt.Errorf("rank %d, the first of this node, did not publish the node's name", m.leader())
	}
	return m.carrier.Listen(string(name), m.rank, (*inbox)(m))
}

// Start is the last step.
func (m *Memory) Start() error {
	if m.alone() || !m.on() {
		return nil
	}
	local := m.topology.Local()
	bellBytes := len(local) * overlay.CacheLine
	home, err := m.Alloc("doorbells", local, bellBytes+len(local)*overlay.SizeOf[rebalance.CPUSlot]())
	if err != nil {
		return err
	}
	m.bellsHome, m.bells = home, overlay.Slice[doorbell](home.Bytes(), len(local))
	m.engine.OnArm(func() {
		if m.bells != nil {
			m.bell(m.rank).armed.Store(true)
		}
	})
	return nil
}

// Rebalance has this rank help to even out the node's CPUs whenever it waits. Call it after Start.
func (m *Memory) Rebalance() {
	if m.bells != nil {
		slots := overlay.Slice[rebalance.CPUSlot](m.bellsHome.Bytes()[len(m.bells)*overlay.CacheLine:], len(m.bells))
		m.rebalancer = rebalance.New(slots, m.topology.LocalRank(m.rank), m.topology.Node(m.rank))
		m.engine.Watch(m.rebalancer)
	}
}

func (m *Memory) bell(proc int) *doorbell { return &m.bells[m.topology.LocalRank(proc)] }

// Ring implements node.Memory.
func (m *Memory) Ring(proc int) {
	if m.bells == nil {
		return
	}
	if bell := &m.bell(proc).armed; bell.Load() && bell.Swap(false) {
		if proc == m.rank {
			m.engine.Wake()
		} else {
			m.carrier.Ring(proc)
		}
	}
}

// Failed implements node.Memory.
func (m *Memory) Failed(proc int) error {
	err, known := m.failed[proc]
	if !known && m.off == nil && proc != m.rank && m.topology.IsLocal(proc) {
		m.failed[proc] = nil
		m.carrier.Watch(proc)
	}
	return err
}

// Finalized reports whether a local process has left the job in good order.
func (m *Memory) Finalized(proc int) bool { return m.bells != nil && m.bell(proc).finalized.Load() }

// Lose records that a process has failed, which ends every wait for it.
func (m *Memory) Lose(proc int, err error) {
	if !errors.Is(err, btl.ErrDeparted) { // such may come and go without end
		m.failed[proc] = err
	}
}

// Close releases all that the Memory itself holds. Unless it is orderly, peers
// take it for a death. The engine must be polled once more,
// for files that were on their way in.
func (m *Memory) Close(orderly bool) {
	m.closed = true
	m.off = errors.New("the session is finalized")
	if m.bells != nil {
		m.bell(m.rank).finalized.Store(orderly)
	}
	m.carrier.Close()
	for _, waiting := range m.offers {
		for _, h := range waiting {
			h.discard()
		}
	}
	clear(m.offers)
	if m.bells != nil {
		m.engine.Unwatch(m.rebalancer)
		m.bells = nil
		m.bellsHome.Release()
	}
}
