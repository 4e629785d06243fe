package datatype

import (
	"encoding/binary"

	"github.com/ompi-go/ompi-go/mpierr"
)

// A description is a sequence of varints: the calls that rebuild a type, each
// distinct one once, and then a 0 and a reference to the result.
//
//	call      = combiner list(integer) list(address) list(reference)
//	list(x)   = length x...
//	reference = an index into the first predefined types, followed by the calls so far
//
// The references of calls start at firstCall however many predefined types there
// are, so that programs of different versions agree on them. The remaining
// predefined types count down from noType.
const (
	firstCall = 34
	noType    = -1 // which Unmarshal refuses
)

// Marshal returns a description of t from which [Unmarshal] rebuilds it in
// another process of the same job. It is no format for storage. Its length
// follows the constructors' arguments, not the amount of data described.
func Marshal(t *Type) []byte {
	var e encoder
	ref := e.reference(t)
	e.ints(int(CombinerNamed), ref)
	return e.out
}

type encoder struct {
	out  []byte
	refs map[*Type]int
}

func (e *encoder) ints(values ...int) {
	for _, v := range values {
		e.out = binary.AppendVarint(e.out, int64(v))
	}
}

// reference writes the calls that t needs and that are not yet written.
func (e *encoder) reference(t *Type) int {
	if t == nil {
		return noType
	}
	c := &t.contents
	if c.Combiner == CombinerNamed {
		switch {
		case predefined[t.id] != t: // the zero Type, which is empty
			c = &Contents{Combiner: CombinerStruct, Integers: []int{0}}
		case t.id < firstCall:
			return t.id
		default:
			return noType - 1 - (t.id - firstCall)
		}
	}
	if ref, ok := e.refs[t]; ok {
		return ref
	}
	if t.blocks != nil {
		c = new(t.Contents())
	}
	bases := make([]int, len(c.Types))
	for i, base := range c.Types {
		bases[i] = e.reference(base)
	}
	e.ints(int(c.Combiner))
	for _, list := range [][]int{c.Integers, c.Addresses, bases} {
		e.ints(len(list))
		e.ints(list...)
	}
	if e.refs == nil {
		e.refs = map[*Type]int{}
	}
	ref := firstCall + len(e.refs)
	e.refs[t] = ref
	return ref
}

// Unmarshal rebuilds the type that [Marshal] described. Any input is safe: it
// passes the constructors' checks, and time and memory grow only with its length.
// The result may still reach anywhere, so bind it to memory with [Within].
func Unmarshal(description []byte) (*Type, error) {
	d := decoder{in: description}
	for {
		combiner := Combiner(d.int())
		if combiner == CombinerNamed {
			t := d.resolve(d.int())
			if d.bad || len(d.in) > 0 {
				return nil, errMalformed()
			}
			return t, nil
		}
		c := Contents{Combiner: combiner, Integers: d.list(), Addresses: d.list()}
		for _, ref := range d.list() {
			c.Types = append(c.Types, d.resolve(ref))
		}
		if d.bad || !c.wellFormed() {
			return nil, errMalformed()
		}
		t, err := c.replay()
		if err != nil {
			return nil, mpierr.New(mpierr.Type, "the description of a datatype is not valid: %w", err)
		}
		d.built = append(d.built, t)
	}
}

func errMalformed() error {
	return mpierr.New(mpierr.Type, "the description of a datatype is malformed or cut short")
}

// decoder gives zeros once the input has turned out bad.
type decoder struct {
	in    []byte
	built []*Type
	bad   bool
}

func (d *decoder) int() int {
	v, n := binary.Varint(d.in)
	if d.bad = d.bad || n <= 0; d.bad {
		return 0
	}
	d.in = d.in[n:]
	return int(v)
}

func (d *decoder) list() []int {
	n := d.int()
	if d.bad = d.bad || n < 0 || n > len(d.in); d.bad {
		return nil
	}
	list := make([]int, n)
	for i := range list {
		list[i] = d.int()
	}
	return list
}

func (d *decoder) resolve(ref int) *Type {
	switch {
	case ref == noType || ref < noType-len(predefined[firstCall:]) || ref >= firstCall+len(d.built):
		d.bad = true
		return nil
	case ref < noType:
		return predefined[firstCall+(noType-1-ref)]
	case ref < firstCall:
		return predefined[ref]
	default:
		return d.built[ref-firstCall]
	}
}

// count returns the number of blocks or dimensions that c states, or -1 if it
// states none that its arguments could hold.
func (c *Contents) count() int {
	at := 0
	if c.Combiner == CombinerDarray {
		at = 2
	}
	if at >= len(c.Integers) || c.Integers[at] < 0 || c.Integers[at] > len(c.Integers)+len(c.Addresses) {
		return -1
	}
	return c.Integers[at]
}

// wellFormed reports whether c has as many arguments as its combiner takes.
func (c *Contents) wellFormed() bool {
	has := func(integers, addresses, types int) bool {
		return len(c.Integers) == integers && len(c.Addresses) == addresses && len(c.Types) == types
	}
	n := c.count()
	switch c.Combiner {
	case CombinerDup:
		return has(0, 0, 1)
	case CombinerResized:
		return has(0, 2, 1)
	case CombinerContiguous:
		return has(1, 0, 1)
	case CombinerVector:
		return has(3, 0, 1)
	case CombinerHVector:
		return has(2, 1, 1)
	case CombinerIndexed:
		return n >= 0 && has(1+2*n, 0, 1)
	case CombinerHIndexed:
		return has(1+n, n, 1)
	case CombinerIndexedBlock:
		return n >= 0 && has(2+n, 0, 1)
	case CombinerHIndexedBlock:
		return has(2, n, 1)
	case CombinerStruct:
		return has(1+n, n, n)
	case CombinerSubarray:
		return n >= 0 && has(2+3*n, 0, 1)
	case CombinerDarray:
		return n >= 0 && has(4+4*n, 0, 1)
	default:
		return false
	}
}

// replay makes the well-formed call c.
func (c *Contents) replay() (*Type, error) {
	ints, addrs, n := c.Integers, c.Addresses, c.count()
	if c.Combiner == CombinerStruct {
		return Struct(ints[1:], addrs, c.Types)
	}
	base := c.Types[0]
	switch c.Combiner {
	case CombinerResized:
		return Resized(base, addrs[0], addrs[1])
	case CombinerContiguous:
		return Contiguous(ints[0], base)
	case CombinerVector:
		return Vector(ints[0], ints[1], ints[2], base)
	case CombinerHVector:
		return HVector(ints[0], ints[1], addrs[0], base)
	case CombinerIndexed:
		return Indexed(ints[1:1+n], ints[1+n:], base)
	case CombinerHIndexed:
		return HIndexed(ints[1:], addrs, base)
	case CombinerIndexedBlock:
		return IndexedBlock(ints[1], ints[2:], base)
	case CombinerHIndexedBlock:
		return HIndexedBlock(ints[1], addrs, base)
	case CombinerSubarray:
		dims := ints[1:]
		return Subarray(dims[:n], dims[n:2*n], dims[2*n:3*n], Order(dims[3*n]), base)
	case CombinerDarray:
		dims := ints[3:]
		return Darray(ints[0], ints[1], dims[:n], convert[Distribution](dims[n:2*n]), dims[2*n:3*n], dims[3*n:4*n], Order(dims[4*n]), base)
	default:
		return Dup(base)
	}
}
