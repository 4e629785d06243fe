package cmpi

import (
	"runtime"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/datatype/external32"
	"github.com/ompi-go/ompi-go/internal/base/fileio"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// fileType is a fileio.Type.
type fileType struct{ *typeObject }

// retain keeps t and its parts from being used again for other types, since the program may free them during an access.
func (t *typeObject) retain() fileType {
	if !t.predefined() && !t.retained.Load() {
		for _, part := range t.made.types {
			part.retain()
		}
		t.retained.Store(true)
	}
	return fileType{t}
}

func (t fileType) Memory() *datatype.Type       { return t.Type }
func (t fileType) External() *external32.Format { return t.format() }

func (t fileType) Parts() []fileio.Type {
	if t.predefined() {
		return nil
	}
	parts := make([]fileio.Type, len(t.made.types))
	for i, part := range t.made.types {
		parts[i] = fileType{part}
	}
	return parts
}

// datarep is a fileio.Foreign. A conversion that is null copies.
type datarep struct {
	host                       Host
	read, write, extent, state Word
}

func (l *Library) registerDatarep(name string, read, write, extent, state Word) error {
	if err := l.running(); err != nil {
		return err
	}
	if extent == 0 {
		return errNull
	}
	return l.foreign.RegisterDatarep(name, datarep{l.host, read, write, extent, state})
}

func (datarep) Foreign() {}

func handleOf(t fileio.Type) Word { return Word(t.(fileType).handle) }

func (d datarep) Size(t fileio.Type) (int, error) {
	size := newCells()
	if code := d.host.Call(d.extent, [8]Word{handleOf(t), size.address(0), d.state}); code != MPI_SUCCESS {
		return 0, mpierr.New(mpi.ErrConversion, "the extent function has returned the error code %d", code)
	}
	return int(size[0]), nil
}

func (d datarep) Convert(p fileio.Piece, file []byte, toFile bool) error {
	fn := d.read
	if toFile {
		fn = d.write
	}
	switch {
	case fn != 0:
		defer runtime.KeepAlive(file)
		arguments := [8]Word{Word(p.Of.Origin), handleOf(p.Of.Type), Word(p.Count), addressOfBytes(file), Word(p.Position), d.state}
		if code := d.host.Call(fn, arguments); code != MPI_SUCCESS {
			return mpierr.New(mpi.ErrConversion, "the conversion function has returned the error code %d", code)
		}
	case len(file) != p.Data.Len():
		return mpierr.New(mpi.ErrConversion, "there is no conversion function, but %v has another size in the file", p.Type.Memory())
	case toFile:
		p.Data.Pack(file)
	default:
		p.Data.Unpack(file)
	}
	return nil
}
