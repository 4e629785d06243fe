package disk

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

type lockKind int16

const (
	shared    lockKind = unix.F_RDLCK
	exclusive lockKind = unix.F_WRLCK
	unlocked  lockKind = unix.F_UNLCK
)

const errCannotSync = unix.EINVAL

// lock uses the locks of an open file, since those of a process would not keep its ranks apart under mpitest.
func (f *File) lock(kind lockKind, lo, hi int) error {
	for {
		err := unix.FcntlFlock(uintptr(f.fd), unix.F_OFD_SETLKW, &unix.Flock_t{Type: int16(kind), Start: int64(lo), Len: int64(hi - lo)})
		if !errors.Is(err, unix.EINTR) {
			return f.pathError("lock", err)
		}
	}
}

func (f *File) canLock() bool {
	return unix.FcntlFlock(uintptr(f.fd), unix.F_OFD_GETLK, &unix.Flock_t{Type: unix.F_WRLCK, Len: 1}) == nil
}

func (f *File) lockedByOthers(offset int) bool {
	lock := unix.Flock_t{Type: unix.F_WRLCK, Start: int64(offset), Len: 1}
	return unix.FcntlFlock(uintptr(f.fd), unix.F_OFD_GETLK, &lock) != nil || lock.Type != unix.F_UNLCK
}

// isLocal reports whether the file system is one whose locks are known to be cheap.
func (f *File) isLocal() bool {
	const zfs = 0x2fc12fc1
	var about unix.Statfs_t
	if unix.Fstatfs(f.fd, &about) != nil {
		return false
	}
	switch about.Type {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, zfs,
		unix.TMPFS_MAGIC, unix.RAMFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return true
	}
	return false
}

func (f *File) fallocate(size int) error {
	for size > 0 {
		if err := unix.Fallocate(f.fd, 0, 0, int64(size)); !errors.Is(err, unix.EINTR) {
			return f.pathError("allocate", err)
		}
	}
	return nil
}

func (f *File) pathError(call string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: call, Path: f.file.Name(), Err: err}
}
