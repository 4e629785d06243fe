package cmpi

import (
	"iter"
	"strconv"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Word is an integer or an address from C. Addresses stay integers until they are
// used, because Go's runtime ends a process that has one like 1 in a pointer.
type Word int

const wordBytes = int(unsafe.Sizeof(Word(0)))

// arguments are those of a call, of which there may be fewer.
type arguments [16]Word

func at[T any](w Word) *T { return (*T)(unsafe.Add(nil, w)) }

// array returns n values at w, or none if w is null.
func array[T any](w Word, n int) []T {
	if w == 0 || n <= 0 {
		return nil
	}
	return unsafe.Slice(at[T](w), n)
}

// nullTerminated yields the pointers in an array that a null one ends, or none if w is null.
func nullTerminated(w Word) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for next := w; next != 0 && *at[Word](next) != 0 && yield(*at[Word](next)); {
			next += Word(wordBytes)
		}
	}
}

// addressOf is for memory that does not move: that of C, of a mapping or of Go's heap.
func addressOf[T any](p *T) Word { return Word(uintptr(unsafe.Pointer(p))) }

func addressOfBytes(b []byte) Word { return addressOf(unsafe.SliceData(b)) }

// firstPage bounds the addresses that are null, or constants of MPI's.
const firstPage = 4096

// buffer returns count items of t at w. With MPI_BOTTOM, which is 0, t holds the addresses.
func buffer(w Word, count int, t *datatype.Type) mpi.Buffer {
	w, err := originOf(w, count, t)
	if err != nil {
		return raw.Faulty(err)
	}
	return uncheckedBuffer(w, count, t)
}

// dataAt is buffer for a call that moves the data itself.
func dataAt(w Word, count int, t *datatype.Type) (datatype.Data, error) {
	w, err := originOf(w, count, t)
	if err != nil {
		return datatype.Data{}, err
	}
	return datatype.At(unsafe.Add(nil, w), count, t), nil
}

// originOf checks a buffer, and returns the address of its displacement 0.
func originOf(w Word, count int, t *datatype.Type) (Word, error) {
	if count < 0 {
		return 0, mpierr.New(mpi.ErrCount, "the count %d is negative", count)
	}
	if 0 <= w && w < firstPage {
		if lb, _ := t.TrueExtent(); count > 0 && t.Size() > 0 && (w != 0 || lb < firstPage) {
			return 0, mpierr.New(mpi.ErrBuffer, "the buffer is null")
		}
		w = 0
	}
	return w, nil
}

// uncheckedBuffer is buffer without its checks.
func uncheckedBuffer(w Word, count int, t *datatype.Type) mpi.Buffer {
	return raw.Buffer(unsafe.Add(nil, w), count, t)
}

func bytesAt(w Word, n int) mpi.Buffer { return buffer(w, n, datatype.Byte) }

// need notes a fault if a pointer that the call must follow is null.
func (c *call) need(w Word) {
	if w == 0 {
		c.fail(errNull)
	}
}

var errNull = mpierr.New(mpi.ErrArg, "an argument is a null pointer")

func (c *call) string(w Word) string {
	if c.need(w); w == 0 {
		return ""
	}
	return stringAt(w)
}

func stringAt(w Word) string {
	n := 0
	for *at[byte](w + Word(n)) != 0 {
		n++
	}
	return string(array[byte](w, n))
}

// putString stores as much of s as fits in room bytes with a final 0, and returns its length.
func putString(w Word, room int, s string) int {
	if w == 0 || room <= 0 {
		return 0
	}
	n := copy(array[byte](w, room-1), s)
	*at[byte](w + Word(n)) = 0
	return n
}

// cells are variables that a function of the program's gets by reference. They lie on the
// heap, since a goroutine's stack moves if that function calls MPI.
type cells [2]Word

//go:noinline
func newCells(values ...Word) *cells {
	c := new(cells)
	copy(c[:], values)
	return c
}

func (c *cells) address(i int) Word { return addressOf(&c[i]) }

// int reads a cell that C has taken for an int, which both targets keep in the low bytes.
func (c *cells) int(i int) int { return int(int32(c[i])) }

// allocate returns memory of C's, which the caller owns until it gives it to Host.Free.
func (l *Library) allocate(size int, info mpi.Info) (Word, error) {
	const cacheLine = 64
	if size < 0 {
		return 0, mpierr.New(mpi.ErrSize, "the size %d is negative", size)
	}
	alignment, _ := strconv.Atoi(info["mpi_minimum_memory_alignment"])
	if alignment < cacheLine || alignment&(alignment-1) != 0 {
		alignment = cacheLine
	}
	if memory := l.host.Allocate(max(size, 1), alignment); memory != 0 {
		return memory, nil
	}
	return 0, mpierr.New(mpi.ErrNoMem, "cannot allocate %d bytes", size)
}
