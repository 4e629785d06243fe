package mpi

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/ompi-go/ompi-go/framework/io"
	"github.com/ompi-go/ompi-go/internal/base/fileio"
	"github.com/ompi-go/ompi-go/mpierr"
)

// File is a file that the ranks of a communicator have open together. Each sees it
// through a [View] of its own. If a collective call fails on one rank, it fails on all.
type File struct {
	file    *fileio.File
	comm    *fileComm
	parent  *Comm
	pointer *sharedPointer

	independents, collectives fileQueue // of the nonblocking calls
}

// FileMode says how a file is opened. It has one of the first three, joined by | with any of the others.
type FileMode = io.Mode

// The modes of a file.
const (
	ModeReadOnly  = io.ReadOnly
	ModeWriteOnly = io.WriteOnly
	ModeReadWrite = io.ReadWrite

	ModeCreate        = io.Create        // if it does not exist. One that does keeps its contents: see SetSize
	ModeExcl          = io.Excl          // with ModeCreate, fail if it exists
	ModeDeleteOnClose = io.DeleteOnClose // remove it when it is closed
	ModeUniqueOpen    = io.UniqueOpen    // a promise that nobody else opens it meanwhile
	ModeSequential    = io.Sequential    // it is accessed only at the shared pointer
	ModeAppend        = io.Append        // the pointers start at its end
)

// FileOpen opens a file on all ranks of c, which give the same mode, and names for the same
// file. The hints of rank 0 count, here and in the other calls that take any.
func FileOpen(c *Comm, name string, mode FileMode, info Info) (*File, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	f, err := openFile(c, fileio.Spec{Name: name, Mode: mode, Hints: io.Hints(info)})
	return f, c.report("FileOpen", err)
}

func openFile(c *Comm, spec fileio.Spec) (*File, error) {
	if err := c.needIntra(); err != nil {
		return nil, err
	}
	// Rank 0 waits for all: programs count on that, when another rank has just deleted the file.
	const context, slot, highestSpare, lowestSpare, words = 0, 1, 2, 3, 4
	s, spare := c.session, c.takeSpareFileComm()
	shared := [words]int{context: math.MinInt, slot: math.MinInt}
	if c.rank == 0 {
		shared[context], shared[slot] = int(s.instance.Contexts.New()), c.reservePointer()
	}
	if spare != nil {
		shared[highestSpare] = int(spare.context)
	}
	shared[lowestSpare] = ^shared[highestSpare]
	err := c.Allreduce(InPlace, Slice(shared[:]), Max)
	if spare != nil && (err != nil || shared[highestSpare] != ^shared[lowestSpare]) {
		s.engine.Lock()
		spare.retire()
		s.engine.Unlock()
		spare = nil
	}
	if err != nil {
		return nil, err
	}
	if spare == nil {
		spare = c.derive(uint64(shared[context]), c.rank, c.members, c.RemoteGroup().members)
	}
	f := &File{comm: newFileComm(spare, spec.Name, uint64(shared[context])), parent: c}
	f.pointer = c.sharedPointer(shared[slot])
	spec.Comm, spec.Shared = f.comm, f.pointer
	if f.file, err = s.instance.Files.Open(spec); err != nil {
		f.retire(false)
		return nil, err
	}
	s.engine.Lock()
	defer s.engine.Unlock()
	if s.files == nil {
		s.files = map[*File]struct{}{}
	}
	s.files[f] = struct{}{}
	return f, nil
}

// DeleteFile removes a file. Only one rank should call it.
func (s *Session) DeleteFile(name string, info Info) error {
	if r := s.World().recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	if err := s.usable(); err != nil {
		return s.report("DeleteFile", err)
	}
	return s.report("DeleteFile", s.instance.Files.Delete(name, io.Hints(info)))
}

var errNilFile = mpierr.New(ErrFile, "the file is nil")

func (f *File) isNil() bool { return f == nil || f.file == nil }

// local makes a call that involves no other rank.
func (f *File) local(call string, body func(*fileio.File) error) error {
	if r := f.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	if f.isNil() {
		return mpierr.In(call, errNilFile)
	}
	return f.comm.report(call, body(f.file))
}

// collective makes a call after those that do not block. One that changes the file's settings follows the independent ones too.
func (f *File) collective(call string, changes bool, body func(*fileio.File) error) error {
	if r := f.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	return f.local(call, func(file *fileio.File) error {
		if f.drain(&f.collectives); changes {
			f.drain(&f.independents)
		}
		return body(file)
	})
}

// Close waits for f's requests and for all ranks, and returns when what was written is on
// the storage device. Check its error: some file systems report a failed write no sooner.
//
// It ends f even if it fails, takes a nil f, and may be called again. During a panic it waits for no other rank.
func (f *File) Close() error {
	if r := f.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	if f.isNil() {
		return nil
	}
	return f.comm.report("File.Close", f.close(unwinding()))
}

func (f *File) close(abandon bool) error {
	if abandon {
		f.comm.Fail(mpierr.New(ErrProcAborted, "this rank has given the file up"))
	}
	f.drain(&f.collectives)
	f.drain(&f.independents)
	err := f.file.Close(!abandon)
	if err == fileio.ErrClosed { //nolint:errorlint // it is never wrapped
		return nil
	}
	f.retire(err == nil)
	return err
}

// retire leaves the communicator of a file that all ranks have closed together for the next one.
func (f *File) retire(together bool) {
	s := f.comm.session
	s.engine.Lock()
	defer s.engine.Unlock()
	delete(s.files, f)
	f.pointer.release()
	comms := f.comm.family.comms
	if together && f.comm.open() && f.parent.open() && f.parent.spareFileComm == nil {
		f.parent.spareFileComm, comms = comms[0], comms[1:]
	}
	for _, c := range comms {
		c.retire()
	}
	f.comm.family.comms = nil
}

// closeFiles ends those that the program has left open, so that it loses nothing by that.
func (s *Session) closeFiles(abandon bool) (err error) {
	s.engine.Lock()
	files := slices.Collect(maps.Keys(s.files))
	s.engine.Unlock()
	for _, f := range files {
		if abandon {
			f.comm.Fail(errFinalized)
		}
		f.drain(&f.collectives)
		f.drain(&f.independents)
		err = cmp.Or(err, f.file.Close(false))
		f.retire(false)
	}
	return err
}

// Name returns the name that f was opened by.
func (f *File) Name() string {
	if f.isNil() {
		return ""
	}
	return f.file.Name()
}

// Mode returns how f was opened, or 0 if it is nil.
func (f *File) Mode() FileMode {
	if f.isNil() {
		return 0
	}
	return f.file.GivenMode()
}

// Group returns the ranks of f.
func (f *File) Group() Group {
	if f.isNil() {
		return Group{}
	}
	return f.comm.Group()
}

// Info returns the hints that are in force.
func (f *File) Info() (info Info, _ error) {
	err := f.local("File.Info", func(file *fileio.File) error {
		hints, _, err := file.Settings()
		info = Info(hints)
		return err
	})
	return info, err
}

// SetInfo adds hints to f, or replaces them; others stay. It is collective.
func (f *File) SetInfo(info Info) error {
	return f.collective("File.SetInfo", true, func(file *fileio.File) error { return file.SetHints(io.Hints(info)) })
}

// Size returns the size of the file in bytes.
func (f *File) Size() (size int, _ error) {
	err := f.local("File.Size", func(file *fileio.File) (err error) {
		size, err = file.Bytes()
		return err
	})
	return size, err
}

// SetSize cuts the file off, or extends it with zeros, to so many bytes. It is collective.
func (f *File) SetSize(size int) error {
	return f.collective("File.SetSize", true, func(file *fileio.File) error { return file.Truncate(size) })
}

// Preallocate reserves storage for the first so many bytes, and extends the file if it is shorter. It is collective.
func (f *File) Preallocate(size int) error {
	return f.collective("File.Preallocate", true, func(file *fileio.File) error { return file.Allocate(size) })
}

// Sync returns when the writes of all ranks are on the storage device. It is collective. Unless f
// is atomic, one rank is sure to read what another has written only after Sync, Barrier and Sync.
func (f *File) Sync() error { return f.collective("File.Sync", true, (*fileio.File).Sync) }

// SetAtomicity turns atomic mode on or off, in which each access is indivisible, and seen
// by the other ranks at once. It is collective, and fails on a file system without locks.
func (f *File) SetAtomicity(on bool) error {
	return f.collective("File.SetAtomicity", true, func(file *fileio.File) error { return file.SetAtomic(on) })
}

// Atomicity reports whether f is in atomic mode.
func (f *File) Atomicity() (on bool, _ error) {
	err := f.local("File.Atomicity", func(file *fileio.File) (err error) {
		_, on, err = file.Settings()
		return err
	})
	return on, err
}
