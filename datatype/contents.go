package datatype

import (
	"slices"
	"strconv"

	"github.com/ompi-go/ompi-go/mpierr"
)

// Combiner names the constructor that made a type.
type Combiner int

// The combiners. CombinerNamed is that of the predefined types.
const (
	CombinerNamed Combiner = iota
	CombinerDup
	CombinerContiguous
	CombinerVector
	CombinerHVector
	CombinerIndexed
	CombinerHIndexed
	CombinerIndexedBlock
	CombinerHIndexedBlock
	CombinerStruct
	CombinerSubarray
	CombinerDarray
	CombinerResized
)

var combinerNames = [...]string{
	"Named", "Dup", "Contiguous", "Vector", "HVector", "Indexed", "HIndexed",
	"IndexedBlock", "HIndexedBlock", "Struct", "Subarray", "Darray", "Resized",
}

// String returns the constructor's name.
func (c Combiner) String() string {
	if c < 0 || int(c) >= len(combinerNames) {
		return "Combiner(" + strconv.Itoa(int(c)) + ")"
	}
	return combinerNames[c]
}

// Contents is the call that made a type, with its arguments in the order of
// MPI_Type_get_contents. The combiner and the three lengths are the type's envelope.
type Contents struct {
	Combiner  Combiner
	Integers  []int // counts, and strides and displacements in items
	Addresses []int // strides, displacements and bounds in bytes
	Types     []*Type
	_         struct{}
}

// Contents returns the call that made t. The slices are the caller's.
func (t *Type) Contents() Contents {
	c := t.orEmpty().contents
	c.Integers, c.Addresses, c.Types = slices.Clone(c.Integers), slices.Clone(c.Addresses), slices.Clone(c.Types)
	if list := t.orEmpty().blocks; list != nil {
		if c.Integers = list.lengths.appendTo(c.Integers); c.Combiner.inItems() {
			c.Integers = list.displs.appendTo(c.Integers)
		} else {
			c.Addresses = list.displs.appendTo(nil)
		}
	}
	return c
}

// call records a constructor's arguments.
func call(combiner Combiner, integers, addresses []int, types ...*Type) Contents {
	return Contents{Combiner: combiner, Integers: integers, Addresses: addresses, Types: types}
}

// WithTypes returns what the call that made t makes of other types, one for each of its [Contents].
func (t *Type) WithTypes(types []*Type) (*Type, error) {
	c := t.Contents()
	if c.Combiner == CombinerNamed || len(types) != len(c.Types) {
		return nil, mpierr.New(mpierr.Type, "%v was not made of %d types", t, len(types))
	}
	c.Types = types
	return c.replay()
}
