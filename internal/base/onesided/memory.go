package onesided

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/framework/overlay"
	"github.com/ompi-go/ompi-go/internal/shmem/heapmap"
	"github.com/ompi-go/ompi-go/internal/shmem/maplimit"
	"github.com/ompi-go/ompi-go/mpierr"
)

// A Go program may keep a window's slices after Free, so all that it is given
// lies in Go's heap: shared memory gets an alias there. A program in C may not,
// so its memory is mapped outside the heap, and unmapped by Close.

// alias is shared memory as the hooks have mapped it, and the same in the heap.
type alias struct{ shared, heap []byte }

// translate returns the bytes of to that lie where part does in from, or nil.
func translate(part, from, to []byte) []byte {
	offset := overlay.Address(part) - overlay.Address(from)
	if offset < 0 || offset > len(from)-len(part) {
		return nil
	}
	return to[offset:][:len(part):len(part)]
}

// Expose is Memory for the application.
func (w *Window) Expose(rank int) ([]byte, error) {
	if rank == w.rank {
		return w.own, nil
	}
	return w.expose(w.Memory(rank))
}

func (w *Window) expose(shared []byte) ([]byte, error) {
	if w.foreign || w.manager.sharesHeap || len(shared) == 0 {
		return shared, nil
	}
	for _, a := range w.aliases {
		if heap := translate(shared, a.shared, a.heap); heap != nil {
			return heap, nil
		}
	}
	heap, err := heapmap.Map(shared)
	if err == nil {
		w.aliases = append(w.aliases, alias{shared, heap})
	}
	return heap, err
}

// exposeAll gives all parts one alias, in which they still follow one another.
func (w *Window) exposeAll() error {
	parts := slices.DeleteFunc(slices.Clone(w.views), func(part []byte) bool { return len(part) == 0 })
	if len(parts) == 0 {
		return nil
	}
	first, last := parts[0], parts[len(parts)-1]
	_, err := w.expose(unsafe.Slice(&first[0], overlay.Address(last)-overlay.Address(first)+len(last)))
	return err
}

// unalias returns memory of the application's as the hooks know it.
func (m *Manager) unalias(memory []byte) []byte {
	for _, w := range m.windows {
		for _, a := range w.aliases {
			if shared := translate(memory, a.heap, a.shared); shared != nil {
				return shared
			}
		}
	}
	return memory
}

// allocatePrivate gives the window a part that no other process maps.
func (w *Window) allocatePrivate(size int) (err error) {
	if !w.foreign {
		w.own = overlay.Aligned(size)
		return nil
	}
	if w.private, err = unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON); err != nil {
		return mpierr.New(mpierr.NoMem, "there is no room for a window of %d bytes: %w", size, maplimit.Explain(err))
	}
	w.own = w.private
	return nil
}

// Drained says that all ranks have completed their accesses, and will make no more.
func (w *Window) Drained() { w.inTransit = false }

// InTransit implements osc.Window.
func (w *Window) InTransit() bool { return w.inTransit }

// Foreign implements osc.Window.
func (w *Window) Foreign() bool { return w.foreign }

func (w *Window) releaseMemory() {
	if len(w.aliases) > 0 {
		total := 0
		for _, part := range w.views {
			total += len(part)
		}
		heapmap.Abandon(len(w.aliases), total)
	}
	if w.node != nil {
		w.node.Free()
	}
	// Both calls fail only on a bad address.
	if w.private != nil && w.inTransit {
		_ = unix.Madvise(w.private, unix.MADV_DONTNEED)
	} else if w.private != nil {
		_ = unix.Munmap(w.private)
	}
	w.node, w.own, w.private, w.views, w.aliases = nil, nil, nil, nil, nil
}
