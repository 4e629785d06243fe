package fileio

import (
	"cmp"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/io"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Kind says what an access does. It has one of the last four bits.
type Kind uint8

// The bits of a Kind.
const (
	Write      Kind = 1 << iota // and otherwise it reads
	Collective                  // at the shared pointer, that is in the order of the ranks

	Explicit   // at a position in the view
	Individual // at this rank's pointer
	Shared     // at the shared pointer
	Raw        // at a byte of the file, whatever the view
)

// Request is a read or a write, as the program asks for it.
type Request struct {
	Call     string
	Kind     Kind
	Position int
	Items    Items
	Err      error // a fault in the arguments
}

// Items is the data of a Request in memory.
type Items struct {
	Data   datatype.Data
	Count  int
	Type   Type // nil if there is no data
	Origin int  // the address of displacement 0, for a C program's own conversions
}

// Access is a Request that has been given its place.
type Access struct {
	Request
	file  *File
	view  *view
	bytes int      // in the file
	items *element // of a representation that converts

	alone bool // its ranks all leave out the collective part
}

// Begin checks a request, and moves a pointer past it unless that takes the other ranks.
func (f *File) Begin(r Request) *Access {
	a := &Access{Request: r, file: f, view: defaultView}
	f.life.RLock()
	defer f.life.RUnlock()
	if r.Kind&Raw == 0 {
		a.view = f.view
	}
	if f.closed {
		a.Err = ErrClosed
	}
	if a.Err = cmp.Or(a.Err, f.permits(r.Kind&Write != 0)); a.Err == nil {
		a.Err = a.place()
	}
	return a
}

func (a *Access) place() (err error) {
	f, v := a.file, a.view
	if a.bytes = a.Items.Data.Len(); v.representation != nil && a.bytes > 0 {
		if a.items, err = describe(a.Items.Type, v.representation, map[Type]*element{}); err != nil {
			return err
		}
		a.bytes = a.Items.Count * a.items.inFile.Size()
	}
	switch {
	case a.bytes%v.unit != 0:
		return mpierr.New(mpierr.Type, "the data takes %d bytes, which is no whole number of the view's etypes of %d", a.bytes, v.unit)
	case a.bytes > 0 && v.layout.Size() == 0 && a.Kind&Write != 0:
		return mpierr.New(mpierr.Type, "the view's filetype is empty, and so has no room for %d bytes", a.bytes)
	case a.Kind&Shared == 0 && f.random() != nil:
		return f.random()
	case a.Kind&Individual != 0:
		f.mu.Lock()
		a.Position = f.position
		f.position += a.bytes / v.unit
		f.mu.Unlock()
	case a.Kind&(Shared|Collective) == Shared:
		f.usedShared.Store(true)
		a.Position, err = f.shared.Add(a.bytes / v.unit)
	}
	return err
}

// CallsProgram reports whether a's conversions must run on a thread that is in a call of the program's.
func (a *Access) CallsProgram() bool {
	_, foreign := a.view.representation.(Foreign)
	return foreign
}

// RunAlone is Run with no waiting for other ranks, which must all do likewise. An ordered access cannot do without them.
func (a *Access) RunAlone() (int, error) {
	a.alone = a.Kind&Shared == 0
	return a.Run()
}

func (a *Access) collective() bool { return a.Kind&Collective != 0 && !a.alone }

// Run moves the data, and returns how many of its bytes in memory.
func (a *Access) Run() (n int, _ error) {
	f := a.file
	err := f.do(Call{a.Call, a.collective()}, false, func() (err error) {
		if a.Kind&(Shared|Collective) == Shared|Collective {
			a.Err = cmp.Or(a.Err, a.takeTurn())
		}
		if a.Err = cmp.Or(a.Err, a.view.reaches(a.Position, a.bytes)); a.Err != nil || a.view.layout.Size() == 0 {
			a.Items, a.bytes = Items{}, 0
		}
		if a.view.representation == nil {
			n, err = a.transfer(0, a.Items.Data)
		} else {
			n, err = a.convert()
		}
		if a.count().Calls.Add(1); a.collective() {
			return f.agree(cmp.Or(a.Err, err))
		}
		return cmp.Or(a.Err, err)
	})
	return n, err
}

func (a *Access) count() *Count {
	if a.Kind&Write != 0 {
		return &a.file.manager.Counts.Write
	}
	return &a.file.manager.Counts.Read
}

// takeTurn finds the place of an ordered access. The last rank learns the sum, and by then all have come.
func (a *Access) takeTurn() error {
	f, own := a.file, a.bytes/a.view.unit
	if a.Err != nil {
		own = 0
	}
	upTo, err := f.Scan(own)
	start := 0
	if f.usedShared.Store(true); err == nil && f.Rank() == f.Size()-1 {
		start, err = f.shared.Add(upTo)
	}
	err = f.agree(err, &start)
	a.Position = start + upTo - own
	return err
}

// transfer moves some of the bytes as they are in the file, from the given one on.
func (a *Access) transfer(from int, data datatype.Data) (n int, err error) {
	v := a.view
	from += a.Position * v.unit
	if size := v.layout.Size(); data.Len() == 0 || v.ascends || v.itemAscends && from/size == (from+data.Len()-1)/size {
		return a.ask(io.Through(v.Disp, v.layout, from, data), a.collective())
	}
	// Pieces that overlap, and items that interleave, are taken one by one.
	if a.collective() {
		_, err = a.ask(io.Access{}, true)
	}
	for s := range v.layout.Strides(from, from+data.Len()) {
		for i := 0; i < s.Count && err == nil; i++ {
			var got int
			got, err = a.ask(io.Contiguous(v.Disp+s.Disp+i*s.Stride, data.Slice(n, n+s.Len)), false)
			if n += got; got < s.Len {
				return n, err
			}
		}
	}
	return n, err
}

func (a *Access) ask(access io.Access, collective bool) (n int, err error) {
	switch module, writing := a.file.module, a.Kind&Write != 0; {
	case access.Len() == 0 && !collective:
	case !writing && collective:
		n, err = module.ReadAll(access)
	case !writing:
		n, err = module.Read(access)
	default:
		write := module.Write
		if a.file.written.Store(true); collective {
			write = module.WriteAll
		}
		if err = write(access); err == nil {
			n = access.Len()
		}
	}
	a.count().Bytes.Add(uint64(n))
	return n, err
}
