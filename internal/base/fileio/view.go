package fileio

import (
	"cmp"
	stdio "io"
	"math"
	"sort"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/io"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Current is the displacement that stands for the place of the shared pointer.
const Current = math.MinInt

// View is what a rank sees of a file.
type View struct {
	Disp            int
	Etype, Filetype Type
	Datarep         string
}

// view is a View with its types as they are in the file. It is never changed.
type view struct {
	View
	representation Representation // nil if data needs no conversion
	unit           int            // the bytes of an etype
	layout         *datatype.Type

	itemAscends, ascends bool
}

var defaultView = &view{
	View: View{Etype: GoType{datatype.Byte}, Filetype: GoType{datatype.Byte}, Datarep: Native},
	unit: 1, layout: datatype.Byte, itemAscends: true, ascends: true,
}

// Pointer is the shared file pointer.
type Pointer interface {
	Add(n int) (before int, _ error)
	Set(position int) error
}

func (f *File) newView(given View) (v *view, err error) {
	v = &view{View: given}
	if v.representation, err = f.manager.representation(given.Datarep); err != nil {
		return nil, err
	}
	etype, err := inFile(given.Etype, v.representation)
	if err != nil {
		return nil, err
	}
	if v.layout, err = inFile(given.Filetype, v.representation); err != nil {
		return nil, err
	}
	v.unit = etype.Size()
	switch {
	case given.Disp < 0 && given.Disp != Current:
		return nil, mpierr.New(mpierr.Arg, "the displacement %d is negative", given.Disp)
	case v.unit == 0:
		return nil, mpierr.New(mpierr.Type, "the etype %v has no data", given.Etype.Memory())
	case v.layout.Size()%v.unit != 0:
		return nil, mpierr.New(mpierr.Type, "the filetype has %d bytes, which is no whole number of etypes of %d", v.layout.Size(), v.unit)
	}
	v.itemAscends, v.ascends = v.layout.Ascends()
	etypeAscends, _ := etype.Ascends()
	return v, cmp.Or(f.checkOrder("etype", etype, etypeAscends), f.checkOrder("filetype", v.layout, v.itemAscends))
}

// checkOrder holds a type of a view to the standard's rules. Their class is ROMIO's.
func (f *File) checkOrder(role string, t *datatype.Type, ascends bool) error {
	if lb, _ := t.TrueExtent(); lb < 0 {
		return mpierr.New(mpierr.IO, "the %s has the negative displacement %d", role, lb)
	}
	if ascends {
		return nil
	}
	last := 0
	for s := range t.Strides(0, t.Size()) {
		if s.Disp < last || s.Count > 1 && s.Stride < 0 {
			return mpierr.New(mpierr.IO, "the displacements of the %s decrease; sort them, and put the order into the type of the buffer", role)
		}
		last = s.Disp + (s.Count-1)*s.Stride
	}
	if f.mode&io.ReadOnly == 0 {
		return mpierr.New(mpierr.IO, "the pieces of the %s overlap, which is allowed only in a file that is opened read-only", role)
	}
	return nil
}

// reaches returns an error unless the view has so many bytes from a position on, at places that an int can count.
func (v *view) reaches(position, bytes int) error {
	lb, span := v.layout.TrueExtent()
	_, extent := v.layout.Extent()
	end := float64(position)*float64(v.unit) + float64(bytes)
	switch {
	case position < 0:
		return mpierr.New(mpierr.Arg, "the offset %d is negative", position)
	case v.layout.Size() > 0 && max(end, float64(v.Disp)+float64(lb+span)+math.Abs(end/float64(v.layout.Size())*float64(extent))) >= 1<<62:
		return mpierr.New(mpierr.Arg, "the offset %d lies beyond what a file can hold", position)
	}
	return nil
}

// offset returns the place in the file of one of the view's packed bytes.
func (v *view) offset(packed int) int {
	if v.layout.Size() == 0 {
		return v.Disp
	}
	disp, _ := v.layout.RunAt(packed)
	return v.Disp + disp
}

// end returns the first position that starts at or after an offset in the file.
func (v *view) end(size int) int {
	_, extent := v.layout.Extent()
	if v.layout.Size() == 0 || extent < 1 {
		return 0
	}
	lb, _ := v.layout.TrueExtent()
	items := max(size-v.Disp-lb, 0)/extent + 1
	return sort.Search(items*(v.layout.Size()/v.unit), func(position int) bool { return v.offset(position*v.unit) >= size })
}

// SetView gives this rank a view, and sets the pointers to 0. A rank whose arguments have a fault takes part all the same.
func (f *File) SetView(given View, hints io.Hints, err error) error {
	return f.do(Call{"SetView", true}, true, func() error {
		v := defaultView
		if sequential := f.mode&io.Sequential != 0; err == nil && sequential != (given.Disp == Current) {
			err = mpierr.New(mpierr.Arg, "the displacement is the current one for a sequential file, and for no other")
		}
		if err == nil {
			if v, err = f.newView(given); err != nil {
				v = defaultView
			}
		}
		unit, datarep, count, used := sameAs(v.unit), sameText(v.Datarep), f.hintCount(hints), flag(f.usedShared.Load())
		_, extent := v.layout.Extent()
		gaps := flag(!v.ascends || extent != v.layout.Size())
		if err := f.agree(err, &unit.highest, &unit.negatedLowest, &datarep.highest, &datarep.negatedLowest, &count, &used, &gaps); err != nil {
			return err
		}
		if err := cmp.Or(unit.check("size of etype"), datarep.check("data representation")); err != nil {
			return err
		}
		if used != 0 || v.Disp == Current {
			if err := f.rewindShared(v); err != nil {
				return err
			}
		}
		f.view, f.gaps, f.position = v, gaps != 0, 0
		return f.addHints(hints, count)
	})
}

// rewindShared sets the shared pointer to 0, for a new view that may start where it was.
func (f *File) rewindShared(next *view) (err error) {
	current := 0
	if f.Rank() == 0 {
		current, err = f.shared.Add(0)
		current, err = f.view.offset(current*f.view.unit), cmp.Or(err, f.shared.Set(0))
	}
	f.usedShared.Store(false)
	if err = f.agree(err, &current); next.Disp == Current {
		next.Disp = current
	}
	return err
}

// View returns this rank's.
func (f *File) View() (v View, _ error) {
	err := f.do(Call{Name: "View"}, false, func() error {
		v = f.view.View
		return nil
	})
	return v, err
}

// TypeExtent returns the extent that a type has in the file.
func (f *File) TypeExtent(t Type) (extent int, _ error) {
	err := f.do(Call{Name: "TypeExtent"}, false, func() error {
		stored, err := inFile(t, f.view.representation)
		_, extent = stored.Extent()
		return err
	})
	return extent, err
}

// ByteOffset returns the place in the file of a position in the view.
func (f *File) ByteOffset(position int) (offset int, _ error) {
	err := f.do(Call{Name: "ByteOffset"}, false, func() error {
		if err := f.view.reaches(position, 0); err != nil {
			return err
		}
		offset = f.view.offset(position * f.view.unit)
		return nil
	})
	return offset, err
}

// Move moves the individual pointer, and returns its position.
func (f *File) Move(offset, whence int) (position int, _ error) {
	err := f.do(Call{Name: "Seek"}, false, func() error {
		f.mu.Lock()
		position = f.position
		f.mu.Unlock()
		var err error
		if position, err = f.target(position, offset, whence); err == nil && (offset != 0 || whence != stdio.SeekCurrent) {
			f.mu.Lock()
			f.position = position
			f.mu.Unlock()
		}
		return err
	})
	return position, err
}

// MoveShared moves the shared pointer, and returns its position.
func (f *File) MoveShared(offset, whence int) (position int, _ error) {
	err := f.do(Call{"SeekShared", true}, false, func() (err error) {
		o, w := sameAs(offset), sameAs(whence)
		if err := f.agree(nil, &o.highest, &o.negatedLowest, &w.highest, &w.negatedLowest); err != nil {
			return err
		}
		if err = cmp.Or(o.check("offset"), w.check("whence")); err == nil && f.Rank() == 0 {
			if position, err = f.shared.Add(0); err == nil {
				position, err = f.target(position, offset, whence)
			}
			if f.usedShared.Store(true); err == nil {
				err = f.shared.Set(position)
			}
		}
		return f.agree(err, &position)
	})
	return position, err
}

// SharedPosition returns that of the shared pointer.
func (f *File) SharedPosition() (position int, _ error) {
	err := f.do(Call{Name: "PositionShared"}, false, func() (err error) {
		position, err = f.shared.Add(0)
		return err
	})
	return position, err
}

// target returns where a seek from a position leads.
func (f *File) target(position, offset, whence int) (int, error) {
	switch whence {
	case stdio.SeekStart:
		position = 0
	case stdio.SeekCurrent:
	case stdio.SeekEnd:
		size, err := f.module.Size()
		if err != nil {
			return 0, err
		}
		position = f.view.end(size)
	default:
		return 0, mpierr.New(mpierr.Arg, "a seek counts from the start, the current position or the end, and %d is none of them", whence)
	}
	return position + offset, cmp.Or(f.random(), f.view.reaches(position+offset, 0))
}
