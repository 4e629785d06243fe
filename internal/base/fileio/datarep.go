package fileio

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/datatype/external32"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Native is the representation in which data is as it is in memory.
const Native = "native"

const (
	maxDatarepName = 127
	maxElementSize = 1 << 16 // in a file
)

// Type is a datatype with the tree of those that it is made of. That of a C program tells
// more than the Go type does, such as a long from an int64. It must be comparable.
type Type interface {
	Memory() *datatype.Type

	// Parts returns one for each type in its Contents, or nil if it is predefined.
	Parts() []Type

	// External returns the format of a predefined type in external32.
	External() *external32.Format
}

// GoType is the Type of a Go program.
type GoType struct{ *datatype.Type }

// Memory implements Type.
func (t GoType) Memory() *datatype.Type { return t.Type }

// Parts implements Type.
func (t GoType) Parts() (parts []Type) {
	for _, part := range t.Contents().Types {
		parts = append(parts, GoType{part})
	}
	return parts
}

// External implements Type.
func (t GoType) External() *external32.Format { return external32.Of(t.Type) }

// Representation converts between memory and a file.
type Representation interface {
	// Size returns the bytes that a predefined type takes in the file.
	Size(t Type) (int, error)

	// Convert fills file from p, or the reverse.
	Convert(p Piece, file []byte, toFile bool) error
}

// Foreign is a Representation that calls the functions of a C program.
type Foreign interface {
	Representation
	Foreign()
}

// Piece is some values of one predefined type among the items of an access.
type Piece struct {
	Of              *Items
	Type            Type
	Position, Count int // in predefined values
	Data            datatype.Data
}

// Register adds a representation.
func (m *Manager) Register(name string, r Representation) error {
	if name == "" || len(name) > maxDatarepName {
		return mpierr.New(mpierr.Arg, "the name of a data representation has from 1 to %d bytes, not %d", maxDatarepName, len(name))
	}
	if _, taken := m.datareps.LoadOrStore(name, r); taken {
		return mpierr.New(mpierr.DupDatarep, "the name %q is taken", name)
	}
	return nil
}

func (m *Manager) representation(name string) (Representation, error) {
	stored, known := m.datareps.Load(name)
	if !known && name != "NATIVE" { // which ROMIO takes, and so programs write
		return nil, mpierr.New(mpierr.UnsupportedDatarep, "%.130q is not native, internal or external32, and has not been registered", name)
	}
	r, _ := stored.(Representation)
	return r, nil
}

type external struct{}

func (external) Size(t Type) (int, error) { return t.External().Size(), nil }

func (external) Convert(p Piece, file []byte, toFile bool) error {
	if toFile {
		p.Type.External().Pack(file, p.Data)
	} else {
		p.Type.External().Unpack(p.Data, file)
	}
	return nil
}

// element is a Type as a representation sees it.
type element struct {
	Type
	inFile *datatype.Type
	blocks []block // what one item holds, in order; nil if it is predefined
}

type block struct {
	*element
	count int
}

// inFile returns the layout of t in a file. Displacements in items scale with the items; those in bytes stay.
func inFile(t Type, r Representation) (*datatype.Type, error) {
	if r == nil {
		return t.Memory(), nil
	}
	e, err := describe(t, r, map[Type]*element{})
	if err != nil {
		return nil, err
	}
	return e.inFile, nil
}

func describe(t Type, r Representation, seen map[Type]*element) (_ *element, err error) {
	if e := seen[t]; e != nil {
		return e, nil
	}
	e, parts := &element{Type: t, inFile: t.Memory()}, t.Parts()
	switch seen[t] = e; {
	case parts != nil:
		err = e.compose(parts, r, seen)
	case t.Memory().Size() > 0:
		var size int
		if size, err = r.Size(t); err == nil && (size < 1 || size > maxElementSize) {
			err = mpierr.New(mpierr.Conversion, "the data representation gives %v %d bytes, which is not from 1 to %d", t.Memory(), size, maxElementSize)
		}
		if err == nil {
			e.inFile, err = datatype.Contiguous(size, datatype.Byte)
		}
	}
	return e, err
}

func (e *element) compose(parts []Type, r Representation, seen map[Type]*element) (err error) {
	contents, stored := e.Memory().Contents(), make([]*datatype.Type, len(parts))
	e.blocks = []block{}
	for i, t := range parts {
		part, err := describe(t, r, seen)
		if err != nil {
			return err
		}
		switch stored[i] = part.inFile; {
		case t.Memory().Size() == 0:
		case contents.Combiner == datatype.CombinerStruct:
			e.blocks = append(e.blocks, block{part, contents.Integers[1+i]})
		default:
			e.blocks = append(e.blocks, block{part, e.Memory().Size() / t.Memory().Size()})
		}
	}
	e.inFile, err = e.Memory().WithTypes(stored)
	return err
}

// values yields the predefined types of count items in order, each with how many of it follow.
func (e *element) values(count int, yield func(*element, int) bool) bool {
	switch {
	case count == 0:
	case e.blocks == nil:
		return yield(e, count)
	case len(e.blocks) == 1:
		return e.blocks[0].values(count*e.blocks[0].count, yield)
	default:
		for range count {
			for _, b := range e.blocks {
				if !b.values(b.count, yield) {
					return false
				}
			}
		}
	}
	return true
}
