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

// A view is a machine as one policy sees it.
type view struct {
	*machine
	policy  Policy
	allowed []int    // the places that the policy may use
	parts   []region // that ranks are mapped to; the whole host is one
}

func (m *machine) view(p Policy) (*view, error) {
	v := &view{machine: m, policy: p, allowed: m.all()}
	if p.CPUs != nil {
		units, err := pick(m.split(v.allowed, p.unit()), p.CPUs, partName(p.unit()))
		if err != nil {
			return nil, fmt.Errorf("the CPU set: %s %w", m.name, err)
		}
		if v.allowed = slices.Concat(units...); !p.Ordered {
			v.allowed = slices.Compact(slices.Sorted(slices.Values(v.allowed)))
		}
	}
	if v.parts = v.regions(v.allowed, p.Part); len(v.parts) == 0 {
		return nil, fmt.Errorf("PE=%d: no %s of %s has that many %ss that the job may use",
			p.Width, cmp.Or(partName(p.Part), "part"), m.name, partName(p.unit()))
	}
	return v, nil
}

// regions returns those parts at a level that are wide enough for a rank.
func (v *view) regions(places []int, level hw.Level) (wide []region) {
	for _, part := range v.split(places, level) {
		if r := v.split(part, v.policy.unit()); len(r) >= v.policy.width() {
			wide = append(wide, r)
		}
	}
	return wide
}

func (v *view) busy(places []int) (load int) {
	for _, at := range places {
		load = max(load, v.load[at])
	}
	return load
}

// idlest returns the CPUs of a region that the next rank would take, the busiest last.
func (v *view) idlest(r region) region {
	r = slices.Clone(r)
	slices.SortStableFunc(r, func(x, y []int) int { return cmp.Compare(v.busy(x), v.busy(y)) })
	return r[:v.policy.width()]
}

// overload returns with how many others the next rank in a region would share a CPU.
func (v *view) overload(r region) int { return v.busy(v.idlest(r)[v.policy.width()-1]) }

// emptiest returns the first of the regions with room that have the fewest CPUs taken.
func (v *view) emptiest(regions []region) int {
	best, least := 0, [2]int{}
	for i, r := range regions {
		cost := [2]int{v.overload(r), 0}
		for _, cpu := range r {
			cost[1] += v.busy(cpu)
		}
		if i == 0 || slices.Compare(cost[:], least[:]) < 0 {
			best, least = i, cost
		}
	}
	return best
}

// capacity returns how many more ranks can have CPUs of their own.
func (v *view) capacity() (ranks int) {
	for _, r := range v.parts {
		free := slices.DeleteFunc(slices.Clone(r), func(cpu []int) bool { return v.busy(cpu) > 0 })
		ranks += len(free) / v.policy.width()
	}
	return ranks
}

// take gives a rank its CPUs in a region. It returns their places, and whether it shares one.
func (v *view) take(r region) (places []int, shared bool) {
	if inner := v.regions(slices.Concat(r...), v.policy.Binding.To); len(inner) > 0 {
		r = inner[v.emptiest(inner)]
	}
	if v.policy.Width > 1 { // better not across packages
		packages, least := v.regions(slices.Concat(r...), hw.Package), v.overload(r)
		if at := slices.IndexFunc(packages, func(p region) bool { return v.overload(p) == least }); at >= 0 {
			r = packages[at]
		}
	}
	places = slices.Concat(v.idlest(r)...)
	return places, v.occupy(places)
}

func (v *view) occupy(places []int) (shared bool) {
	shared = v.busy(places) > 0
	for _, at := range places {
		v.load[at]++
	}
	return shared
}

// around returns the allowed places of the parts at a level that hold any of places.
func (v *view) around(places []int, level hw.Level) []int {
	part := v.known.Parts[level]
	return slices.DeleteFunc(slices.Clone(v.allowed), func(at int) bool {
		return !slices.ContainsFunc(places, func(own int) bool { return part[own] == part[at] })
	})
}

// numbers returns the system's numbers of CPUs.
func (v *view) numbers(places []int) []int {
	cpus := make([]int, len(places))
	for i, at := range places {
		cpus[i] = v.known.CPUs[at]
	}
	return slices.Compact(slices.Sorted(slices.Values(cpus)))
}
