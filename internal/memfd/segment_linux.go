package memfd

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// segment is a mapped memory file.
type segment struct {
	mem []byte
}

// create returns a memory file of a size that can never change, so that no
// mapping of it can fault.
func create(size int) (fd int, err error) {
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

// attach maps all of a memory file.
func attach(fd int) (*segment, error) {
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return nil, fmt.Errorf("fstat of shared memory: %w", err)
	}
	base, err := unix.MmapPtr(fd, 0, nil, uintptr(stat.Size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, fmt.Errorf("mapping %d bytes of shared memory: %w", stat.Size, err)
	}
	return &segment{unsafe.Slice((*byte)(base), stat.Size)}, nil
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
