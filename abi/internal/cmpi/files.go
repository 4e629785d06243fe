package cmpi

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/ompi-go/ompi-go/internal/base/fileio"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// In C a file is a pointer. Ours holds a handle, widened as MPI_File_f2c does.

type fileObject struct {
	object
	*mpi.File
	amode  int
	warned atomic.Bool

	mu              sync.Mutex
	etype, filetype *typeObject // held
	split           mpi.Request
	splitKind       fileio.Kind // 0 unless a split call is under way
}

var fileModes = map[int]mpi.FileMode{
	MPI_MODE_RDONLY: mpi.ModeReadOnly, MPI_MODE_WRONLY: mpi.ModeWriteOnly, MPI_MODE_RDWR: mpi.ModeReadWrite,
	MPI_MODE_CREATE: mpi.ModeCreate, MPI_MODE_EXCL: mpi.ModeExcl, MPI_MODE_DELETE_ON_CLOSE: mpi.ModeDeleteOnClose,
	MPI_MODE_UNIQUE_OPEN: mpi.ModeUniqueOpen, MPI_MODE_SEQUENTIAL: mpi.ModeSequential, MPI_MODE_APPEND: mpi.ModeAppend,
}

var whences = map[int]int{MPI_SEEK_SET: io.SeekStart, MPI_SEEK_CUR: io.SeekCurrent, MPI_SEEK_END: io.SeekEnd}

func (c *call) whence(w Word) int { return choice(c, whences, c.int(w), "whence") }

func (c *call) file(w Word) *fileObject {
	file := lookup(c, &c.files, w)
	if file != nil {
		c.on = &file.object
	}
	return file
}

func (c *call) openFile(comm *commObject, name Word, amode int, info mpi.Info, to Word) error {
	path, mode, unknown := c.withFileSystem(c.string(name)), mpi.FileMode(0), amode
	for bit, meaning := range fileModes {
		if amode&bit != 0 {
			mode, unknown = mode|meaning, unknown&^bit
		}
	}
	if c.need(to); unknown != 0 {
		c.fail(mpierr.New(mpi.ErrAmode, "the bits %#x are no modes of a file", unknown))
	}
	fault := c.err
	if fault == nil && comm.Rank() == 0 {
		info, fault = c.withSiteHints(info)
	}
	opened, err := raw.OpenFile(comm.Comm, path, mode, info, fault)
	if err != nil {
		if to != 0 {
			*at[Word](to) = MPI_FILE_NULL
		}
		return err
	}
	bytes := c.types.find(MPI_BYTE)
	file, l := &fileObject{object: object{kind: fileKind, owner: comm.owner}, File: opened, amode: amode, etype: bytes, filetype: bytes}, c.Library
	file.handler.Store(l.nullFile.handler.Load())
	file.handle = l.files.add(file)
	file.begin(func() error { return l.files.release(file.handle) })
	*at[Word](to) = Word(int32(file.handle))
	return nil
}

func (c *call) closeFile(w Word) error {
	file := c.file(c.handleAt(w))
	if c.err != nil {
		return c.err
	}
	err := raw.CloseFile(file.File)
	if !file.free() {
		return c.files.unknown(file.handle)
	}
	if *at[Word](w) = MPI_FILE_NULL; err != nil {
		c.keepForHandler(&file.object)
	}
	return cmp.Or(err, c.keepView(file, nil, nil), file.drop())
}

func (l *Library) deleteFile(name string, info mpi.Info) error {
	if err := l.running(); err != nil {
		return err
	}
	return l.session.Load().DeleteFile(name, info)
}

func (c *call) setView(file *fileObject, disp, etype, filetype int, datarep Word, info mpi.Info) error {
	e, f := c.dtype(Word(etype)), c.dtype(Word(filetype))
	if disp == MPI_DISPLACEMENT_CURRENT {
		disp = mpi.DisplacementCurrent
	}
	view := fileio.View{Disp: disp, Datarep: c.string(datarep)}
	if c.err == nil { // after a fault the rank still takes part, so that the others do not wait
		view.Etype, view.Filetype = e.retain(), f.retain()
	}
	if err := raw.SetView(file.File, view, info, c.err); err != nil {
		return err
	}
	e.uses.Add(1)
	f.uses.Add(1)
	return c.keepView(file, e, f)
}

// keepView notes the types of a view, and lets go of those of the one before.
func (l *Library) keepView(file *fileObject, etype, filetype *typeObject) (err error) {
	file.mu.Lock()
	before := []*typeObject{file.etype, file.filetype}
	file.etype, file.filetype = etype, filetype
	file.mu.Unlock()
	for _, t := range before {
		if !t.predefined() {
			err = cmp.Or(err, l.freeType(t))
		}
	}
	return err
}

// view hands out derived types for the program to free.
func (*Library) view(file *fileObject, datarep Word) (disp int, etype, filetype handle, _ error) {
	view, err := file.View()
	if err != nil {
		return 0, 0, 0, err
	}
	file.mu.Lock()
	defer file.mu.Unlock()
	file.etype.uses.Add(1)
	file.filetype.uses.Add(1)
	putString(datarep, MPI_MAX_DATAREP_STRING, view.Datarep)
	return view.Disp, file.etype.handle, file.filetype.handle, nil
}

// The bits of an access.
const (
	writing       = fileio.Write
	collective    = fileio.Collective
	explicit      = fileio.Explicit
	individual    = fileio.Individual
	sharedPointer = fileio.Shared
)

// items is the data of an access, or the fault in its arguments.
type items struct {
	fileio.Items
	err error
}

func (c *call) items(address, count, dtype Word) items {
	t, err := c.types.get(handle(dtype))
	if err != nil {
		return items{err: err}
	}
	data, err := dataAt(address, int(count), t.Type)
	return items{fileio.Items{Data: data, Count: int(count), Type: t.retain(), Origin: int(address)}, err}
}

func (i items) request(call string, kind fileio.Kind, position int) fileio.Request {
	return fileio.Request{Call: call, Kind: kind, Position: position, Items: i.Items, Err: i.err}
}

// beginSplit and endSplit are the halves of a split collective.
func (file *fileObject) beginSplit(r fileio.Request) error {
	file.mu.Lock()
	busy := file.splitKind != 0
	if !busy {
		file.splitKind = r.Kind
	}
	file.mu.Unlock()
	if busy {
		return mpierr.New(mpi.ErrIO, "the file has a split collective under way already")
	}
	file.split = raw.StartFileAccess(file.File, r)
	return nil
}

func (file *fileObject) endSplit(kind fileio.Kind) (mpi.Status, error) {
	file.mu.Lock()
	begun := file.splitKind == kind
	if begun {
		file.splitKind = 0
	}
	file.mu.Unlock()
	if !begun {
		return mpi.Status{}, mpierr.New(mpi.ErrIO, "the file has no such split collective under way")
	}
	return file.split.Wait()
}

// fileOrNull returns what holds the error handler of a file, or that of MPI_FILE_NULL.
func (c *call) fileOrNull(w Word) (*object, error) {
	if w == MPI_FILE_NULL {
		return &c.nullFile, nil
	}
	if file := c.file(w); file != nil {
		return &file.object, nil
	}
	return nil, c.err
}

func (c *call) setFileHandler(w Word, h *handlerObject) error {
	o, err := c.fileOrNull(w)
	if err == nil {
		o.handler.Store(h)
	}
	return err
}

func (c *call) fileHandler(w Word) (handle, error) {
	o, err := c.fileOrNull(w)
	if err != nil {
		return 0, err
	}
	return o.handler.Load().handle, nil
}

func (c *call) callFileHandler(w Word, code int) error {
	o, err := c.fileOrNull(w)
	if err == nil {
		c.invoke(o, code)
	}
	return err
}

func (c *call) concernsFiles() bool {
	name := c.name()
	return c.on != nil && c.on.kind == fileKind || strings.HasPrefix(name, "MPI_Register_datarep") ||
		strings.HasPrefix(name, "MPI_File_") && name != "MPI_File_create_errhandler"
}

// raiseOnFile also prints a file's first failure of storage. By default such an error is only returned, and few programs look.
func (c *call) raiseOnFile(err error, code int) {
	if c.on == nil || c.on.kind != fileKind {
		c.invoke(&c.nullFile, code)
		return
	}
	class, file := mpierr.ClassOf(err), c.files.find(c.on.handle)
	_, ofSystem := errors.AsType[syscall.Errno](err)
	storage := class == mpi.ErrNoSpace || class == mpi.ErrQuota || class == mpi.ErrIO && ofSystem
	if storage && file != nil && c.on.handler.Load().handle == MPI_ERRORS_RETURN && !file.warned.Swap(true) {
		fmt.Fprintln(os.Stderr, "ompi-go:", c.codes.text(code))
	}
	c.invoke(c.on, code)
}
