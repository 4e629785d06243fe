package place

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ompi-go/ompi-go/internal/hw"
)

// Hardware is what a host says of itself.
type Hardware struct {
	CPUs     int                // that its ranks share, which a quota may make fewer than it has
	Topology func() hw.Topology // empty if it cannot bind; only called if the policy needs it
}

// A machine is a host and the ranks that it has so far. Its CPUs are known by their places in the topology.
type machine struct {
	name     string
	hardware *Hardware // nil until it has been asked
	ranks    int
	held     [][]int // by the ranks that ran before this job, in the system's numbers

	known hw.Topology
	binds bool
	load  []int // for each place, the ranks that have it
}

// topology gives a host that cannot bind one package, so that parts can be counted there too.
func (m *machine) topology() hw.Topology {
	if m.load != nil {
		return m.known
	}
	m.known = m.hardware.Topology()
	if m.binds = len(m.known.CPUs) > 0; !m.binds {
		m.known, _ = hw.Synthetic(fmt.Sprint("core:", min(max(1, m.hardware.CPUs), hw.MaxCPUs)))
	}
	m.load = make([]int, len(m.known.CPUs))
	for _, cpu := range slices.Concat(m.held...) {
		if at := slices.Index(m.known.CPUs, cpu); at >= 0 {
			m.load[at]++
		}
	}
	return m.known
}

func (m *machine) all() []int {
	places := make([]int, len(m.topology().CPUs))
	for i := range places {
		places[i] = i
	}
	return places
}

// split divides places among the parts at a level, or leaves them whole at "".
func (m *machine) split(places []int, level hw.Level) (groups [][]int) {
	if level == "" {
		return [][]int{places}
	}
	part, group := m.topology().Parts[level], map[int]int{}
	for _, at := range places {
		if _, seen := group[part[at]]; !seen {
			group[part[at]], groups = len(groups), append(groups, nil)
		}
		groups[group[part[at]]] = append(groups[group[part[at]]], at)
	}
	return groups
}

func pick(groups [][]int, numbers []int, kind string) (picked [][]int, err error) {
	for _, n := range numbers {
		if n >= len(groups) {
			return nil, fmt.Errorf("has no %s %d: those that the job may use there are 0 to %d", kind, n, len(groups)-1)
		}
		picked = append(picked, groups[n])
	}
	return picked, nil
}

// A region is the CPUs of some part, as a policy counts them: cores or hardware threads.
type region [][]int

// A board is a machine as one policy sees it.
type board struct {
	*machine
	policy  Policy
	allowed []int    // the places that the policy may use
	parts   []region // that ranks are mapped to; the whole host is one
}

func (m *machine) board(p Policy) (*board, error) {
	b := &board{machine: m, policy: p, allowed: m.all()}
	if p.CPUs != nil {
		units, err := pick(m.split(b.allowed, p.unit()), p.CPUs, partName(p.unit()))
		if err != nil {
			return nil, fmt.Errorf("the CPU set: %s %w", m.name, err)
		}
		if b.allowed = slices.Concat(units...); !p.Ordered {
			b.allowed = slices.Compact(slices.Sorted(slices.Values(b.allowed)))
		}
	}
	if b.parts = b.regions(b.allowed, p.Part); len(b.parts) == 0 {
		return nil, fmt.Errorf("PE=%d: no %s of %s has that many %ss that the job may use",
			p.Width, cmp.Or(partName(p.Part), "part"), m.name, partName(p.unit()))
	}
	return b, nil
}

// regions returns those parts at a level that are wide enough for a rank.
func (b *board) regions(places []int, level hw.Level) (wide []region) {
	for _, part := range b.split(places, level) {
		if r := b.split(part, b.policy.unit()); len(r) >= b.policy.width() {
			wide = append(wide, r)
		}
	}
	return wide
}

func (b *board) busy(places []int) (load int) {
	for _, at := range places {
		load = max(load, b.load[at])
	}
	return load
}

// idlest returns the CPUs of a region that the next rank would take, the busiest last.
func (b *board) idlest(r region) region {
	r = slices.Clone(r)
	slices.SortStableFunc(r, func(x, y []int) int { return cmp.Compare(b.busy(x), b.busy(y)) })
	return r[:b.policy.width()]
}

// crowding returns with how many others the next rank in a region would share a CPU.
func (b *board) crowding(r region) int { return b.busy(b.idlest(r)[b.policy.width()-1]) }

// emptiest returns the first of the regions with room that have the fewest CPUs taken.
func (b *board) emptiest(regions []region) int {
	best, least := 0, [2]int{}
	for i, r := range regions {
		cost := [2]int{b.crowding(r), 0}
		for _, cpu := range r {
			cost[1] += b.busy(cpu)
		}
		if i == 0 || slices.Compare(cost[:], least[:]) < 0 {
			best, least = i, cost
		}
	}
	return best
}

// capacity returns how many more ranks can have CPUs of their own.
func (b *board) capacity() (ranks int) {
	for _, r := range b.parts {
		free := slices.DeleteFunc(slices.Clone(r), func(cpu []int) bool { return b.busy(cpu) > 0 })
		ranks += len(free) / b.policy.width()
	}
	return ranks
}

// take gives a rank its CPUs in a region. It returns their places, and whether it shares one.
func (b *board) take(r region) (places []int, shared bool) {
	if inner := b.regions(slices.Concat(r...), b.policy.Binding.To); len(inner) > 0 {
		r = inner[b.emptiest(inner)]
	}
	if b.policy.Width > 1 { // better not across packages
		packages, least := b.regions(slices.Concat(r...), hw.Package), b.crowding(r)
		if at := slices.IndexFunc(packages, func(p region) bool { return b.crowding(p) == least }); at >= 0 {
			r = packages[at]
		}
	}
	places = slices.Concat(b.idlest(r)...)
	return places, b.occupy(places)
}

func (b *board) occupy(places []int) (shared bool) {
	shared = b.busy(places) > 0
	for _, at := range places {
		b.load[at]++
	}
	return shared
}

// around returns the allowed places of the parts at a level that hold any of places.
func (b *board) around(places []int, level hw.Level) []int {
	part := b.known.Parts[level]
	return slices.DeleteFunc(slices.Clone(b.allowed), func(at int) bool {
		return !slices.ContainsFunc(places, func(own int) bool { return part[own] == part[at] })
	})
}

// numbers returns the system's numbers of CPUs.
func (b *board) numbers(places []int) []int {
	cpus := make([]int, len(places))
	for i, at := range places {
		cpus[i] = b.known.CPUs[at]
	}
	return slices.Compact(slices.Sorted(slices.Values(cpus)))
}
