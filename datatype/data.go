package datatype

import (
	"unsafe"

	"github.com/ompi-go/ompi-go/mpierr"
)

// Data is a run of packed bytes and where they live in memory. It keeps no
// position: to resume a transfer, take a [Data.Slice]. The zero Data is empty.
type Data struct {
	// Four words, so that the compiler keeps a Data in registers.
	mem    unsafe.Pointer // the first packed byte of the first item: always inside the allocation
	layout *Type          // nil if the bytes are contiguous from mem
	start  int            // packed bytes to skip; 0 without a layout
	size   int
}

// Bytes returns the Data that is b.
func Bytes(b []byte) Data {
	return Data{mem: unsafe.Pointer(unsafe.SliceData(b)), size: len(b)}
}

// At returns the Data of count items of t with displacement 0 at origin. Nothing
// is checked: the caller vouches for the memory. [Within] is the safe form.
func At(origin unsafe.Pointer, count int, t *Type) Data {
	size := count * t.Size()
	if size <= 0 {
		return Data{}
	}
	d := Data{mem: unsafe.Add(origin, t.first), size: size}
	if size > t.firstRun {
		d.layout = t
	}
	return d
}

// Run returns the displacement of t's first packed byte, and whether the data of
// count items is a single run from there. Their size must fit an int.
func (t *Type) Run(count int) (first int, contiguous bool) {
	t = t.orEmpty()
	return t.first, count*t.size <= t.firstRun
}

// Within returns the Data of count items of t with displacement 0 at mem[origin].
// The origin itself may lie outside mem, but no byte of the data may.
func Within(mem []byte, origin, count int, t *Type) (Data, error) {
	if t == nil {
		return Data{}, mpierr.New(mpierr.Type, "the datatype is nil")
	}
	// With nothing negative or huge, nothing can overflow or lie before mem.
	if modest := uint(origin|(count-1)|(t.size-1)|t.extent|t.data.lo|t.data.hi) < 1<<30; modest &&
		origin+t.data.hi+(count-1)*t.extent <= len(mem) {
		return t.dataAt(&mem[origin+t.first], count*t.size), nil
	}
	return within(mem, origin, count, t)
}

// within is Within for any numbers.
func within(mem []byte, origin, count int, t *Type) (Data, error) {
	if count < 0 {
		return Data{}, mpierr.New(mpierr.Count, "count %d is negative", count)
	}
	var c checked
	size := c.mul(count, t.size)
	if size == 0 && !c.overflow {
		return Data{}, nil
	}
	last := c.mul(count-1, t.extent)
	if c.overflow {
		return Data{}, mpierr.New(mpierr.Count, "%d items of %v take more bytes than an int can count", count, t)
	}
	lo := c.add(c.add(origin, t.data.lo), min(last, 0))
	hi := c.add(c.add(origin, t.data.hi), max(last, 0))
	if c.overflow {
		return Data{}, mpierr.New(mpierr.Buffer, "%d items of %v at byte %d lie far outside a buffer of %d bytes",
			count, t, origin, len(mem))
	}
	if lo < 0 || hi > len(mem) {
		return Data{}, mpierr.New(mpierr.Buffer, "%d items of %v reach from byte %d to byte %d of a buffer of %d bytes",
			count, t, lo, hi, len(mem))
	}
	return t.dataAt(&mem[origin+t.first], size), nil
}

// dataAt returns size packed bytes of t, of which first is the first.
func (t *Type) dataAt(first *byte, size int) Data {
	d := Data{mem: unsafe.Pointer(first), size: size}
	if size > t.firstRun {
		d.layout = t
	}
	return d
}

// Len returns the number of packed bytes.
func (d Data) Len() int { return d.size }

// Contiguous returns d's own memory if it is known to be a single run.
func (d Data) Contiguous() ([]byte, bool) {
	if d.layout != nil {
		return nil, false
	}
	return d.bytes(), true
}

func (d Data) bytes() []byte { return unsafe.Slice((*byte)(d.mem), d.size) }

// Slice returns the packed bytes from offset from up to offset to, or as many of
// them as d has. A slice that lies inside one block is contiguous.
func (d Data) Slice(from, to int) Data {
	from, to = max(from, 0), min(to, d.size)
	if from >= to {
		return Data{}
	}
	if d.layout == nil {
		return Data{mem: unsafe.Add(d.mem, from), size: to - from}
	}
	d.start, d.size = d.start+from, to-from
	if disp, n := d.layout.stream.runAt(d.start); n >= d.size {
		return Data{mem: unsafe.Add(d.mem, disp), size: d.size}
	}
	return d
}

// Pack copies the first min(len(dst), d.Len()) packed bytes to dst, and returns their number.
func (d Data) Pack(dst []byte) int {
	if d.layout == nil {
		return copy(dst, d.bytes())
	}
	return d.move(0, dst, packing)
}

// Unpack sets the first min(len(src), d.Len()) packed bytes from src, and returns
// their number. Gaps are not touched.
func (d Data) Unpack(src []byte) int {
	if d.layout == nil {
		return copy(d.bytes(), src)
	}
	return d.move(0, src, unpacking)
}

// move packs or unpacks a Data that has a layout, from its packed byte at offset.
func (d Data) move(offset int, packed []byte, dir direction) int {
	packed = packed[:min(len(packed), d.size-offset)]
	switch t := d.layout; {
	case t.fewRuns > 0 && len(packed) == t.size && d.start+offset == 0:
		dir.strided(d.mem, t.layout.stride, address(packed), t.layout.unit, t.layout.unit, t.fewRuns)
	case len(packed) > 0:
		t.stream.move(d.mem, d.start+offset, packed, dir)
	}
	return len(packed)
}

// Runs yields d's memory in pack order, each run as long as it can be.
func (d Data) Runs(yield func(run []byte) bool) {
	if d.layout == nil {
		if d.size > 0 {
			yield(d.bytes())
		}
		return
	}
	var at, length int // the run so far
	for offset, end := d.start, d.start+d.size; offset < end; {
		disp, n := d.layout.stream.runAt(offset)
		n = min(n, end-offset)
		offset += n
		if disp == at+length {
			length += n
			continue
		}
		if length > 0 && !yield(unsafe.Slice((*byte)(unsafe.Add(d.mem, at)), length)) {
			return
		}
		at, length = disp, n
	}
	yield(unsafe.Slice((*byte)(unsafe.Add(d.mem, at)), length))
}

// Copy copies min(dst.Len(), src.Len()) packed bytes between any two layouts, and
// returns their number. The two may share memory only if they are the same, or
// both contiguous.
func Copy(dst, src Data) int {
	switch {
	case src.layout == nil:
		return dst.Unpack(src.bytes())
	case dst.layout == nil:
		return src.Pack(dst.bytes())
	default:
		return copyStaged(dst, src)
	}
}

// copyStaged is apart from Copy so that only this case pays for the buffer.
//
//go:noinline
func copyStaged(dst, src Data) int {
	var stage [4096]byte
	total := min(dst.size, src.size)
	for done := 0; done < total; {
		block := stage[:min(len(stage), total-done)]
		src.move(done, block, packing)
		done += dst.move(done, block, unpacking)
	}
	return total
}
