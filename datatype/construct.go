package datatype

import (
	"slices"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/mpierr"
)

// Dup returns a new type with the type map of base.
func Dup(base *Type) (*Type, error) {
	c := call(CombinerDup, nil, nil, base)
	if err := c.check(); err != nil {
		return nil, err
	}
	return c.derive(base.shape)
}

// Resized returns base with the given lower bound and extent, in bytes.
func Resized(base *Type, lb, extent int) (*Type, error) {
	c := call(CombinerResized, nil, []int{lb, extent}, base)
	if err := c.check(); err != nil {
		return nil, err
	}
	return c.derive(base.resized(lb, extent))
}

// Shifted returns base with its data and its bounds moved by disp bytes. It is an
// [HIndexed] of one item, but allocates nothing when it is asked for the same again.
func Shifted(base *Type, disp int) (*Type, error) {
	if t := base.orEmpty().shifted.Load(); t != nil && t.blocks.displs.first == disp {
		return t, nil
	}
	t, err := HIndexed([]int{1}, []int{disp}, base)
	if err == nil {
		base.shifted.Store(t)
	}
	return t, err
}

// Contiguous returns count items of base, one after the other. Some libraries make such a
// type for every transfer, so a predefined base keeps the latest and returns them again.
func Contiguous(count int, base *Type) (*Type, error) {
	if base == nil || base.depth > 0 {
		return contiguous(count, base)
	}
	slot := base.contiguousSlot(count)
	if t := slot.Load(); t != nil && t.contents.Integers[0] == count {
		return t, nil
	}
	t, err := contiguous(count, base)
	if err == nil {
		slot.Store(t)
	}
	return t, err
}

// contiguousCache holds results of Contiguous, by count. A prime number of slots keeps multiples apart.
type contiguousCache [251]atomic.Pointer[Type]

func (t *Type) contiguousSlot(count int) *atomic.Pointer[Type] {
	if t.contiguous.Load() == nil {
		t.contiguous.CompareAndSwap(nil, new(contiguousCache))
	}
	cache := t.contiguous.Load()
	return &cache[uint(count)%uint(len(cache))]
}

func contiguous(count int, base *Type) (*Type, error) {
	c := call(CombinerContiguous, []int{count}, nil, base)
	if err := c.check(count); err != nil {
		return nil, err
	}
	return c.derive(base.repeated(count, base.extent, 0))
}

// Vector returns count blocks of blocklen items of base. The blocks start stride items apart.
func Vector(count, blocklen, stride int, base *Type) (*Type, error) {
	c := call(CombinerVector, []int{count, blocklen, stride}, nil, base)
	if err := c.check(count, blocklen); err != nil {
		return nil, err
	}
	block := base.repeated(blocklen, base.extent, 0)
	if count > 1 {
		stride = block.mul(stride, base.extent)
	}
	return c.derive(block.repeated(count, stride, 0))
}

// HVector is [Vector] with the stride in bytes.
func HVector(count, blocklen, stride int, base *Type) (*Type, error) {
	c := call(CombinerHVector, []int{count, blocklen}, []int{stride}, base)
	if err := c.check(count, blocklen); err != nil {
		return nil, err
	}
	block := base.repeated(blocklen, base.extent, 0)
	return c.derive(block.repeated(count, stride, 0))
}

// Struct returns blocks of different types: block i has blocklens[i] items of
// types[i] and starts at byte displs[i]. For a Go struct, use [Of].
func Struct(blocklens, displs []int, types []*Type) (*Type, error) {
	c := call(CombinerStruct, slices.Concat([]int{len(displs)}, blocklens), slices.Clone(displs), slices.Clone(types)...)
	if len(types) != len(displs) {
		return nil, c.fail(mpierr.Arg, "%d types for %d displacements; give one for each block", len(types), len(displs))
	}
	if err := c.checkLengths(blocklens, displs); err != nil {
		return nil, err
	}
	if err := c.check(blocklens...); err != nil {
		return nil, err
	}
	b := builder{expected: len(displs)}
	for i, disp := range displs {
		b.block(&types[i].shape, blocklens[i], types[i].extent, disp)
	}
	return c.derive(b.finish())
}

// check refuses nil types, nesting that is too deep, and negative counts.
func (c *Contents) check(counts ...int) error {
	for i, base := range c.Types {
		switch {
		case base == nil && c.Combiner == CombinerStruct:
			return c.fail(mpierr.Type, "the type of block %d is nil", i)
		case base == nil:
			return c.fail(mpierr.Type, "the base type is nil")
		case base.depth >= MaxDepth:
			return c.fail(mpierr.Type, "types may be nested only %d deep", MaxDepth)
		}
	}
	for _, count := range counts {
		if count < 0 {
			return c.fail(mpierr.Count, "a count or block length is negative (%d)", count)
		}
	}
	return nil
}

// derive returns the type that the call c makes, given its shape.
func (c *Contents) derive(s shape) (*Type, error) {
	t := &Type{contents: *c, depth: 1}
	if !t.setShape(s) {
		return nil, c.fail(mpierr.Count, "the type's size or bounds overflow an int")
	}
	for i, base := range c.Types {
		t.depth = max(t.depth, base.depth+1)
		switch {
		case base.size == 0:
		case c.Combiner == CombinerStruct:
			t.signature = t.signature.then(base.signature.repeated(c.Integers[1+i]))
		default:
			t.signature = base.signature.repeated(t.size / base.size)
		}
	}
	return t, nil
}

func (c *Contents) fail(class mpierr.Class, format string, args ...any) error {
	return mpierr.In("datatype."+c.Combiner.String(), mpierr.New(class, format, args...))
}
