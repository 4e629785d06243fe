package mpi_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
)

// A serial model of every collective. Each rank can work out every other's
// input, and so what it must get itself.

const untouched = -7

// compose is associative and not commutative: an item is the map x → ax+b.
func compose(f, g int64) int64 {
	fa, fb, ga, gb := uint32(f>>32), uint32(f), uint32(g>>32), uint32(g)
	return int64(fa*ga)<<32 | int64(fb*ga+gb)
}

var composeOp = mpi.NewOp(func(in, inout []int64) {
	for i := range in {
		inout[i] = compose(in[i], inout[i])
	}
}, false)

// trial is one rank's view of one call.
type trial struct {
	c       *mpi.Comm
	side    int // of an intercommunicator; the root is on side 0
	n       int // items in a block
	root    int
	inPlace bool
	strided bool
	ordered bool // reduce with composeOp

	got, want []int64
}

func (x *trial) peers() int {
	if x.c.IsInter() {
		return x.c.RemoteSize()
	}
	return x.c.Size()
}

func itemsOf(side, rank, from, n int) []int64 {
	values := make([]int64, n)
	for i := range values {
		values[i] = int64(uint64(side<<40+rank<<24+from+i+1)*0x9e3779b97f4a7c15) | 1<<32
	}
	return values
}

// mine and theirs return n items of an input, from the given one on.
func (x *trial) mine(n int) []int64 { return itemsOf(x.side, x.c.Rank(), 0, n) }

func (x *trial) theirs(peer, from, n int) []int64 {
	if x.c.IsInter() {
		return itemsOf(1-x.side, peer, from, n)
	}
	return itemsOf(x.side, peer, from, n)
}

func blank(n int) []int64 { return slices.Repeat([]int64{untouched}, n) }

func (x *trial) spread(values []int64) []int64 {
	if !x.strided {
		return slices.Clone(values)
	}
	memory := blank(2 * len(values))
	for i, v := range values {
		memory[2*i] = v
	}
	return memory
}

func (x *trial) itemType() *datatype.Type {
	if !x.strided {
		return datatype.Int64
	}
	t, _ := datatype.Resized(datatype.Int64, 0, 16)
	return t
}

func (x *trial) in(values []int64) mpi.Buffer {
	return mpi.Typed(x.spread(values), len(values), x.itemType())
}

// out returns a buffer that holds before, and whose start must come to hold after.
func (x *trial) out(before, after []int64) mpi.Buffer {
	x.got, x.want = x.spread(before), x.spread(after)
	return mpi.Typed(x.got, len(before), x.itemType())
}

// inOut returns the send and receive buffers. In place, the input lies at the given item.
func (x *trial) inOut(input []int64, at int, after []int64) (send, recv mpi.Buffer) {
	if !x.inPlace {
		return x.in(input), x.out(blank(len(after)), after)
	}
	before := blank(max(len(after), len(input)))
	copy(before[at:], input)
	return mpi.InPlace, x.out(before, after)
}

func (x *trial) op() *mpi.Op {
	if x.ordered {
		return composeOp
	}
	return mpi.Sum
}

// reduced folds n items of the first few peers.
func (x *trial) reduced(peers, from, n int) []int64 {
	result := x.theirs(0, from, n)
	for peer := 1; peer < peers; peer++ {
		for i, v := range x.theirs(peer, from, n) {
			if x.ordered {
				result[i] = compose(result[i], v)
			} else {
				result[i] += v
			}
		}
	}
	return result
}

// rooted returns what this rank names as the root, and its role.
func (x *trial) rooted() (root int, isRoot, hasBlock bool) {
	switch {
	case !x.c.IsInter():
		return x.root, x.c.Rank() == x.root, true
	case x.side == 1:
		return x.root, false, true
	case x.c.Rank() == x.root:
		return mpi.Root, true, false
	}
	return mpi.ProcNull, false, false
}

// cut is some blocks of a buffer.
type cut struct {
	counts, displs []int
	total          int
}

func (x *trial) even() cut { return packedCut(slices.Repeat([]int{x.n}, x.peers())) }

func packedCut(counts []int) cut {
	k := cut{counts: counts}
	for _, n := range counts {
		k.displs, k.total = append(k.displs, k.total), k.total+n
	}
	return k
}

// count is the size of the block between two ranks in a v form. Some are empty.
func (x *trial) count(a, b int) int { return (a + b + 1) % 3 * x.n }

// uneven returns the blocks between a rank and n others, backwards and with gaps.
func (x *trial) uneven(rank, n int) cut {
	k := cut{counts: make([]int, n), displs: make([]int, n)}
	for i := n - 1; i >= 0; i-- {
		k.counts[i], k.displs[i] = x.count(rank, i), k.total+1
		k.total += 1 + k.counts[i]
	}
	return k
}

func (k cut) filled(block func(i int) []int64) []int64 {
	values := blank(k.total)
	for i, at := range k.displs {
		copy(values[at:], block(i))
	}
	return values
}

// gathered returns the buffers of a rank that gets the blocks k.
func (x *trial) gathered(k cut, own int) (send, recv mpi.Buffer) {
	at := 0
	if x.inPlace {
		at = k.displs[x.c.Rank()]
	}
	return x.inOut(x.mine(own), at, k.filled(func(peer int) []int64 { return x.theirs(peer, 0, k.counts[peer]) }))
}

func (x *trial) gather(k cut, own int) (send, recv mpi.Buffer, root int) {
	root, isRoot, _ := x.rooted()
	if send = x.in(x.mine(own)); isRoot {
		send, recv = x.gathered(k, own)
	}
	return send, recv, root
}

func (x *trial) scatter(blocks func(n int) cut) (send, recv mpi.Buffer, k cut, root int) {
	root, isRoot, hasBlock := x.rooted()
	if isRoot {
		k = blocks(x.peers())
		send = x.in(x.mine(k.total))
	}
	if isRoot && x.inPlace {
		recv = mpi.InPlace
	} else if all, me := blocks(x.c.Size()), x.c.Rank(); hasBlock {
		recv = x.out(blank(all.counts[me]), x.theirs(x.root, all.displs[me], all.counts[me]))
	}
	return send, recv, k, root
}

// exchanged returns the buffers of an all-to-all, in which blocks gives a rank's n blocks.
func (x *trial) exchanged(blocks func(rank, n int) cut) (send, recv mpi.Buffer, k cut) {
	me := x.c.Rank()
	k = blocks(me, x.peers())
	input := k.filled(func(peer int) []int64 { return itemsOf(x.side, me, k.displs[peer], k.counts[peer]) })
	send, recv = x.inOut(input, 0, k.filled(func(peer int) []int64 {
		return x.theirs(peer, blocks(peer, x.c.Size()).displs[me], k.counts[peer])
	}))
	return send, recv, k
}

func (x *trial) equalBlocks(n int) cut { return packedCut(slices.Repeat([]int{x.n}, n)) }

// reduceScatter has both groups of an intercommunicator reduce equally many items.
func (x *trial) reduceScatter(k cut) (send, recv mpi.Buffer) {
	me := x.c.Rank()
	return x.inOut(x.mine(k.total), 0, x.reduced(x.peers(), k.displs[me], k.counts[me]))
}

// models returns the arguments of each operation.
var models = map[string]func(x *trial) []any{
	"Barrier": func(*trial) []any { return nil },
	"Bcast": func(x *trial) []any {
		switch root, isRoot, hasBlock := x.rooted(); {
		case isRoot:
			return []any{x.out(x.mine(x.n), x.mine(x.n)), root}
		case hasBlock:
			return []any{x.out(blank(x.n), x.theirs(x.root, 0, x.n)), root}
		default:
			return []any{mpi.Buffer{}, root}
		}
	},
	"Gather": func(x *trial) []any {
		send, recv, root := x.gather(x.even(), x.n)
		return []any{send, recv, root}
	},
	"Gatherv": func(x *trial) []any {
		k := x.uneven(0, x.peers())
		send, recv, root := x.gather(k, x.count(0, x.c.Rank()))
		return []any{send, recv, k.counts, k.displs, root}
	},
	"Scatter": func(x *trial) []any {
		send, recv, _, root := x.scatter(x.equalBlocks)
		return []any{send, recv, root}
	},
	"Scatterv": func(x *trial) []any {
		send, recv, k, root := x.scatter(func(n int) cut { return x.uneven(0, n) })
		return []any{send, k.counts, k.displs, recv, root}
	},
	"Allgather": func(x *trial) []any {
		send, recv := x.gathered(x.even(), x.n)
		return []any{send, recv}
	},
	"Allgatherv": func(x *trial) []any {
		k := x.uneven(0, x.peers())
		send, recv := x.gathered(k, x.count(0, x.c.Rank()))
		return []any{send, recv, k.counts, k.displs}
	},
	"Alltoall": func(x *trial) []any {
		send, recv, _ := x.exchanged(func(_, n int) cut { return x.equalBlocks(n) })
		return []any{send, recv}
	},
	"Alltoallv": func(x *trial) []any {
		if x.strided {
			send, recv, k := x.exchanged(func(rank, n int) cut { return packedCut(x.uneven(rank, n).counts) })
			return []any{send, k.counts, []int(nil), recv, k.counts, []int(nil)}
		}
		send, recv, k := x.exchanged(x.uneven)
		return []any{send, k.counts, k.displs, recv, k.counts, k.displs}
	},
	"Alltoallw": func(x *trial) []any {
		send, recv, k := x.exchanged(x.uneven)
		counts, displs, types := x.typedBlocks(k)
		return []any{send, counts, displs, types, recv, counts, displs, types}
	},
	"Reduce": func(x *trial) []any {
		root, isRoot, _ := x.rooted()
		send, recv := x.in(x.mine(x.n)), mpi.Buffer{}
		if isRoot {
			send, recv = x.inOut(x.mine(x.n), 0, x.reduced(x.peers(), 0, x.n))
		}
		return []any{send, recv, x.op(), root}
	},
	"Allreduce": func(x *trial) []any {
		send, recv := x.inOut(x.mine(x.n), 0, x.reduced(x.peers(), 0, x.n))
		return []any{send, recv, x.op()}
	},
	"ReduceScatter": func(x *trial) []any {
		counts := x.uneven(0, x.c.Size()).counts
		counts[0] += 2*x.n*(x.c.Size()+x.c.RemoteSize()) - packedCut(counts).total
		send, recv := x.reduceScatter(packedCut(counts))
		return []any{send, recv, counts, x.op()}
	},
	"ReduceScatterBlock": func(x *trial) []any {
		send, recv := x.reduceScatter(packedCut(slices.Repeat([]int{x.n * max(x.c.RemoteSize(), 1)}, x.c.Size())))
		return []any{send, recv, x.op()}
	},
	"Scan": func(x *trial) []any {
		send, recv := x.inOut(x.mine(x.n), 0, x.reduced(x.c.Rank()+1, 0, x.n))
		return []any{send, recv, x.op()}
	},
	"Exscan": func(x *trial) []any {
		after := x.reduced(x.c.Rank(), 0, x.n)
		if x.c.Rank() == 0 && !x.inPlace {
			after = blank(x.n)
		}
		send, recv := x.inOut(x.mine(x.n), 0, after)
		return []any{send, recv, x.op()}
	},
}

// typedBlocks describes k as a w form does, with every other block as one item of a type of its own.
func (x *trial) typedBlocks(k cut) (counts, displs []int, types []*datatype.Type) {
	_, extent := x.itemType().Extent()
	for i, count := range k.counts {
		t := x.itemType()
		if i%2 == 1 {
			t, _ = datatype.Contiguous(count, t)
			count = 1
		}
		counts, displs, types = append(counts, count), append(displs, k.displs[i]*extent), append(types, t)
	}
	return counts, displs, types
}

// form is how an operation is called.
type form int

const (
	blockingForm form = iota
	nonblockingForm
	persistentForm
)

func callMethod(c *mpi.Comm, name string, args ...any) []reflect.Value {
	values := make([]reflect.Value, len(args))
	for i, arg := range args {
		values[i] = reflect.ValueOf(arg)
	}
	return reflect.ValueOf(c).MethodByName(name).Call(values)
}

func errorIn(v reflect.Value) error {
	err, _ := reflect.TypeAssert[error](v)
	return err
}

func (f form) call(c *mpi.Comm, name string, args ...any) error {
	switch f {
	case nonblockingForm:
		request, _ := reflect.TypeAssert[mpi.Request](callMethod(c, "I"+strings.ToLower(name[:1])+name[1:], args...)[0])
		return second(request.Wait())
	case persistentForm:
		results := callMethod(c, name+"Init", append(args, mpi.Info(nil))...)
		if err := errorIn(results[1]); err != nil {
			return err
		}
		p, _ := reflect.TypeAssert[*mpi.Persistent](results[0])
		return second(p.Start().Wait())
	default:
		return errorIn(callMethod(c, name, args...)[0])
	}
}

// check makes the call that the model describes, and compares the result.
func (x trial) check(t testing.TB, f form, name string, model func(*trial) []any) {
	what := fmt.Sprintf("%s (form %d, %d items, root %d, in place %t, strided %t, ordered %t)",
		name, f, x.n, x.root, x.inPlace, x.strided, x.ordered)
	if err := f.call(x.c, name, model(&x)...); err != nil {
		t.Fatalf("%s: %v", what, err)
	}
	for i, want := range x.want {
		if x.got[i] != want {
			t.Fatalf("%s: word %d is %#x, want %#x", what, i, x.got[i], want)
		}
	}
}
