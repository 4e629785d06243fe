package initshm

import (
	"os"

	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/internal/base/sealed"
	"github.com/ompi-go/ompi-go/mpierr"
)

// array is a node.Array: one sparse file, in which each segment starts on a page.
type array struct {
	sealed.Mark
	name                string
	file                File // nil once it is closed
	count, size, stride int
}

// Array implements node.Memory.
func (m *Memory) Array(name string, procs []int, count, size int) (node.Array, error) {
	return stoppable{m, never}.Array(name, procs, count, size)
}

func (m stoppable) Array(name string, procs []int, count, size int) (node.Array, error) {
	page := os.Getpagesize()
	stride := (size + page - 1) / page * page
	if size < 1 || size > maxFile || count < 1 || count > maxFile/stride {
		return nil, mpierr.New(mpierr.Size, "shared memory cannot have %d segments of %d bytes", count, size)
	}
	// The last is not padded, so that ranks which differ in size also differ in the file's.
	h := m.share(Offer{Name: name, Parted: true}, procs, (count-1)*stride+size)
	if h.err != nil {
		return nil, h.err
	}
	return &array{name: name, file: h.parts, count: count, size: size, stride: stride}, nil
}

func (a *array) Map(i int) (node.Segment, error) {
	switch {
	case a.file == nil:
		return nil, mpierr.New(mpierr.Arg, "the array %q is closed", a.name)
	case i < 0 || i >= a.count:
		return nil, mpierr.New(mpierr.Arg, "the array %q has segments 0 to %d, not %d", a.name, a.count-1, i)
	}
	return a.file.Map(i*a.stride, a.size)
}

func (a *array) Close() {
	if a.file != nil {
		a.file.Close()
		a.file = nil
	}
}
