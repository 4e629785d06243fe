package twophase

import (
	"cmp"
	"math"
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/io"
	"github.com/ompi-go/ompi-go/op"
)

const (
	// longRun is the average from which the pieces of a domain gain nothing by being joined.
	longRun = 256 << 10

	// leastSlice is the least that is worth a writer of its own.
	leastSlice = 128 << 10

	// surveyDomains bounds the domains whose coverage the ranks add up at once.
	surveyDomains = 1024
)

// call is one rank's part in a collective access.
type call struct {
	*module
	access  io.Access
	writing bool
	always  bool // no domain is left to independent accesses

	all   extent   // of all ranks
	nodes []extent // of each node's ranks

	storageErr error // this rank goes on after it
}

// extent is a range of the file. It is empty unless lo < hi.
type extent struct{ lo, hi int }

var nowhere = extent{lo: math.MaxInt}

func (e extent) join(other extent) extent { return extent{min(e.lo, other.lo), max(e.hi, other.hi)} }
func (e extent) clip(other extent) extent { return extent{max(e.lo, other.lo), min(e.hi, other.hi)} }
func (e extent) len() int                 { return max(e.hi-e.lo, 0) }

func (m *module) WriteAll(a io.Access) error {
	spans, err := m.spansToJoin(a, m.writes)
	if err != nil {
		return err
	}
	if spans == nil {
		return m.Write(a)
	}
	return (&call{module: m, access: a, writing: true, always: m.writes == io.Enable}).run(spans)
}

func (m *module) ReadAll(a io.Access) (int, error) {
	spans, err := m.spansToJoin(a, m.reads)
	if err != nil {
		return 0, err
	}
	if spans == nil {
		return m.Read(a)
	}
	size, sizeErr := []int{0}, error(nil)
	if m.comm.Rank() == 0 {
		size[0], sizeErr = m.Size()
	}
	if err := m.comm.Allreduce(size, op.Max); err != nil {
		return 0, err
	}
	for rank := range spans {
		spans[rank].hi = min(spans[rank].hi, size[0])
	}
	a = a.Within(0, size[0])
	return a.Len(), cmp.Or((&call{module: m, access: a, always: m.reads == io.Enable}).run(spans), sizeErr)
}

// spansToJoin returns the span of each rank's access, or nil if each should go its own way.
func (m *module) spansToJoin(a io.Access, buffering io.Switch) ([]extent, error) {
	if buffering == io.Disable || m.Atomic() || m.comm.Size() == 1 || buffering == io.Automatic && m.comm.Dense() {
		return nil, nil
	}
	lo, hi := a.Span()
	ends, err := m.comm.Allgather([]int{lo, hi, a.Len()})
	if err != nil {
		return nil, err
	}
	spans, gaps := make([]extent, m.comm.Size()), false
	for rank := range spans {
		if spans[rank] = (extent{ends[3*rank], ends[3*rank+1]}); spans[rank].len() == 0 {
			spans[rank] = nowhere
		}
		gaps = gaps || spans[rank].len() > ends[3*rank+2]
	}
	if buffering == io.Automatic && (!gaps || !interleave(spans)) {
		return nil, nil
	}
	return spans, nil
}

func interleave(spans []extent) bool {
	sorted := slices.SortedFunc(slices.Values(spans), func(a, b extent) int { return cmp.Compare(a.lo, b.lo) })
	for i := 1; i < len(sorted); i++ {
		if sorted[i].lo < sorted[i-1].hi {
			return true
		}
	}
	return false
}

func (c *call) run(spans []extent) error {
	if c.team == nil {
		if err := c.formTeam(); err != nil {
			return err
		}
	}
	c.all, c.nodes = nowhere, slices.Repeat([]extent{nowhere}, len(c.team.leaders))
	for rank, span := range spans {
		if node := &c.nodes[c.team.nodeOf[rank]]; span.len() > 0 {
			c.all, *node = c.all.join(span), node.join(span)
		}
	}
	perRound := len(c.team.writers)
	for next := []int{c.all.lo}; next[0] < c.all.hi; {
		first := next[0] / c.domainSize / perRound * perRound
		domains, err := c.survey(first, min(max(surveyDomains, perRound)/perRound*perRound, (c.all.hi-1)/c.domainSize+1-first))
		if err != nil {
			return err
		}
		for round := range slices.Chunk(domains, perRound) {
			if err := c.round(round); err != nil {
				return err
			}
		}
		// A view may have gaps of any length.
		if next[0] = domains[len(domains)-1].hi; next[0] < c.all.hi {
			rest := c.access.Within(next[0], c.all.hi)
			if next[0] = math.MaxInt; rest.Len() > 0 {
				next[0] = rest.Offset(0)
			}
			if err := c.comm.Allreduce(next, op.Min); err != nil {
				return err
			}
		}
	}
	return c.storageErr
}

// domain is a file domain: the part of the file that a node aggregates in one round, and how the
// ranks' pieces lie in it.
type domain struct {
	extent
	joined bool // it goes through an aggregator; otherwise each rank moves its own pieces
	tiled  bool // the pieces cover each byte once
}

// survey returns some domains, from the one with the given number on.
//
// Adding up the bytes would not tell whether there are holes, since pieces may overlap. So each
// piece adds a hash of its end, less that of its start, and that cancels only where pieces meet.
func (c *call) survey(first, count int) ([]domain, error) {
	const pieces, sum, words = 0, 1, 2
	domains, tally := make([]domain, count), make([]int, count*words)
	for i := range domains {
		lo := (first + i) * c.domainSize
		d := extent{lo, lo + min(c.domainSize, math.MaxInt-lo)}.clip(c.all)
		domains[i].extent = d
		for s := range c.access.Within(d.lo, d.hi).Strides(0) {
			if tally[i*words+pieces] += s.Count; c.writing {
				tally[i*words+sum] += hashEnds(s)
			}
		}
	}
	if err := c.comm.Allreduce(tally, op.Sum); err != nil {
		return nil, err
	}
	for i := range domains {
		d, n := &domains[i], tally[i*words+pieces]
		d.joined = n > 0 && (c.always || n > max(d.len()/longRun, 1))
		d.tiled = tally[i*words+sum] == hash(d.hi)-hash(d.lo)
	}
	return domains, nil
}

func hashEnds(s datatype.Strided) (sum int) {
	for at := s.Disp; s.Count > 0; at, s.Count = at+s.Stride, s.Count-1 {
		sum += hash(at+s.Len) - hash(at)
	}
	return sum
}

// hash spreads every bit of an offset over the result, so that no pattern of offsets adds up to another's.
func hash(offset int) int {
	const odd = 0x9e3779b97f4a7c15
	x := uint64(offset) * odd
	x = (x ^ x>>32) * odd
	x = (x ^ x>>29) * odd
	return int(x ^ x>>32)
}

func (c *call) note(err error) { c.storageErr = cmp.Or(c.storageErr, err) }
