package portals4

import (
	"fmt"
	"math/bits"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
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
	classes [32]struct {
		free  []buffer
		count int
	}
}

func (b *bufferPool) get(size int) (buffer, error) {
	class := bits.Len(uint(size-1) / smallestBuffer)
	free := &b.classes[class].free
	if len(*free) == 0 {
		if err := b.grow(class); err != nil {
			return buffer{}, err
		}
	}
	last := len(*free) - 1
	buf := (*free)[last]
	buf.memory, *free = buf.memory[:size], (*free)[:last]
	return buf, nil
}

func (b *bufferPool) put(buf buffer) {
	b.classes[buf.class].free = append(b.classes[buf.class].free, buf)
}

func (b *bufferPool) grow(class int) error {
	c, size := &b.classes[class], min(smallestBuffer<<class, b.largest)
	count := max(c.count, smallestSlab/size, 1)
	slab := make([]byte, count*size)
	md, err := b.ni.MDBind(slab, b.eq)
	if err != nil {
		return fmt.Errorf("PtlMDBind: %w", err)
	}
	c.count += count
	for offset := 0; offset < len(slab); offset += size {
		b.put(buffer{slab[offset : offset+size : offset+size], md, offset, class})
	}
	return nil
}
