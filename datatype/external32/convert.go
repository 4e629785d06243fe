package external32

import "github.com/ompi-go/ompi-go/datatype"

// stageSize is how many bytes of data with gaps are converted at a time.
const stageSize = 32 << 10

// Pack converts src, which starts with an item of f, into dst. It stops before the
// first number that either lacks room for, and returns how many bytes of each it has used.
func (f *Format) Pack(dst []byte, src datatype.Data) (external, packed int) {
	c := converter{data: src, external: dst}
	c.run(f)
	return len(dst) - len(c.external), c.done
}

// Unpack is the reverse of Pack. It leaves the gaps and the rest of dst alone.
func (f *Format) Unpack(dst datatype.Data, src []byte) (external, packed int) {
	c := converter{data: dst, external: src, unpacks: true}
	c.run(f)
	return len(src) - len(c.external), c.done
}

// converter is a Pack or an Unpack under way.
type converter struct {
	unpacks  bool
	external []byte // what is left of it
	data     datatype.Data
	done     int    // the bytes of data before window
	window   []byte // the next ones: data's own memory, or a part of stage
	used     int    // of window
	stage    []byte // nil if data is contiguous
}

func (c *converter) run(f *Format) {
	if f.packed == 0 {
		return
	}
	var contiguous bool
	if c.window, contiguous = c.data.Contiguous(); !contiguous {
		c.stage = make([]byte, min(stageSize, c.data.Len()))
	}
	c.block(Block{Count: c.data.Len()/f.packed + 1, Format: f}.peeled())
	c.commit()
}

// block reports whether all of b has been converted.
func (c *converter) block(b Block) bool {
	f := b.Format
	if f.blocks == nil {
		return c.numbers(f, b.Count)
	}
	for range b.Count {
		for _, inner := range f.blocks {
			if !c.block(inner) {
				return false
			}
		}
	}
	return true
}

func (c *converter) numbers(f *Format, count int) bool {
	for count > 0 {
		if len(c.window)-c.used < f.packed && c.stage != nil {
			c.slide()
		}
		n := min(count, (len(c.window)-c.used)/f.packed, len(c.external)/f.external)
		if n == 0 {
			return false
		}
		native, external := c.window[c.used:][:n*f.packed], c.external[:n*f.external]
		if c.unpacks {
			f.decode(native, external)
		} else {
			f.encode(external, native)
		}
		c.used, c.external, count = c.used+len(native), c.external[len(external):], count-n
	}
	return true
}

// commit is done with the used part of the window.
func (c *converter) commit() {
	if c.unpacks && c.stage != nil {
		c.data.Slice(c.done, c.done+c.used).Unpack(c.window)
	}
	c.done, c.used = c.done+c.used, 0
}

// slide moves the window on to the first byte that is not used.
func (c *converter) slide() {
	c.commit()
	rest := c.data.Slice(c.done, c.done+len(c.stage))
	if c.window = c.stage[:rest.Len()]; !c.unpacks {
		rest.Pack(c.window)
	}
}
