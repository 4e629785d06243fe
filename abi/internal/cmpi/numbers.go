package cmpi

import (
	"math"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Arguments that are numbers, and arrays of them.

// width is the C type of a number, by which MPI_Type_get_contents sorts arguments.
type width int

const (
	cInt width = iota
	cAint
	cCount
)

func (c *call) widened(w width) width {
	if c.large {
		return cCount
	}
	return w
}

func (c *call) number(w Word, as width) int {
	if c.made != nil {
		c.made.numbers[as] = append(c.made.numbers[as], int(w))
	}
	return int(w)
}

func (c *call) int(w Word) int   { return c.number(w, cInt) }
func (c *call) aint(w Word) int  { return c.number(w, cAint) }
func (c *call) count(w Word) int { return c.number(w, c.widened(cInt)) }
func (c *call) span(w Word) int  { return c.number(w, c.widened(cAint)) }
func (*call) unit(w Word) int    { return int(w) }
func (*call) bool(w Word) bool   { return w != 0 }

// readable reports whether the call can go on to read an array of n at w.
func (c *call) readable(w Word, n int) bool {
	if n < 0 {
		c.fail(mpierr.New(mpi.ErrCount, "an array cannot have the length %d", n))
	} else if n > 0 {
		c.need(w)
	}
	return c.err == nil
}

func (c *call) numbers(w Word, n int, as width) []int {
	if !c.readable(w, n) {
		return nil
	}
	if c.made != nil && c.made.listsBlocks() {
		return widen(c.room().take(n), w, as)
	}
	values := widen(make([]int, n), w, as)
	if c.made != nil {
		c.made.numbers[as] = append(c.made.numbers[as], values...)
	}
	return values
}

// widen fills values from the array at w.
func widen(values []int, w Word, as width) []int {
	if as != cInt {
		copy(values, array[int](w, len(values)))
		return values
	}
	for i, v := range array[int32](w, len(values)) {
		values[i] = int(v)
	}
	return values
}

func (c *call) ints(w Word, n int) []int   { return c.numbers(w, n, cInt) }
func (c *call) aints(w Word, n int) []int  { return c.numbers(w, n, cAint) }
func (c *call) counts(w Word, n int) []int { return c.numbers(w, n, c.widened(cInt)) }
func (c *call) spans(w Word, n int) []int  { return c.numbers(w, n, c.widened(cAint)) }

func mapped[From, To any](values []From, f func(From) To) []To {
	results := make([]To, len(values))
	for i, v := range values {
		results[i] = f(v)
	}
	return results
}

func (c *call) bools(w Word, n int) []bool {
	return mapped(c.ints(w, n), func(v int) bool { return v != 0 })
}

func (c *call) ranks(w Word, n int) []int {
	return mapped(c.ints(w, n), func(v int) int { return c.rank(Word(v)) })
}

// choice reads a constant that must be one of choices.
func choice[T any](c *call, choices map[int]T, value int, what string) T {
	chosen, ok := choices[value]
	if !ok {
		c.fail(mpierr.New(mpi.ErrArg, "%d is no %s", asGiven(value), what))
	}
	return chosen
}

// rankOf and tagOf return -1 for what is neither a number nor a constant of that kind.
func rankOf(w Word) int {
	switch {
	case w >= 0:
		return int(w)
	case w == MPI_PROC_NULL:
		return mpi.ProcNull
	case w == MPI_ANY_SOURCE:
		return mpi.AnySource
	}
	return -1
}

func tagOf(w Word) int {
	if w == MPI_ANY_TAG {
		return mpi.AnyTag
	}
	return int(max(w, -1))
}

func (c *call) rank(w Word) int {
	if w >= 0 {
		return int(w)
	}
	return c.specialRank(w)
}

func (c *call) specialRank(w Word) int {
	if rankOf(w) == -1 {
		c.fail(mpierr.New(mpi.ErrRank, "the rank %d is negative", asGiven(w)))
	}
	return rankOf(w)
}

func (c *call) tag(w Word) int {
	if w >= 0 {
		return int(w)
	}
	return c.specialTag(w)
}

func (c *call) specialTag(w Word) int {
	if tagOf(w) == -1 {
		c.fail(mpierr.New(mpi.ErrTag, "the tag %d is negative", asGiven(w)))
	}
	return tagOf(w)
}

func (*call) color(w Word) int {
	if w == MPI_UNDEFINED {
		return mpi.Undefined
	}
	return int(w)
}

// toC translates a rank, a tag or an index.
func toC(v int) int {
	switch v {
	case mpi.ProcNull:
		return MPI_PROC_NULL
	case mpi.AnySource:
		return MPI_ANY_SOURCE
	case mpi.AnyTag:
		return MPI_ANY_TAG
	case mpi.Undefined:
		return MPI_UNDEFINED
	}
	return v
}

func flag(v bool) int {
	if v {
		return 1
	}
	return 0
}

func (*call) putInt(w Word, v int)     { *at[int32](w) = int32(v) }
func (*call) putAint(w Word, v int)    { *at[int](w) = v }
func (*call) putAddress(w, v Word)     { *at[Word](w) = v }
func (c *call) putSpan(w Word, v int)  { c.putAint(w, v) }
func (c *call) putUnit(w Word, v int)  { c.putCount(w, v) }
func (c *call) putBool(w Word, v bool) { c.putInt(w, flag(v)) }
func (c *call) putRank(w Word, v int)  { c.putInt(w, toC(v)) }
func (c *call) putIndex(w Word, v int) { c.putInt(w, toC(v)) }

func (c *call) putCount(w Word, v int) {
	switch {
	case c.large:
		c.putAint(w, v)
	case v > math.MaxInt32:
		c.putInt(w, MPI_UNDEFINED)
	default:
		c.putInt(w, v)
	}
}

// putInts stores as many of the values as there is room for.
func (c *call) putInts(w Word, room int, values []int) {
	if n := min(room, len(values)); c.readable(w, n) {
		copy(array[int32](w, n), mapped(values, func(v int) int32 { return int32(v) }))
	}
}

func (c *call) putRanks(w Word, room int, values []int)  { c.putInts(w, room, mapped(values, toC)) }
func (c *call) putBools(w Word, room int, values []bool) { c.putInts(w, room, mapped(values, flag)) }
