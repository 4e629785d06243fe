package cmpi

import (
	"os"
	"slices"
	"syscall"
	"testing"
	"unsafe"
)

// program calls a library of one rank as a C program does, with errors returned.
type program struct {
	*Library
	t     *testing.T
	words arguments
}

// plainHost has no functions of the application's to call.
type plainHost struct {
	Host
	environ Word
}

func (plainHost) Caller() Word    { return 0 }
func (plainHost) ThreadID() Word  { return 1 }
func (plainHost) Thread() Word    { return 1 }
func (h plainHost) Environ() Word { return h.environ }

func newProgram(t *testing.T) *program {
	p := &program{t: t}
	entries := mapped(os.Environ(), func(entry string) Word {
		_, address := memory(p, []byte(entry+"\x00")...)
		return address
	})
	_, environ := memory(p, append(entries, 0)...)
	p.Library = New(plainHost{environ: environ}, new(Facts))
	p.ok("MPI_Init", 0, 0)
	p.ok("MPI_Comm_set_errhandler", MPI_COMM_WORLD, MPI_ERRORS_RETURN)
	t.Cleanup(func() { p.ok("MPI_Finalize") })
	return p
}

// memory returns a copy of the values outside Go's heap, as C's are, and its address.
func memory[T any](p *program, values ...T) ([]T, Word) {
	mapped, err := syscall.Mmap(-1, 0, len(values)*int(unsafe.Sizeof(values[0])), syscall.PROT_READ|syscall.PROT_WRITE,
		syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { _ = syscall.Munmap(mapped) })
	address := addressOfBytes(mapped)
	return append(array[T](address, len(values))[:0], values...), address
}

func (p *program) call(name string, words ...Word) int {
	copy(p.words[:], words)
	return p.Call(2*slices.Index(functionNames[:], name), unsafe.Pointer(&p.words), nil)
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
	l := New(plainHost{}, new(Facts))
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

func TestExternal32(t *testing.T) {
	type record struct {
		long     int64
		unsigned uint64
		complex  complex64
		pair     struct {
			short int16
			index int32
		}
	}
	p := newProgram(t)
	sent := record{long: -2, unsigned: 0x80000001, complex: 1 - 2i}
	sent.pair.short, sent.pair.index = 3, 4
	const want = "\xff\xff\xff\xfe" + "\x80\x00\x00\x01" + "\x3f\x80\x00\x00\xc0\x00\x00\x00" + "\x00\x03\x00\x00\x00\x04"

	_, lengths := memory[int32](p, 1, 1, 1, 0, 1)
	_, places := memory(p, 0, 8, 16, 0, 24)
	_, members := memory[handle](p, MPI_LONG, MPI_UNSIGNED_LONG, MPI_C_FLOAT_COMPLEX, MPI_DOUBLE, MPI_SHORT_INT)
	made, out := memory[handle](p, 0)
	p.ok("MPI_Type_create_struct", 5, lengths, places, members, out)
	p.ok("MPI_Type_contiguous", 2, Word(made[0]), out)
	two := Word(made[0])

	_, form := memory(p, []byte("external32\x00")...)
	records, data := memory(p, sent, sent)
	packed, room := memory(p, make([]byte, 2*len(want))...)
	number, position := memory(p, 0)
	p.fails(MPI_ERR_ARG, "MPI_Pack_external", form+1, data, 1, two, room, Word(len(packed)), position)
	p.fails(MPI_ERR_TRUNCATE, "MPI_Pack_external", form, data, 1, two, room, Word(len(packed)-1), position)
	p.ok("MPI_Pack_external", form, data, 1, two, room, Word(len(packed)), position)
	if string(packed) != want+want || number[0] != len(packed) {
		t.Errorf("packed %x, up to %d", packed, number[0])
	}
	clear(records)
	clear(number)
	p.ok("MPI_Unpack_external", form, room, Word(len(packed)), position, data, 1, two)
	if records[0] != sent || records[1] != sent {
		t.Errorf("unpacked %v", records)
	}
}

func TestTypesThatAreLookedUp(t *testing.T) {
	p := newProgram(t)
	found, out := memory[handle](p, 0, 0, 0)
	p.ok("MPI_Type_match_size", MPI_TYPECLASS_REAL, 16, out)
	p.ok("MPI_Type_get_value_index", MPI_DOUBLE, MPI_INT, out+4)
	p.ok("MPI_Type_get_value_index", MPI_DOUBLE, MPI_FLOAT, out+8)
	if !slices.Equal(found, []handle{MPI_REAL16, MPI_DOUBLE_INT, MPI_DATATYPE_NULL}) {
		t.Errorf("found %x", found)
	}
}

func TestWaitallMarksEveryStatusIfOneFails(t *testing.T) {
	p := newProgram(t)
	_, data := memory[int32](p, 0, 0, 0, 0, 0)
	handles, requests := memory[handle](p, 0, 0, 0)
	statuses, out := memory(p, status{code: -1}, status{code: -1}, status{code: -1})
	for i, count := range []Word{1, 2, 1} {
		p.ok("MPI_Irecv", data+8+4*Word(i), 1, MPI_INT, 0, Word(i), MPI_COMM_WORLD, requests+4*Word(i))
		p.ok("MPI_Send", data, count, MPI_INT, 0, Word(i), MPI_COMM_WORLD)
	}
	p.fails(MPI_ERR_IN_STATUS, "MPI_Waitall", 3, requests, out)
	for i, want := range []int32{MPI_SUCCESS, MPI_ERR_TRUNCATE, MPI_SUCCESS} {
		if s := statuses[i]; s.code&classMask != want || s.tag != int32(i) || handles[i] != MPI_REQUEST_NULL {
			t.Errorf("request %d is now %#x, with %+v; want the class %d", i, handles[i], s, want)
		}
	}
}

func TestBasicTypesAreNotCompared(t *testing.T) {
	p := newProgram(t)
	values, data := memory[int32](p, 7, 0, 0)
	p.ok("MPI_Sendrecv", data, 1, MPI_INT, 0, 0, data+4, 1, MPI_FLOAT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
	p.ok("MPI_Allgather", data, 1, MPI_INT, data+8, 1, MPI_FLOAT, MPI_COMM_WORLD)
	if values[1] != 7 || values[2] != 7 {
		t.Errorf("got %v", values)
	}
}
