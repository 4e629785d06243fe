package mpi

import (
	"github.com/ompi-go/ompi-go/framework/io"
	"github.com/ompi-go/ompi-go/internal/base/fileio"
)

// What a binding needs for files. Its datatypes can tell more than Go's do, and a rank
// whose arguments have a fault takes part in a collective call all the same.

// OpenFile is [FileOpen].
func (Foreign) OpenFile(c *Comm, name string, mode FileMode, info Info, fault error) (*File, error) {
	f, err := openFile(c, fileio.Spec{Name: name, Mode: mode, Hints: io.Hints(info), Err: fault})
	return f, c.report("FileOpen", err)
}

// CloseFile is [File.Close], which need not look for a panic.
func (Foreign) CloseFile(f *File) error { return f.comm.report("File.Close", f.close(false)) }

// SetView is [File.SetView].
func (Foreign) SetView(f *File, v fileio.View, info Info, fault error) error {
	return f.setView(v, info, fault)
}

// TypeExtent is [File.TypeExtent].
func (Foreign) TypeExtent(f *File, t fileio.Type) (int, error) {
	return f.number("File.TypeExtent", func(file *fileio.File) (int, error) { return file.TypeExtent(t) })
}

// AccessFile is any blocking read or write.
func (Foreign) AccessFile(f *File, r fileio.Request) (Status, error) { return f.access(r) }

// StartFileAccess is any other.
func (Foreign) StartFileAccess(f *File, r fileio.Request) Request { return f.start(r) }

// RegisterDatarep is [Session.RegisterDatarep].
func (f Foreign) RegisterDatarep(name string, r fileio.Foreign) error {
	return f.session.registerDatarep(name, r)
}
