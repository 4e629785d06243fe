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

type offer struct {
	file File
	err  error
}

func (o offer) discard() {
	if o.err == nil {
		o.file.Close()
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
	file, err := m.share(name, procs, size)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Map(0, size)
}

// share gives each of procs the file that the first makes.
func (m stoppable) share(name string, procs []int, size int) (File, error) {
	if !slices.Contains(procs, m.rank) {
		return nil, mpierr.New(mpierr.Arg, "rank %d is not among the processes %v that share %q", m.rank, procs, name)
	}
	if len(procs) == 1 {
		return NewHeapFile(size), nil
	}
	if err := m.canShare(procs); err != nil {
		return nil, err
	}
	if size == 0 {
		return NewHeapFile(0), nil
	}
	if procs[0] == m.rank {
		return m.carrier.Offer(name, size, procs[1:])
	}
	file, err := m.accept(offerKey{procs[0], name})
	if err != nil {
		return nil, err
	}
	if got := file.Size(); got != size {
		file.Close()
		return nil, mpierr.New(mpierr.NotSame, "rank %d made %q with %d bytes, but rank %d asks for %d", procs[0], name, got, m.rank, size)
	}
	return file, nil
}

func (m *Memory) canShare(procs []int) error {
	if m.off != nil {
		return mpierr.New(mpierr.RMAShared, "shared memory is off: %w", m.off)
	}
	for _, proc := range procs {
		if !m.topology.IsLocal(proc) {
			return mpierr.New(mpierr.RMAShared, "ranks %d and %d are on different nodes", m.rank, proc)
		}
	}
	return nil
}

func (m stoppable) accept(key offerKey) (File, error) {
	m.engine.WaitUntil(arrival{m, key})
	waiting := m.offers[key]
	if len(waiting) == 0 {
		return nil, cmp.Or(m.Failed(key.from), m.stop(), m.off)
	}
	if m.offers[key] = waiting[1:]; len(waiting) == 1 {
		delete(m.offers, key)
	}
	return waiting[0].file, waiting[0].err
}

// arrival holds once an offer has come, or never will.
type arrival struct {
	memory stoppable
	key    offerKey
}

func (a arrival) Holds() bool {
	return len(a.memory.offers[a.key]) > 0 || a.memory.closed || a.memory.Failed(a.key.from) != nil || a.memory.stop() != nil
}

// inbox moves what the carrier brings under the session's lock.
type inbox Memory

func (in *inbox) Offered(from int, name string, f File, err error) {
	in.engine.Post(func() {
		if key, o := (offerKey{from, name}), (offer{f, err}); in.closed || !in.knows(from) {
			o.discard()
		} else {
			in.offers[key] = append(in.offers[key], o)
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
