package heapmap

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// The wrappers in package unix turn the resulting address into a pointer, which
// a build with -race takes for a stray pointer into the heap. So these make the calls themselves.

// remap maps the shared pages at from at to as well: that is what an old size of 0 means.
func remap(from, to unsafe.Pointer, size int) error {
	const flags = unix.MREMAP_MAYMOVE | unix.MREMAP_FIXED
	if _, _, errno := unix.Syscall6(unix.SYS_MREMAP, uintptr(from), 0, uintptr(size), flags, uintptr(to), 0); errno != 0 {
		return errno
	}
	return nil
}

// heapName is what the runtime calls the heap's mappings, where the kernel has names for them.
var heapName = []byte(" Go: heap\x00")

// restore maps pages just like the heap's own, so that the kernel merges them with their neighbours.
func restore(at unsafe.Pointer, size int) error {
	const access, flags, noFile = unix.PROT_READ | unix.PROT_WRITE, unix.MAP_PRIVATE | unix.MAP_ANON | unix.MAP_FIXED, ^uintptr(0)
	if _, _, errno := unix.Syscall6(unix.SYS_MMAP, uintptr(at), uintptr(size), access, flags, noFile, 0); errno != 0 {
		return errno
	}
	_ = unix.Prctl(unix.PR_SET_VMA, unix.PR_SET_VMA_ANON_NAME, uintptr(at), uintptr(size), uintptr(unsafe.Pointer(&heapName[0])))
	return nil
}
