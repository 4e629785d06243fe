// Package disk is a file of the operating system with independent accesses, for io posix and io twophase.
//
// An access whose pieces lie close together is sieved: its span is read in one go and picked
// from, or patched and written back.
package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/io"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/op"
	"github.com/ompi-go/ompi-go/params"
)

// MaxBuffer is the most that a hint or a parameter can make of a buffer.
const MaxBuffer = 1 << 30

// Driver holds the defaults of the hints.
type Driver struct {
	sieveSize   int
	sieveWrites io.Switch
	buffers     *sync.Pool // of *[]byte
}

// Declare declares the parameters, each with one more option.
func Declare(scope *params.Scope, shared params.Option) Driver {
	d := Driver{sieveWrites: io.Disable, buffers: new(sync.Pool)}
	d.sieveSize = scope.Size("sieve_size", 512<<10,
		"Longest span that an independent access reads at once to get at its pieces; the default of the hints ind_rd_buffer_size and ind_wr_buffer_size",
		params.Range(1, MaxBuffer), params.Level(5), shared)
	switch on, auto := scope.AutoBool("sieve_writes",
		"Let independent writes patch such a span, for which every write takes a lock; auto does so on local file systems. The default of the hint romio_ds_write",
		params.Level(4), params.Uniform(), shared); {
	case auto:
		d.sieveWrites = io.Automatic
	case on:
		d.sieveWrites = io.Enable
	}
	return d
}

// pathOf drops a prefix with which ROMIO is told of a file system, unless that one is reached only through a library.
func pathOf(name string) (string, error) {
	switch prefix, rest, found := strings.Cut(name, ":"); {
	case found && slices.Contains([]string{"ufs", "nfs", "lustre", "gpfs", "xfs", "panfs"}, strings.ToLower(prefix)):
		return rest, nil
	case found && slices.Contains([]string{"pvfs2", "daos", "ime", "quobyte", "testfs"}, strings.ToLower(prefix)):
		return "", mpierr.New(mpierr.IO, "there is no driver for the file system %q; name the file by its path under a mount point", prefix)
	}
	return name, nil
}

// Delete is that of an io.Component.
func (Driver) Delete(name string, _ io.Hints) error {
	path, err := pathOf(name)
	if err != nil {
		return err
	}
	if err := syscall.Unlink(path); err != nil {
		return &fs.PathError{Op: "remove", Path: path, Err: err}
	}
	return nil
}

// File is an io.Module whose collective accesses are independent ones.
type File struct {
	driver   Driver
	host     io.File
	file     *os.File
	fd       int
	readable bool
	absolute string // its path, if it is to be removed: the program may change its folder meanwhile

	settings
	locks locks
}

type settings struct {
	readSize, writeSize     int
	sieveReads, sieveWrites io.Switch // the second is Disable unless writes take locks
	atomic, leases          bool
}

// Open opens a file on this rank.
func (d Driver) Open(host io.File) (*File, error) {
	mode, flags, permissions := host.Mode(), os.O_RDWR, uint64(0o666)
	if text, given := host.Hints()["file_perm"]; given {
		var err error
		if permissions, err = strconv.ParseUint(text, 8, 9); err != nil {
			return nil, mpierr.New(mpierr.InfoValue, "the hint file_perm is %.60q, but takes an octal number such as 0640", text)
		}
	}
	if mode&io.ReadOnly != 0 {
		flags = os.O_RDONLY
	}
	if mode&io.Create != 0 {
		if flags |= os.O_CREATE; mode&io.Excl != 0 {
			flags |= os.O_EXCL
		}
	}
	f := &File{driver: d, host: host, readable: true}
	err := f.open(flags, uint32(permissions))
	if errors.Is(err, fs.ErrPermission) && mode&io.WriteOnly != 0 { // only sieving needs to read
		f.readable, err = false, f.open(flags&^os.O_RDWR|os.O_WRONLY, uint32(permissions))
	}
	if err == nil && mode&io.DeleteOnClose != 0 {
		if f.absolute, err = filepath.Abs(f.file.Name()); err != nil {
			_ = f.Close() // nothing has been written
		}
	}
	return f, err
}

func (f *File) open(flags int, permissions uint32) error {
	path, err := pathOf(f.host.Name())
	if err != nil {
		return err
	}
	// os.OpenFile would make five more system calls, to offer the file to the poller.
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		f.fd, err = syscall.Open(path, flags|syscall.O_CLOEXEC, permissions)
	}
	if err != nil {
		return &fs.PathError{Op: "open", Path: path, Err: err}
	}
	f.file = os.NewFile(uintptr(f.fd), path)
	return nil
}

// Tune implements io.Module.
func (f *File) Tune(s io.Settings) (io.Hints, error) {
	hints := io.NewHintReader(f.host, s.Hints)
	return hints.InForce, f.TuneBy(hints, s.Atomic)
}

// TuneBy is Tune for a module that has read hints of its own. After an error nothing has changed.
func (f *File) TuneBy(hints *io.HintReader, atomic bool) error {
	s := settings{
		readSize: hints.Int("ind_rd_buffer_size", f.driver.sieveSize, MaxBuffer), sieveReads: hints.Switch("romio_ds_read", io.Automatic),
		writeSize: hints.Int("ind_wr_buffer_size", f.driver.sieveSize, MaxBuffer), sieveWrites: hints.Switch("romio_ds_write", f.driver.sieveWrites),
	}
	if f.host.Mode()&io.ReadOnly == 0 {
		// One rank may see a local disk where the others see NFS.
		const canLock, isLocal = 0, 1
		all := []int{canLock: flag(f.canLock()), isLocal: flag(f.isLocal())}
		if err := f.host.Allreduce(all, op.Min); err != nil {
			return err
		}
		if s.atomic = atomic; atomic && all[canLock] == 0 {
			return mpierr.New(mpierr.UnsupportedOperation, "atomic mode needs locks, which the file system of %s lacks; Lustre has them with the mount option flock", f.file.Name())
		}
		if all[canLock] == 0 || all[isLocal] == 0 && s.sieveWrites == io.Automatic {
			s.sieveWrites = io.Disable
		}
		s.leases = all[isLocal] != 0 && f.readable // over NFS, a lock also keeps the caches right
	}
	f.settings = s
	return nil
}

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Atomic reports whether accesses must be indivisible.
func (f *File) Atomic() bool { return f.atomic }

// ReadAll implements io.Module.
func (f *File) ReadAll(a io.Access) (int, error) { return f.Read(a) }

// WriteAll implements io.Module.
func (f *File) WriteAll(a io.Access) error { return f.Write(a) }

// Size implements io.Module.
func (f *File) Size() (int, error) {
	about, err := f.file.Stat()
	if err != nil {
		return 0, err
	}
	return int(about.Size()), nil
}

// Truncate implements io.Module.
func (f *File) Truncate(size int) error { return f.file.Truncate(int64(size)) }

// Allocate implements io.Module. Where the system has no call for that, it writes each byte again.
func (f *File) Allocate(size int) error {
	if err := f.fallocate(size); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	buffer := f.buffer(f.driver.sieveSize)
	defer f.driver.buffers.Put(buffer)
	for at := 0; at < size; at += len(*buffer) {
		part := (*buffer)[:min(len(*buffer), size-at)]
		if err := f.ReadPadded(part, at); err != nil {
			return err
		}
		if err := f.writeAt(part, at); err != nil {
			return err
		}
	}
	return nil
}

// Sync implements io.Module. A device such as /dev/null has nothing to keep.
func (f *File) Sync() error {
	if err := f.file.Sync(); err != nil && !errors.Is(err, errCannotSync) {
		return err
	}
	// An NFS client checks its cache when it takes a lock.
	revalidates := f.readable && !f.isLocal() && f.canLock()
	return f.holding(revalidates, shared, io.Contiguous(0, datatype.Bytes([]byte{0})), func() error { return nil })
}

// Remove implements io.Module.
func (f *File) Remove() error { return os.Remove(f.absolute) }

// Close implements io.Module.
func (f *File) Close() error {
	f.locks.Lock()
	defer f.locks.Unlock()
	f.endLease()
	return f.file.Close()
}
