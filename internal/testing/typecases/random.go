package typecases

import (
	"math/rand/v2"

	"github.com/ompi-go/ompi-go/datatype"
)

// Generator makes random types and data. The same seed gives the same ones, so
// every rank of a test can make its own copy.
type Generator struct {
	rand   *rand.Rand
	basics []string
}

// NewGenerator returns a generator whose types hold the named basic types, or any.
func NewGenerator(seed uint64, basics ...string) *Generator {
	if len(basics) == 0 {
		basics = []string{"int8", "int16", "int32", "int64", "float32", "float64"}
	}
	return &Generator{rand.New(rand.NewPCG(seed, 0)), basics} //nolint:gosec // tests must repeat
}

// Bytes returns n random bytes.
func (g *Generator) Bytes(n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(g.between(0, 255))
	}
	return b
}

// Spec returns a type of at most 200 entries, up to three constructors deep. It may
// be empty, overlap itself, and have markers and negative strides and extents.
func (g *Generator) Spec() *Spec {
	for {
		if s := g.nested(g.between(1, 3)); len(s.Map()) <= 200 {
			return s
		}
	}
}

// Scattered returns a type with the signature of m in a layout of its own, which never overlaps.
func (g *Generator) Scattered(m Map) *Spec {
	data := m.Data(1)
	s := &Spec{Kind: "struct"}
	for i, slot := range g.rand.Perm(len(data)) {
		s.Blocklens = append(s.Blocklens, 1)
		s.Displs = append(s.Displs, 8*slot)
		s.Types = append(s.Types, &Spec{Kind: data[i].Basic})
	}
	return s
}

func (g *Generator) between(lo, hi int) int { return lo + g.rand.IntN(hi-lo+1) }

func pick[T any](g *Generator, choices ...T) T { return choices[g.rand.IntN(len(choices))] }

func (g *Generator) count() int { return pick(g, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5, 6, 9) }

func (g *Generator) nested(depth int) *Spec {
	if depth == 0 {
		return &Spec{Kind: pick(g, g.basics...)}
	}
	s := &Spec{Kind: pick(g, "dup", "resized", "contiguous", "vector", "hvector", "indexed", "hindexed",
		"indexed_block", "hindexed_block", "struct", "struct", "subarray", "darray")}
	if s.Kind == "struct" {
		g.members(s, depth)
		return s
	}
	s.Base = g.nested(depth - 1)
	_, extent := s.Base.Map().Extent()
	switch s.Kind {
	case "resized":
		s.LB, s.Extent = g.between(-8, 8), pick(g, extent, 2*extent, extent+8, -extent, g.between(-8, 40))
	case "contiguous":
		s.Count = g.count()
	case "vector":
		s.Count, s.Blocklen = g.count(), g.count()
		s.Stride = pick(g, s.Blocklen, s.Blocklen+1, 2*s.Blocklen, g.between(-6, 6))
	case "hvector":
		s.Count, s.Blocklen = g.count(), g.count()
		s.Stride = pick(g, 1, 1, -1)*s.Blocklen*extent + g.between(-1, 9)
	case "indexed", "indexed_block":
		g.blocks(s, 1)
	case "hindexed", "hindexed_block":
		g.blocks(s, extent)
	case "subarray", "darray":
		g.array(s)
	}
	return s
}

// blocks lists blocks that are often adjacent or evenly spaced, since those are
// the ones that get merged. An item is itemSize displacements long.
func (g *Generator) blocks(s *Spec, itemSize int) {
	oneLength := s.Kind == "indexed_block" || s.Kind == "hindexed_block"
	s.Blocklen = g.count()
	disp, gap := g.between(-4, 4), g.between(0, 2)
	for range g.count() {
		blocklen := s.Blocklen
		if !oneLength {
			blocklen = pick(g, blocklen, g.count())
			s.Blocklens = append(s.Blocklens, blocklen)
		}
		s.Displs = append(s.Displs, disp)
		disp += blocklen*itemSize + pick(g, gap, gap, gap, 0, g.between(-30, 10))
	}
}

func (g *Generator) members(s *Spec, depth int) {
	disp := g.between(-8, 8)
	for range g.between(0, 5) {
		member := g.nested(g.between(0, depth-1))
		if g.between(0, 7) == 0 {
			member = &Spec{Kind: pick(g, "lb", "ub")}
		}
		blocklen := pick(g, 1, g.count())
		s.Types, s.Blocklens, s.Displs = append(s.Types, member), append(s.Blocklens, blocklen), append(s.Displs, disp)
		_, extent := member.Map().Extent()
		disp += blocklen*extent + pick(g, 0, 0, 4, g.between(-40, 12))
	}
}

func (g *Generator) array(s *Spec) {
	s.Order = pick(g, "c", "fortran")
	dims := g.between(1, 3)
	for range dims {
		size := g.between(1, 12/dims)
		s.Sizes = append(s.Sizes, size)
		if s.Kind == "subarray" {
			subsize := g.between(1, size)
			s.Subsizes, s.Starts = append(s.Subsizes, subsize), append(s.Starts, g.between(0, size-subsize))
			continue
		}
		how := pick(g, datatype.DistributeNone, datatype.DistributeBlock, datatype.DistributeCyclic, datatype.DistributeCyclic)
		procs, darg := g.between(1, 3), g.between(1, 3)
		switch how {
		case datatype.DistributeNone:
			procs = 1
		case datatype.DistributeBlock:
			darg += size / procs
		default:
		}
		s.Distribs, s.Grid = append(s.Distribs, how), append(s.Grid, procs)
		s.Dargs = append(s.Dargs, pick(g, darg, datatype.DefaultDarg))
	}
	s.Rank = g.between(0, product(s.Grid)-1)
}
