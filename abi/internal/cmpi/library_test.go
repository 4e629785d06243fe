package cmpi

import (
	"slices"
	"testing"
	"unsafe"
)

// program calls a library of one rank as a C program does, with errors returned.
type program struct {
	*Library
	t     *testing.T
	words arguments
	kept  []any
}

// plainHost has no functions of the application's to call.
type plainHost struct{ Host }

func (plainHost) Thread() Word { return 1 }

func newProgram(t *testing.T) *program {
	p := &program{Library: New(plainHost{}), t: t}
	p.ok("MPI_Init", 0, 0)
	p.ok("MPI_Comm_set_errhandler", MPI_COMM_WORLD, MPI_ERRORS_RETURN)
	t.Cleanup(func() { p.ok("MPI_Finalize") })
	return p
}

// memory returns values that stay where they are, and their address.
func memory[T any](p *program, values ...T) ([]T, Word) {
	p.kept = append(p.kept, values)
	return values, addressOf(&values[0])
}

func (p *program) call(name string, words ...Word) int {
	copy(p.words[:], words)
	return p.Call(2*slices.Index(functionNames[:], name), unsafe.Pointer(&p.words))
}

func (p *program) ok(name string, words ...Word) {
	if code := p.call(name, words...); code != MPI_SUCCESS {
		p.t.Helper()
		p.t.Fatal(p.codes.text(code))
	}
}

func (p *program) fails(class int, name string, words ...Word) {
	p.t.Helper()
	if code := p.call(name, words...); code&classMask != class {
		p.t.Errorf("%s gave %q, not the class %d", name, p.codes.text(code), class)
	}
}

func TestPredefinedHandlesHaveSlotsOfTheirOwn(t *testing.T) {
	l := New(plainHost{})
	for _, want := range predefinedTypes {
		if got := l.types.find(want.handle); got == nil || got.name != want.name {
			t.Errorf("%s is not found", want.name)
		}
	}
	for h, want := range predefinedOps {
		if got := l.ops.find(h); got == nil || got.Op != want {
			t.Errorf("%v is not found", want)
		}
	}
	for _, h := range []handle{0, MPI_DATATYPE_NULL, MPI_COMM_WORLD, MPI_INT ^ 0x100} {
		if got := l.types.find(h); got != nil {
			t.Errorf("%#x is taken for %s", h, got.name)
		}
	}
}

func TestMessagesAllocateNothing(t *testing.T) {
	p := newProgram(t)
	values, data := memory[int32](p, 7, 0)
	_, requests := memory[handle](p, 0, 0)
	if n := testing.AllocsPerRun(100, func() {
		p.ok("MPI_Irecv", data+4, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, requests)
		p.ok("MPI_Isend", data, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, requests+4)
		p.ok("MPI_Waitall", 2, requests, MPI_STATUS_IGNORE)
		p.ok("MPI_Allreduce", MPI_IN_PLACE, data, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD)
	}); n != 0 || values[1] != 7 {
		t.Errorf("%v allocations, and %d was received", n, values[1])
	}
}

func TestSpentRequestIsRefused(t *testing.T) {
	p := newProgram(t)
	handles, request := memory[handle](p, 0)
	p.ok("MPI_Irecv", 0, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, request)
	stale := handles[0]
	p.ok("MPI_Wait", request, MPI_STATUS_IGNORE)
	handles[0] = stale
	p.fails(MPI_ERR_REQUEST, "MPI_Wait", request, MPI_STATUS_IGNORE)
	p.fails(MPI_ERR_REQUEST, "MPI_Request_free", request)
}
