package op

import (
	"sync"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Kernel is an operator bound to a datatype. It is safe for concurrent use. The
// zero Kernel reduces only empty data.
type Kernel struct {
	loops *loops         // of a predefined operator
	op    *Op            // or else a user's operator,
	unit  *datatype.Type // and the type of the items that its function takes
	lock  sync.Locker    // if not nil, it is given up while the function runs
}

// CallsUser reports whether Apply calls a user's function.
func (k Kernel) CallsUser() bool { return k.op != nil }

// Pinned reports whether the operator is [Op.Pinned].
func (k Kernel) Pinned() bool { return k.op != nil && k.op.pinned }

// Unlocking returns k for callers that hold lock: Apply gives it up while a user's function runs.
func (k Kernel) Unlocking(lock sync.Locker) Kernel {
	k.lock = lock
	return k
}

// Grain returns the packed size of the smallest unit that k can reduce. Data may
// be cut only at multiples of it.
func (k Kernel) Grain() int {
	switch {
	case k.loops != nil:
		return k.loops.grain
	case k.unit != nil:
		return k.unit.Size()
	default:
		return 1
	}
}

// Apply sets dst to left ∘ right, where left comes from the lower rank or, in an
// accumulation, from the target. It never swaps the operands.
//
// The three must be equally long. Each may be packed bytes at any alignment, or
// data in any layout with the signature of the type that k was bound to; gaps
// are not touched. dst may be exactly left or right, but must not otherwise
// overlap them. A panic in a user's function is returned as an error, and leaves
// dst undefined.
func (k Kernel) Apply(dst, left, right datatype.Data) error {
	l, n := k.loops, dst.Len()
	if l == nil || n != left.Len() || n != right.Len() || n != l.grain && n%l.grain != 0 {
		return k.applyOther(dst, left, right)
	}
	if d, ok := dst.Contiguous(); ok {
		if a, ok := left.Contiguous(); ok {
			if b, ok := right.Contiguous(); ok {
				if n < vectorSize {
					l.plain(address(d), address(a), address(b), n)
				} else {
					l.run(address(d), address(a), address(b), n)
				}
				return nil
			}
		}
	}
	l.runStaged(dst, left, right)
	return nil
}

// applyOther serves users' operators, and names what is wrong with any other call.
func (k Kernel) applyOther(dst, left, right datatype.Data) error {
	switch n := dst.Len(); {
	case n != left.Len() || n != right.Len():
		return mpierr.New(mpierr.Count, "cannot reduce %d bytes and %d bytes into %d", left.Len(), right.Len(), n)
	case n%k.Grain() != 0:
		return mpierr.New(mpierr.Count, "cannot reduce %d bytes: the operator takes units of %d", n, k.Grain())
	case n == 0:
		return nil
	case k.op == nil:
		return mpierr.New(mpierr.Op, "the kernel is not bound to a type with data")
	default:
		return k.applyUser(dst, left, right)
	}
}

func address(b []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(b)) }

// loop sets n packed bytes at dst to left ∘ right. They need not be aligned.
type loop func(dst, left, right unsafe.Pointer, n int)

// vectorSize is the number of bytes that a vector loop takes at a time.
const vectorSize = 32

// loops is a predefined operator on one predefined type.
type loops struct {
	base   *datatype.Type
	grain  int
	plain  loop
	vector loop // gives the same bits as plain; nil if there is none for this CPU
}

func (l *loops) run(dst, left, right unsafe.Pointer, n int) {
	done := 0
	if l.vector != nil {
		done = n &^ (vectorSize - 1)
		l.vector(dst, left, right, done)
	}
	if done < n {
		l.plain(unsafe.Add(dst, done), unsafe.Add(left, done), unsafe.Add(right, done), n-done)
	}
}

// stageSize is how much of each operand is staged at a time. Two such blocks fit the L1 cache.
const stageSize = 8 << 10

// stage is room for a block of each operand.
type stage struct{ left, right []byte }

// stages holds only scratch memory, so the ranks of one process can share it.
var stages = sync.Pool{New: func() any {
	return &stage{make([]byte, stageSize), make([]byte, stageSize)}
}}

// runStaged packs those operands that are not contiguous, a block at a time.
func (l *loops) runStaged(dst, left, right datatype.Data) {
	s, _ := stages.Get().(*stage)
	defer stages.Put(s)
	step := stageSize - stageSize%l.grain
	for from := 0; from < dst.Len(); from += step {
		to := min(from+step, dst.Len())
		a, b := packed(left.Slice(from, to), s.left), packed(right.Slice(from, to), s.right)
		block := dst.Slice(from, to)
		if d, ok := block.Contiguous(); ok {
			l.run(address(d), a, b, to-from)
		} else {
			l.run(address(s.left), a, b, to-from)
			block.Unpack(s.left)
		}
	}
}

// packed returns the address of d's packed bytes, for which it uses room if it must.
func packed(d datatype.Data, room []byte) unsafe.Pointer {
	if b, ok := d.Contiguous(); ok {
		return address(b)
	}
	d.Pack(room)
	return address(room)
}
