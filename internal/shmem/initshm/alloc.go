package initshm

import (
	"cmp"
	"slices"

	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/mpierr"
)

// maxFile is far beyond any machine, and keeps sizes from overflowing.
const maxFile = 1 << 46

type offerKey struct {
	from int
	name string
}

// holding is this process's hold on shared memory, or the reason why it has none. What
// is used whole is mapped at once, so an offer that is never claimed takes no descriptor.
type holding struct {
	size  int
	whole node.Segment
	parts File
	err   error
}

// hold leaves it to the caller to close a file that is not kept in parts.
func hold(o Offer) (h holding) {
	switch {
	case o.Err != nil:
		return holding{err: o.Err}
	case o.Parted:
		h.parts = o.File
	default:
		h.whole, h.err = o.File.Map(0, o.File.Size())
	}
	h.size = o.File.Size()
	return h
}

func (o Offer) closeUnlessParted() {
	if o.File != nil && !o.Parted {
		o.File.Close()
	}
}

func (h holding) discard() {
	if h.whole != nil {
		h.whole.Release()
	}
	if h.parts != nil {
		h.parts.Close()
	}
}

// stoppable is a Memory whose waits end when stop returns an error.
type stoppable struct {
	*Memory
	stop func() error
}

func never() error { return nil }

// Unless implements node.Memory.
func (m *Memory) Unless(stop func() error) node.Memory { return stoppable{m, stop} }

// Alloc implements node.Memory.
func (m *Memory) Alloc(name string, procs []int, size int) (node.Segment, error) {
	return stoppable{m, never}.Alloc(name, procs, size)
}

func (m stoppable) Alloc(name string, procs []int, size int) (node.Segment, error) {
	if size < 0 || size > maxFile {
		return nil, mpierr.New(mpierr.Size, "a shared segment cannot have %d bytes", size)
	}
	h := m.share(Offer{Name: name}, procs, size)
	return h.whole, h.err
}

// share gives each of procs a hold on the file that the first makes for o.
func (m stoppable) share(o Offer, procs []int, size int) holding {
	if err := m.canShare(o.Name, procs); err != nil {
		return holding{err: err}
	}
	if len(procs) == 1 || size == 0 {
		o.File = NewHeapFile(size)
		return hold(o)
	}
	if procs[0] == m.rank {
		return m.offer(o, procs[1:], size)
	}
	h := m.accept(offerKey{procs[0], o.Name})
	if h.err == nil && h.size != size {
		h.discard()
		return holding{err: mpierr.New(mpierr.NotSame, "rank %d made %q with %d bytes, but rank %d asks for %d",
			procs[0], o.Name, h.size, m.rank, size)}
	}
	return h
}

// offer takes its own hold first: if that fails the peers must fail too, or they would wait for what comes next.
func (m *Memory) offer(o Offer, peers []int, size int) holding {
	o.File, o.Err = m.carrier.Create(size)
	defer o.closeUnlessParted()
	h := hold(o)
	if h.err != nil {
		o.File, o.Err = nil, h.err
	}
	m.carrier.Send(o, peers)
	return h
}

func (m *Memory) canShare(name string, procs []int) error {
	switch {
	case len(name) > maxName:
		return mpierr.New(mpierr.Arg, "the name of a segment has at most %d bytes, not %d", maxName, len(name))
	case !slices.Contains(procs, m.rank):
		return mpierr.New(mpierr.Arg, "rank %d is not among the processes %v that share %q", m.rank, procs, name)
	case m.off != nil && len(procs) > 1:
		return mpierr.New(mpierr.RMAShared, "shared memory is off: %w", m.off)
	}
	for _, proc := range procs {
		if !m.topology.IsLocal(proc) {
			return mpierr.New(mpierr.RMAShared, "ranks %d and %d are on different nodes", m.rank, proc)
		}
	}
	return nil
}

func (m stoppable) accept(key offerKey) holding {
	m.engine.WaitUntil(arrival{m, key})
	waiting := m.offers[key]
	if len(waiting) == 0 {
		return holding{err: cmp.Or(m.Failed(key.from), m.stop(), m.off)}
	}
	if m.offers[key] = waiting[1:]; len(waiting) == 1 {
		delete(m.offers, key)
	}
	return waiting[0]
}

// arrival holds once an offer has come, or never will.
type arrival struct {
	memory stoppable
	key    offerKey
}

func (a arrival) Holds() bool {
	return len(a.memory.offers[a.key]) > 0 || a.memory.closed || a.memory.Failed(a.key.from) != nil || a.memory.stop() != nil
}

// inbox moves what the carrier brings under the instance's lock.
type inbox Memory

func (in *inbox) Offered(from int, o Offer) {
	h := hold(o)
	o.closeUnlessParted()
	in.engine.Post(func() {
		if key := (offerKey{from, o.Name}); in.closed || !in.knows(from) {
			h.discard()
		} else {
			in.offers[key] = append(in.offers[key], h)
		}
	})
}

// knows checks a rank that a caller has claimed to be, before it indexes a table.
func (in *inbox) knows(peer int) bool { return slices.Contains(in.topology.Local(), peer) }

func (in *inbox) Rung() { in.engine.Wake() }

func (in *inbox) Gone(peer int, cause error) {
	in.engine.Post(func() {
		if !in.closed && in.knows(peer) && !(*Memory)(in).Finalized(peer) {
			in.report(peer, cause)
		}
	})
}
