package cmpi

import (
	"cmp"
	"errors"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/datatype/external32"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

type typeObject struct {
	object
	*datatype.Type
	name string
	made *contents // nil if it has a name in C

	external atomic.Pointer[external32.Format] // once it has been asked for
	retained atomic.Bool                       // for a file, whose accesses count no uses
}

// predefined is also true of the types for Fortran's kinds.
func (t *typeObject) predefined() bool { return t.made == nil || t.made.fortranKind() }

// contents is the C call that made a type. That of the Go type cannot stand in for
// it: C has several handles for one Go type, and keeps large counts apart.
type contents struct {
	combiner int
	numbers  [3][]int // by width; without the arrays if it listsBlocks
	types    []*typeObject

	// Some programs make and free a type for each access. So the contents have room for
	// the type and for the arguments of most calls, and serve again once it is freed.
	result  typeObject
	fewInts [4]int
	oneType [1]*typeObject
}

func (c *call) newContents(combiner int) *contents {
	m, _ := c.types.spares.Get().(*contents)
	if m == nil {
		m = new(contents)
	}
	m.combiner = combiner
	m.numbers[cInt], m.types = m.fewInts[:0], m.oneType[:0]
	return m
}

// listsBlocks reports whether the arrays may be long. Only the Go type keeps those.
func (m *contents) listsBlocks() bool {
	switch m.combiner {
	case MPI_COMBINER_INDEXED, MPI_COMBINER_HINDEXED, MPI_COMBINER_INDEXED_BLOCK, MPI_COMBINER_HINDEXED_BLOCK, MPI_COMBINER_STRUCT:
		return true
	}
	return false
}

// numbers returns the numbers of the call that made t, by width.
func (t *typeObject) numbers() [3][]int {
	if !t.made.listsBlocks() {
		return t.made.numbers
	}
	all := t.Contents()
	if large := t.made.numbers[cCount] != nil; large {
		return [3][]int{cCount: append(all.Integers, all.Addresses...)}
	}
	return [3][]int{cInt: all.Integers, cAint: all.Addresses}
}

func (c *call) dtype(w Word) *typeObject {
	t := lookup(c, &c.types, w)
	if c.made != nil {
		c.made.types = append(c.made.types, t)
	}
	return t
}

func (c *call) dtypes(w Word, n int) []*datatype.Type {
	if !c.readable(w, n) {
		return nil
	}
	return mapped(c.handles(w, n), func(h handle) *datatype.Type {
		if t := c.dtype(Word(h)); t != nil {
			return t.Type
		}
		return nil
	})
}

func (c *call) order(w Word) datatype.Order { return choice(c, orders, c.int(w), "array order") }

func (c *call) distribs(w Word, n int) []datatype.Distribution {
	return mapped(c.ints(w, n), func(v int) datatype.Distribution { return choice(c, distributions, v, "distribution") })
}

func (c *call) dargs(w Word, n int) []int {
	return mapped(c.ints(w, n), func(v int) int {
		if v == MPI_DISTRIBUTE_DFLT_DARG {
			return datatype.DefaultDarg
		}
		return v
	})
}

func (c *call) addType(made *datatype.Type) *typeObject {
	t := &c.made.result
	t.kind, t.Type, t.made = typeKind, made, c.made
	t.uses.Store(1)
	for _, part := range t.made.types {
		if !part.predefined() {
			part.uses.Add(1)
		}
	}
	t.handle = c.types.add(t)
	c.facts.addType(t)
	return t
}

func (c *call) putDtype(w Word, made *datatype.Type) { c.putHandle(w, c.addType(made).handle) }

// dupType leaves a null handle at w if it fails, as the duplication of a communicator does.
func (c *call) dupType(old *typeObject, w Word) error {
	if c.need(w); c.err != nil {
		return c.err
	}
	c.putHandle(w, MPI_DATATYPE_NULL)
	made, err := datatype.Dup(old.Type)
	if err != nil {
		return err
	}
	t := c.addType(made)
	if err := old.CopyAttributes(&t.object); err != nil {
		return errors.Join(err, c.freeType(t))
	}
	c.putHandle(w, t.handle)
	return nil
}

// commit only checks the handle, since a Go type is always ready.
func (c *call) commit(w Word) error {
	c.dtype(c.handleAt(w))
	return c.err
}

func (l *Library) freeType(t *typeObject) error {
	if t.predefined() {
		return mpierr.New(mpi.ErrType, "a predefined datatype cannot be freed")
	}
	if t.uses.Add(-1) > 0 {
		return nil
	}
	if err := t.DeleteAttributes(); err != nil {
		t.uses.Add(1)
		return err
	}
	l.facts.removeType(t)
	err := l.types.release(t.handle)
	for _, part := range t.made.types {
		if !part.predefined() {
			err = cmp.Or(err, l.freeType(part))
		}
	}
	if made := t.made; !t.retained.Load() {
		*made = contents{}
		l.types.spares.Put(made)
	}
	return err
}

func (t *typeObject) Name() string { return t.name }

// absolute reports whether t's data is so far from displacement 0 that it seems to hold addresses.
func (t *typeObject) absolute() bool {
	const far = 1 << 20
	lb, _ := t.TrueExtent()
	return lb > far || lb < -far
}

// dense reports whether t is predefined and has no gaps, so that any number of items are one run of bytes.
func (t *typeObject) dense() bool {
	_, extent := t.Extent()
	return t.predefined() && t.Size() == extent
}

func (t *typeObject) lower() int {
	lb, _ := t.Extent()
	return lb
}

func (t *typeObject) upper() int {
	lb, extent := t.Extent()
	return lb + extent
}

func (t *typeObject) envelope() (ints, addresses, counts, types, combiner int) {
	m := t.made
	if m == nil {
		return 0, 0, 0, 0, MPI_COMBINER_NAMED
	}
	numbers := t.numbers()
	return len(numbers[cInt]), len(numbers[cAint]), len(numbers[cCount]), len(m.types), m.combiner
}

func (t *typeObject) smallEnvelope() (ints, addresses, types, combiner int, err error) {
	ints, addresses, counts, types, combiner := t.envelope()
	if counts > 0 {
		err = mpierr.New(mpi.ErrType, "the datatype was made with large counts; use MPI_Type_get_envelope_c")
	}
	return ints, addresses, types, combiner, err
}

// putContents is given the room in each of the four arrays.
func (t *typeObject) putContents(room [4]int, ints, addresses, counts, types Word) error {
	if t.made == nil {
		return mpierr.New(mpi.ErrType, "%s is predefined, and has no contents", t.name)
	}
	ni, na, nc, nt, _ := t.envelope()
	if room[0] < ni || room[1] < na || room[2] < nc || room[3] < nt {
		return mpierr.New(mpi.ErrArg, "the contents are %d integers, %d addresses, %d large counts and %d datatypes, but there is room for %v",
			ni, na, nc, nt, room)
	}
	numbers := t.numbers()
	copy(array[int32](ints, ni), mapped(numbers[cInt], func(v int) int32 { return int32(v) }))
	copy(array[int](addresses, na), numbers[cAint])
	copy(array[int](counts, nc), numbers[cCount])
	copy(array[handle](types, nt), mapped(t.made.types, func(part *typeObject) handle {
		part.uses.Add(1)
		return part.handle
	}))
	return nil
}

func matchSize(class, size int) (handle, error) {
	if h, ok := sizedTypes[[2]int{class, size}]; ok {
		return h, nil
	}
	return 0, mpierr.New(mpi.ErrArg, "there is no datatype of class %d with %d bytes", asGiven(class), size)
}

// pairType returns the null handle if there is no such predefined pair.
func pairType(value, index *typeObject) handle {
	if h, ok := pairTypes[[2]handle{value.handle, index.handle}]; ok {
		return h
	}
	return MPI_DATATYPE_NULL
}
