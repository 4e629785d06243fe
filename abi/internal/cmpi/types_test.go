package cmpi

import (
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
)

func TestFreedTypeLeavesNothingToTheNext(t *testing.T) {
	p := newProgram(t)
	made, out := memory[handle](p, 0)
	name, text := memory(p, append([]byte("old"), make([]byte, MPI_MAX_OBJECT_NAME)...)...)
	ints, numbers := memory[int32](p, 0, 0, 0, 0)
	for range 20 { // a pool may drop some of what it is given
		p.ok("MPI_Type_vector", 2, 1, 3, MPI_INT, out)
		copy(name, "old\x00")
		p.ok("MPI_Type_set_name", Word(made[0]), text)
		p.ok("MPI_Type_free", out)

		p.ok("MPI_Type_contiguous", 5, MPI_DOUBLE, out)
		p.ok("MPI_Type_get_name", Word(made[0]), text, numbers)
		if ints[0] != 0 {
			t.Fatalf("a new type has the name %q", name[:ints[0]])
		}
		p.ok("MPI_Type_get_envelope", Word(made[0]), numbers, numbers+4, numbers+8, numbers+12)
		if got, want := [4]int32(ints), [4]int32{1, 0, 1, MPI_COMBINER_CONTIGUOUS}; got != want {
			t.Fatalf("the envelope is %v, not %v", got, want)
		}
		p.ok("MPI_Type_free", out)
	}
}

func TestFileAccessOutlivesItsType(t *testing.T) {
	p := newProgram(t)
	made, out := memory[handle](p, 0, 0)
	p.ok("MPI_Type_contiguous", 3, MPI_INT, out)
	p.ok("MPI_Type_contiguous", 2, Word(made[0]), out+4)
	retained := p.types.find(made[1]).retain()
	p.ok("MPI_Type_free", out)
	p.ok("MPI_Type_free", out+4)
	p.ok("MPI_Type_contiguous", 7, MPI_DOUBLE, out)

	parts := retained.Parts()
	if len(parts) != 1 || retained.Memory().Size() != 24 || parts[0].Memory().Size() != 12 || parts[0].Parts()[0].Memory() != datatype.Int32 {
		t.Errorf("the access now has %v, made of %v", retained.Memory(), parts)
	}
}

// front/mpich.c relies on this.
func TestHandlesOfBasicTypesHoldTheirSizes(t *testing.T) {
	for _, p := range predefinedTypes {
		if held := int(p.handle >> 8 & 0xff); p.handle>>24 == MPI_INT>>24 && held != p.t.Size() {
			t.Errorf("%s has %d bytes, and its handle says %d", p.name, p.t.Size(), held)
		}
	}
}
