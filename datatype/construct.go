package datatype

import (
	"slices"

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
	if t := base.orEmpty().shifted.Load(); t != nil && t.contents.Addresses[0] == disp {
		return t, nil
	}
	t, err := HIndexed([]int{1}, []int{disp}, base)
	if err == nil {
		base.shifted.Store(t)
	}
	return t, err
}

// Contiguous returns count items of base, one after the other.
func Contiguous(count int, base *Type) (*Type, error) {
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

// Indexed returns blocks of base: block i has blocklens[i] items and starts at item displs[i].
func Indexed(blocklens, displs []int, base *Type) (*Type, error) {
	c := call(CombinerIndexed, slices.Concat([]int{len(displs)}, blocklens, displs), nil, base)
	return c.deriveBlocks(blocklens, displs)
}

// HIndexed is [Indexed] with the displacements in bytes.
func HIndexed(blocklens, displs []int, base *Type) (*Type, error) {
	c := call(CombinerHIndexed, slices.Concat([]int{len(displs)}, blocklens), slices.Clone(displs), base)
	return c.deriveBlocks(blocklens, displs)
}

// IndexedBlock is [Indexed] with one length for all blocks.
func IndexedBlock(blocklen int, displs []int, base *Type) (*Type, error) {
	c := call(CombinerIndexedBlock, slices.Concat([]int{len(displs), blocklen}, displs), nil, base)
	return c.deriveBlocks([]int{blocklen}, displs)
}

// HIndexedBlock is [IndexedBlock] with the displacements in bytes.
func HIndexedBlock(blocklen int, displs []int, base *Type) (*Type, error) {
	c := call(CombinerHIndexedBlock, []int{len(displs), blocklen}, slices.Clone(displs), base)
	return c.deriveBlocks([]int{blocklen}, displs)
}

// Struct returns blocks of different types: block i has blocklens[i] items of
// types[i] and starts at byte displs[i]. For a Go struct, use [Of].
func Struct(blocklens, displs []int, types []*Type) (*Type, error) {
	c := call(CombinerStruct, slices.Concat([]int{len(displs)}, blocklens), slices.Clone(displs), slices.Clone(types)...)
	if len(types) != len(displs) {
		return nil, c.fail(mpierr.Arg, "%d types for %d displacements; give one for each block", len(types), len(displs))
	}
	return c.deriveBlocks(blocklens, displs)
}

// deriveBlocks serves the constructors that list their blocks. A single block
// length, or a single type, stands for all blocks.
func (c *Contents) deriveBlocks(blocklens, displs []int) (*Type, error) {
	oneLength := c.Combiner == CombinerIndexedBlock || c.Combiner == CombinerHIndexedBlock
	inItems := c.Combiner == CombinerIndexed || c.Combiner == CombinerIndexedBlock
	if !oneLength && len(blocklens) != len(displs) {
		return nil, c.fail(mpierr.Arg, "%d block lengths for %d displacements; give one for each block", len(blocklens), len(displs))
	}
	if err := c.check(blocklens...); err != nil {
		return nil, err
	}
	b := builder{expected: len(displs)}
	for i, disp := range displs {
		base, blocklen := c.Types[min(i, len(c.Types)-1)], blocklens[min(i, len(blocklens)-1)]
		if inItems && blocklen > 0 {
			disp = b.mul(disp, base.extent)
		}
		b.block(&base.shape, blocklen, base.extent, disp)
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
