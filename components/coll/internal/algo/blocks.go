package algo

import (
	"iter"

	"github.com/ompi-go/ompi-go/framework/coll"
)

// blocks cuts a run of bytes into n blocks.
type blocks struct {
	n       int
	size    int   // of each block,
	longer  int   // but that so many of the first ones
	grain   int   // are longer by this;
	offsets []int // or else where each starts, and the last ends
}

// blocksOf returns the blocks of the given counts, or if there are none, n of the given size.
func blocksOf(counts []int, n, size int) blocks {
	if len(counts) == 0 {
		return blocks{n: n, size: size}
	}
	offsets := make([]int, len(counts)+1)
	for i, count := range counts {
		offsets[i+1] = offsets[i] + count
	}
	return blocks{n: len(counts), offsets: offsets}
}

// evenly cuts total bytes into n blocks of whole grains, as equal as can be.
func evenly(total, n, grain int) blocks {
	grain = max(grain, 1)
	grains := total / grain
	return blocks{n: n, size: grains / n * grain, longer: grains % n, grain: grain}
}

// sendBlocks returns the blocks of the input of a scatter or an alltoall.
func sendBlocks(c *coll.Call) blocks {
	if c.InPlace && !c.Op.Rooted() {
		return recvBlocks(c)
	}
	return blocksOf(c.SendCounts, c.Peers(), c.Bytes)
}

// recvBlocks returns the blocks of the output of a gather, an allgather or an
// alltoall, or of the input of a reduce-scatter.
func recvBlocks(c *coll.Call) blocks {
	switch {
	case c.Op == coll.ReduceScatterBlock:
		return blocksOf(nil, c.Size, c.Bytes)
	case c.Inter() && !c.Op.Rooted():
		return blocksOf(c.RecvCounts, c.RemoteSize, c.RemoteBytes)
	default:
		return blocksOf(c.RecvCounts, c.Peers(), c.Bytes)
	}
}

// offset returns where block i starts.
func (k blocks) offset(i int) int {
	if k.offsets != nil {
		return k.offsets[i]
	}
	return i*k.size + min(i, k.longer)*k.grain
}

// span returns the blocks of r from one up to another.
func (k blocks) span(r coll.Range, from, to int) coll.Range {
	return r.Slice(k.offset(from), k.offset(to))
}

// one returns block i of r.
func (k blocks) one(r coll.Range, i int) coll.Range { return k.span(r, i, i+1) }

// largest returns the size of the largest block.
func (k blocks) largest() int {
	largest := 0
	for i := range k.n {
		largest = max(largest, k.offset(i+1)-k.offset(i))
	}
	return largest
}

// around yields the bounds of count blocks from first on, going round the end:
// one run, or two.
func (k blocks) around(first, count int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		if yield(first, min(first+count, k.n)) && first+count > k.n {
			yield(0, first+count-k.n)
		}
	}
}

// segment is one piece of a pipeline, or in a loop each piece in turn.
type segment struct{ offset, size, stride int }

func (s segment) of(r coll.Range) coll.Range {
	return r.Slice(s.offset, s.offset+s.size).Advancing(s.stride)
}

// segmentation cuts bytes into full segments and a last one, which is empty
// only if it is the only one.
type segmentation struct{ full, size, total int }

// segments cuts total bytes into segments of whole grains, of about the wanted size.
func segments(total, wanted, grain int) segmentation {
	grain = max(grain, 1)
	size := max(wanted/grain, 1) * grain
	if wanted <= 0 || size >= total {
		return segmentation{size: total, total: total}
	}
	return segmentation{full: (total - 1) / size, size: size, total: total}
}

// at returns segment i.
func (s segmentation) at(i int) segment {
	return segment{offset: i * s.size, size: min(s.size, s.total-i*s.size)}
}

// from returns the segment that in a loop stands for those from i on.
func (s segmentation) from(i int) segment {
	return segment{offset: i * s.size, size: s.size, stride: s.size}
}

// each adds the steps of body for every segment.
func (s segmentation) each(b *coll.Builder, body func(segment)) {
	b.Loop(s.full, func() { body(s.from(0)) })
	body(s.at(s.full))
}

// mod returns i modulo n, for an i that may be negative.
func mod(i, n int) int { return (i%n + n) % n }
