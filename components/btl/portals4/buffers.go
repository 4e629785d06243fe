package portals4

import (
	"fmt"
	"math"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
	"github.com/ompi-go/ompi-go/framework/sizeclass"
)

const (
	smallestBuffer = 128
	smallestSlab   = 16 << 10
)

// buffer is the source of a put.
type buffer struct {
	memory []byte
	md     ptl.MD
	offset int // within the MD
	class  int
}

// bufferPool cuts buffers from slabs, in classes whose sizes double. Each slab
// of a class is as large as all before it, since an interface has few MDs.
type bufferPool struct {
	ni      ptl.NI
	eq      ptl.EQ
	largest int
	free    sizeclass.Pool[buffer]
	counts  map[int]int // by class
}

func (b *bufferPool) get(size int) (buffer, error) {
	class := max(size, smallestBuffer)
	buf, ok := b.free.Get(class)
	if !ok {
		if err := b.grow(sizeclass.Round(class)); err != nil {
			return buffer{}, err
		}
		buf, _ = b.free.Get(class)
	}
	buf.memory = buf.memory[:size]
	return buf, nil
}

func (b *bufferPool) put(buf buffer) { b.free.Put(buf, buf.class) }

func (b *bufferPool) grow(class int) error {
	if b.counts == nil {
		b.counts, b.free.Limit = map[int]int{}, math.MaxInt // a slab cannot be given back
	}
	size := min(class, b.largest)
	count := max(b.counts[class], smallestSlab/size, 1)
	slab := make([]byte, count*size)
	md, err := b.ni.MDBind(slab, b.eq)
	if err != nil {
		return fmt.Errorf("PtlMDBind: %w", err)
	}
	b.counts[class] += count
	for offset := 0; offset < len(slab); offset += size {
		b.put(buffer{slab[offset : offset+size : offset+size], md, offset, class})
	}
	return nil
}
