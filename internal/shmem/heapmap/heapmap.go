// Package heapmap gives shared memory an address inside Go's heap, so that it
// lasts exactly as long as something points into it. The garbage collector
// ignores pointers into any other mapping.
//
// It allocates a block, and maps the shared pages over it. The block's finalizer
// puts private pages back, and only then can the heap use the block again.
package heapmap

import (
	"os"
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/internal/shmem/maplimit"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Map returns the bytes of shared at a second address, with the same offset in
// its page. They must lie in one shared mapping, which the result outlives.
func Map(shared []byte) ([]byte, error) {
	page, start := os.Getpagesize(), unsafe.Pointer(unsafe.SliceData(shared))
	offset := int(uintptr(start) % uintptr(page))
	size := (offset + len(shared) + page - 1) / page * page

	collector.reclaim()
	if err := Probe(size + page); err != nil {
		return nil, err
	}
	block := untouched(size + page)
	skip := int(-uintptr(unsafe.Pointer(&block[0])) % uintptr(page))
	collector.addMapped(size)
	runtime.SetFinalizer(&block[0], cover{skip, size}.remove) // first, since a remapping that fails may leave a hole
	if err := remap(unsafe.Add(start, -offset), unsafe.Pointer(&block[skip]), size); err != nil {
		return nil, mpierr.New(mpierr.NoMem, "mapping %d bytes of shared memory into the heap: %w", size, maplimit.Explain(err))
	}
	return block[skip+offset:][:len(shared):len(shared)], nil
}

// Probe returns an error unless the system would give this process size bytes.
// Go's heap and shared memory both answer an absurd size by ending the process.
func Probe(size int) error {
	probe, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return mpierr.New(mpierr.NoMem, "there is no room for a window of %d bytes: %w", size, maplimit.Explain(err))
	}
	return unix.Munmap(probe)
}

// untouched returns a block of the heap. Unlike make, a Builder does not clear
// it, which would cost every rank of a node the memory of all that they share.
func untouched(size int) []byte {
	var b strings.Builder
	b.Grow(size)
	b.WriteByte(0)
	return unsafe.Slice(unsafe.StringData(b.String()), size)
}

// cover says which part of a block the shared pages lie over.
type cover struct{ skip, size int }

// remove is a finalizer, because a cleanup would run when the heap has the block back already.
func (c cover) remove(block *byte) {
	if err := restore(unsafe.Add(unsafe.Pointer(block), c.skip), c.size); err != nil {
		runtime.SetFinalizer(block, c.remove) // keep the block from the heap, and try after the next collection
		return
	}
	collector.addMapped(-c.size)
}
