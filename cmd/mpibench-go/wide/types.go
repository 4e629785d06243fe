package wide

import (
	"bytes"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
)

var typeCases = []Case{
	{"face", "a Sendrecv of the worst face of a cube of 64", face},
	{"particles", "a Sendrecv of three fields of each 64-byte struct", particles},
	{"scattered", "a Sendrecv of float64 at irregular places", scattered},
	{"maketype", "making the type of scattered", plain(func(f *fixture) error { return errorOf(irregular(f.n)) })},
}

func sendrecvOf[T any](f *fixture, a, b []T, t *datatype.Type) step {
	out, in := mpi.Typed(a, 1, t), mpi.Typed(b, 1, t)
	return func() error { return errorOf(f.world.Sendrecv(out, f.next, 0, in, f.prev, 0)) }
}

func face(f *fixture) (step, error) {
	t, err := datatype.Subarray([]int{64, 64, 64}, []int{62, 62, 2}, []int{1, 1, 1}, datatype.OrderC, datatype.Float64)
	return sendrecvOf(f, f.a, f.b, t), err
}

func particles(f *fixture) (step, error) {
	const stride = 64
	t, err := datatype.Struct([]int{3, 1, 1}, []int{0, 48, 56}, []*datatype.Type{datatype.Float64, datatype.Int32, datatype.Int8})
	if err == nil {
		t, err = datatype.Resized(t, 0, stride)
	}
	if err == nil {
		t, err = datatype.Contiguous(f.bytes/stride, t)
	}
	return sendrecvOf(f, bytes.Repeat([]byte{1}, f.bytes), bytes.Repeat([]byte{2}, f.bytes), t), err
}

func scattered(f *fixture) (step, error) {
	t, err := irregular(f.n)
	return sendrecvOf(f, f.a, f.b, t), err
}

// irregular picks one of the first three of every four float64, by a hash.
func irregular(n int) (*datatype.Type, error) {
	places := make([]int, n)
	for i := range places {
		places[i] = 4*i + int(uint32(i)*2654435761>>13)%3
	}
	return datatype.IndexedBlock(1, places, datatype.Float64)
}
