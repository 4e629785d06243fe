package memfd

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/internal/shmem/maplimit"
	"github.com/ompi-go/ompi-go/mpierr"
)

// file is an open memory file.
type file struct {
	fd, size int
}

// create returns a memory file of a size that can never change, so that no
// mapping of it can fault.
func create(size int) (fd int, err error) {
	// Past this limit the kernel sends a signal, which ends a program in C.
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_FSIZE, &limit) == nil && uint64(size) > limit.Cur {
		return -1, fmt.Errorf("%d bytes of shared memory count as a file, and those may have only %d: raise ulimit -f", size, limit.Cur)
	}
	fd, err = unix.MemfdCreate("ompi-go", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return -1, fmt.Errorf("memfd_create: %w", err)
	}
	if err = unix.Ftruncate(fd, int64(size)); err == nil {
		_, err = unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK|unix.F_SEAL_GROW)
	}
	if err != nil {
		_ = unix.Close(fd)
		return -1, fmt.Errorf("making %d bytes of shared memory: %w", size, err)
	}
	return fd, nil
}

func (f file) Size() int { return f.size }
func (f file) Close()    { _ = unix.Close(f.fd) } // the mappings keep the memory

func (f file) Map(offset, size int) (node.Segment, error) {
	base, err := unix.MmapPtr(f.fd, int64(offset), nil, uintptr(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, mpierr.New(mpierr.NoMem, "mapping %d bytes of shared memory: %w", size, maplimit.Explain(err))
	}
	return &segment{unsafe.Slice((*byte)(base), size)}, nil
}

// segment is a mapped part of a file.
type segment struct {
	mem []byte
}

func (s *segment) Bytes() []byte { return s.mem }

func (s *segment) Release() {
	if s.mem != nil {
		_ = unix.MunmapPtr(unsafe.Pointer(&s.mem[0]), uintptr(len(s.mem))) // fails only on a bad address
		s.mem = nil
	}
}

// Retire puts private zero pages in the segment's place. If even that fails the
// segment stays, which is just as harmless.
func (s *segment) Retire() {
	if s.mem != nil {
		_, _ = unix.MmapPtr(-1, 0, unsafe.Pointer(&s.mem[0]), uintptr(len(s.mem)), unix.PROT_READ|unix.PROT_WRITE,
			unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_FIXED|unix.MAP_NORESERVE)
		s.mem = nil
	}
}
