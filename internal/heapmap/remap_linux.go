package heapmap

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// remap maps the shared pages at from at to as well: that is what an old size of 0 means.
func remap(from, to unsafe.Pointer, size int) error {
	_, err := unix.MremapPtr(from, 0, to, uintptr(size), unix.MREMAP_MAYMOVE|unix.MREMAP_FIXED)
	return err
}

// heapName is what the runtime calls the heap's mappings, where the kernel has names for them.
var heapName = []byte(" Go: heap\x00")

// restore maps pages just like the heap's own, so that the kernel merges them with their neighbours.
func restore(at unsafe.Pointer, size int) error {
	_, err := unix.MmapPtr(-1, 0, at, uintptr(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_FIXED)
	if err == nil {
		_ = unix.Prctl(unix.PR_SET_VMA, unix.PR_SET_VMA_ANON_NAME, uintptr(at), uintptr(size), uintptr(unsafe.Pointer(&heapName[0])))
	}
	return err
}
