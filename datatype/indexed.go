package datatype

import "github.com/ompi-go/ompi-go/mpierr"

// Indexed returns blocks of base: block i has blocklens[i] items and starts at item displs[i].
func Indexed(blocklens, displs []int, base *Type) (*Type, error) {
	c := call(CombinerIndexed, []int{len(displs)}, nil, base)
	return c.deriveIndexed(blocklens, displs)
}

// HIndexed is [Indexed] with the displacements in bytes.
func HIndexed(blocklens, displs []int, base *Type) (*Type, error) {
	c := call(CombinerHIndexed, []int{len(displs)}, nil, base)
	return c.deriveIndexed(blocklens, displs)
}

// IndexedBlock is [Indexed] with one length for all blocks.
func IndexedBlock(blocklen int, displs []int, base *Type) (*Type, error) {
	c := call(CombinerIndexedBlock, []int{len(displs)}, nil, base)
	return c.deriveIndexed([]int{blocklen}, displs)
}

// HIndexedBlock is [IndexedBlock] with the displacements in bytes.
func HIndexedBlock(blocklen int, displs []int, base *Type) (*Type, error) {
	c := call(CombinerHIndexedBlock, []int{len(displs)}, nil, base)
	return c.deriveIndexed([]int{blocklen}, displs)
}

// blockList is the rest of the Contents of an indexed type, after the number of blocks.
type blockList struct{ lengths, displs numbers }

func (c Combiner) inItems() bool { return c == CombinerIndexed || c == CombinerIndexedBlock }

func (c *Contents) checkLengths(blocklens, displs []int) error {
	if len(blocklens) != len(displs) && c.Combiner != CombinerIndexedBlock && c.Combiner != CombinerHIndexedBlock {
		return c.fail(mpierr.Arg, "%d block lengths for %d displacements; give one for each block", len(blocklens), len(displs))
	}
	return nil
}

// deriveIndexed lets a single block length stand for all blocks.
func (c *Contents) deriveIndexed(blocklens, displs []int) (*Type, error) {
	if err := c.checkLengths(blocklens, displs); err != nil {
		return nil, err
	}
	list := &blockList{compress(blocklens), compress(displs)}
	if err := c.check(list.lengths.lo); err != nil {
		return nil, err
	}
	x := indexing{blockList: list, base: c.Types[0], scale: 1, blocklens: blocklens, places: displs}
	if c.Combiner.inItems() {
		x.scale = x.base.extent
	}
	t, err := c.derive(x.shape())
	if err == nil {
		t.blocks = list
	}
	return t, err
}

// indexing is an indexed type in the making.
type indexing struct {
	*blockList
	blocklens, places []int // as the caller gave them
	base              *Type
	scale             int // the bytes that a displacement of 1 stands for
}

const (
	// minMerged is how many blocks must touch, on average, for their runs to be merged.
	minMerged = 4
	// maxListedItems is the average block length up to which items with gaps are listed one by one.
	maxListedItems = 8
)

func (x *indexing) shape() shape {
	var c checked
	// With modest numbers nothing overflows below, outside of what is checked.
	lo, hi := c.mul(x.displs.lo, x.scale), c.mul(x.displs.hi, x.scale)
	c.sub(hi, lo)
	c.mul(c.mul(x.lengths.hi, x.displs.n), x.base.size)
	modest := !c.overflow && x.displs.far == nil && uint(x.displs.hi-x.displs.lo) <= 2*maxNear &&
		x.lengths.hi <= maxNear && max(x.base.extent, -x.base.extent) <= maxNear && max(lo, -lo, hi, -hi) < 1<<61

	switch gapless := x.base.stream.gapless(); {
	case x.base.size == 0 || x.lengths.hi == 0 || x.displs.n == 0 || c.overflow:
	case x.lengths.lo == x.lengths.hi && (x.displs.even() || modest && (!gapless || !x.mostlyTouch())):
		block := x.base.repeated(x.lengths.lo, x.base.extent, 0)
		return block.placed(&x.displs, x.scale)
	case modest && gapless:
		return x.runs()
	case modest:
		if items, scale := x.items(); items.n > 0 && items.far == nil {
			return x.base.placed(&items, scale)
		}
	}
	b := builder{expected: x.displs.n}
	for i, disp := range x.places {
		if blocklen := x.blocklens[min(i, len(x.blocklens)-1)]; blocklen > 0 {
			b.block(&x.base.shape, blocklen, x.base.extent, b.mul(disp, x.scale))
		}
	}
	return b.finish()
}

// mostlyTouch reports whether blocks of one length make far fewer runs.
func (x *indexing) mostlyTouch() bool {
	gaps, size, next := x.displs.n/minMerged, x.lengths.lo*x.base.size, 0
	for _, place := range x.displs.near {
		disp := int(place) * x.scale
		if disp != next {
			if gaps--; gaps < 0 {
				return false
			}
		}
		next = disp + size
	}
	return true
}

// placed returns copies of s at the given displacements, which are not far.
func (s *shape) placed(at *numbers, scale int) shape {
	var c checked
	var r shape
	if at.even() {
		r = s.repeated(at.n, c.mul(at.step, scale), c.mul(at.first, scale))
	} else {
		r = s.repeated(2, c.mul(at.hi-at.lo, scale), c.mul(at.lo, scale)) // the outermost two have the bounds of all
		r.size, r.first = c.mul(at.n, s.size), c.add(c.mul(at.first, scale), s.first)
		r.layout = s.layout.asUnit()
		r.layout.size, r.layout.stride, r.layout.table = r.size, scale, &table{places: at.near}
	}
	r.overflow = r.overflow || c.overflow
	return r
}

// runs returns the shape of blocks that are each one run.
func (x *indexing) runs() shape {
	n, size, scale := len(x.places), x.base.size, x.scale
	places, starts := make([]int32, n), make([]int, n+1)
	skipped := 0
	for x.blocklens[skipped] == 0 {
		skipped++
	}
	origin, runs, total := x.places[skipped], 0, 0
	lo, hi, end := 0, 0, -1 // in bytes from origin
	for i := skipped; i < n; i++ {
		length := x.blocklens[min(i, len(x.blocklens)-1)] * size
		if length == 0 {
			continue
		}
		place := x.places[i] - origin
		disp := place * scale
		places[runs], starts[runs] = int32(place), total
		if disp != end {
			runs++
		}
		end, total = disp+length, total+length
		lo, hi = min(lo, disp), max(hi, end)
	}
	starts[runs] = total

	r := x.base.repeated(2, hi-size-lo, origin*scale+lo) // the outermost two items have the bounds of all
	r.size, r.first = total, r.add(origin*scale, x.base.first)
	r.layout = tabulate(places[:runs], starts[:runs+1], scale)
	return r
}

// items returns the displacement of each item and their scale, unless they are too many.
func (x *indexing) items() (displs numbers, scale int) {
	total := 0
	for _, blocklen := range x.blocklens {
		total += blocklen
	}
	if total > maxListedItems*len(x.blocklens) {
		return numbers{}, 0
	}
	step, all := x.base.extent, make([]int, 0, total)
	if x.scale == step {
		step = 1
	}
	for i, blocklen := range x.blocklens {
		for j := range blocklen {
			all = append(all, x.places[i]+j*step)
		}
	}
	return compress(all), x.scale
}
