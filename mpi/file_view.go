package mpi

import (
	"cmp"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/io"
	"github.com/ompi-go/ompi-go/internal/base/fileio"
	"github.com/ompi-go/ompi-go/mpierr"
)

// View is what a rank sees of a file: the data of Filetype, item after item from the
// byte Disp on, with the gaps left out. Positions in it count items of Etype. The zero
// View is the whole file as bytes, and is what a file is opened with.
type View struct {
	_        struct{}
	Disp     int
	Etype    *datatype.Type // nil for Byte
	Filetype *datatype.Type // made of Etypes; nil for Etype

	// Datarep says how values are stored: "native" or "" as in memory, "external32" in
	// MPI's portable form, or in one from [Session.RegisterDatarep]. "internal" is native.
	Datarep string
}

// DisplacementCurrent is the Disp of every view of a file with ModeSequential. It stands for the place of the shared pointer.
const DisplacementCurrent = fileio.Current

// SetView gives this rank a view, and sets the pointers to 0. It is collective, and all
// ranks give the same Datarep, and Etypes of one size.
func (f *File) SetView(v View, info Info) error {
	etype := cmp.Or(v.Etype, datatype.Byte)
	given := fileio.View{Disp: v.Disp, Etype: goType(etype), Filetype: goType(cmp.Or(v.Filetype, etype)), Datarep: cmp.Or(v.Datarep, fileio.Native)}
	return f.setView(given, info, nil)
}

func goType(t *datatype.Type) fileio.Type { return fileio.GoType{Type: t} }

func (f *File) setView(v fileio.View, info Info, fault error) error {
	if r := f.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	return f.collective("File.SetView", true, func(file *fileio.File) error { return file.SetView(v, io.Hints(info), fault) })
}

// View returns this rank's view.
func (f *File) View() (v View, _ error) {
	err := f.local("File.View", func(file *fileio.File) error {
		own, err := file.View()
		if err == nil {
			v = View{Disp: own.Disp, Etype: own.Etype.Memory(), Filetype: own.Filetype.Memory(), Datarep: own.Datarep}
		}
		return err
	})
	return v, err
}

// number makes a local call that has one for its result.
func (f *File) number(call string, body func(*fileio.File) (int, error)) (n int, _ error) {
	err := f.local(call, func(file *fileio.File) (err error) {
		n, err = body(file)
		return err
	})
	return n, err
}

// TypeExtent returns the extent that t has in the file, under the view's representation.
func (f *File) TypeExtent(t *datatype.Type) (int, error) {
	return f.number("File.TypeExtent", func(file *fileio.File) (int, error) {
		if t == nil {
			return 0, errNilType
		}
		return file.TypeExtent(goType(t))
	})
}

// ByteOffset returns where a position of the view lies in the file.
func (f *File) ByteOffset(position int) (int, error) {
	return f.number("File.ByteOffset", func(file *fileio.File) (int, error) { return file.ByteOffset(position) })
}

// Seek moves this rank's pointer by so many etypes from io.SeekStart, io.SeekCurrent
// or io.SeekEnd, and returns its position. So Seek(0, io.SeekCurrent) only tells that.
func (f *File) Seek(offset, whence int) (int, error) {
	return f.number("File.Seek", func(file *fileio.File) (int, error) { return file.Move(offset, whence) })
}

// SeekShared is Seek for the shared pointer. It is collective, and all ranks give the same arguments.
func (f *File) SeekShared(offset, whence int) (int, error) {
	return f.number("File.SeekShared", func(file *fileio.File) (int, error) {
		f.drain(&f.collectives)
		return file.MoveShared(offset, whence)
	})
}

// PositionShared returns the position of the shared pointer.
func (f *File) PositionShared() (int, error) {
	return f.number("File.PositionShared", (*fileio.File).SharedPosition)
}

// Datarep is a way of storing values in files. Its functions are given predefined types,
// and may be called by any goroutine, and by several at once.
type Datarep struct {
	_ struct{}

	// Size returns the bytes that one value takes in a file.
	Size func(t *datatype.Type) int

	// Encode fills file with the values that lie side by side in memory, and Decode does the reverse.
	Encode func(file, memory []byte, t *datatype.Type) error
	Decode func(memory, file []byte, t *datatype.Type) error
}

// RegisterDatarep makes a name usable as the Datarep of this rank's views.
func (s *Session) RegisterDatarep(name string, d Datarep) error {
	if d.Size == nil || d.Encode == nil || d.Decode == nil {
		return s.report("RegisterDatarep", mpierr.New(ErrArg, "a Datarep needs Size, Encode and Decode"))
	}
	return s.registerDatarep(name, goDatarep{d})
}

func (s *Session) registerDatarep(name string, r fileio.Representation) error {
	if err := s.usable(); err != nil {
		return s.report("RegisterDatarep", err)
	}
	return s.report("RegisterDatarep", s.instance.Files.Register(name, r))
}

// goDatarep is a fileio.Representation.
type goDatarep struct{ given Datarep }

func (d goDatarep) Size(t fileio.Type) (int, error) { return d.given.Size(t.Memory()), nil }

func (d goDatarep) Convert(p fileio.Piece, file []byte, toFile bool) error {
	memory, contiguous := p.Data.Contiguous()
	if !contiguous {
		memory = make([]byte, p.Data.Len())
	}
	if toFile {
		if !contiguous {
			p.Data.Pack(memory)
		}
		return d.given.Encode(file, memory, p.Type.Memory())
	}
	err := d.given.Decode(memory, file, p.Type.Memory())
	if !contiguous && err == nil {
		p.Data.Unpack(memory)
	}
	return err
}
