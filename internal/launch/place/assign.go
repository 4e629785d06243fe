package place

import (
	"errors"
	"fmt"
	"slices"
)

// A Request asks for the ranks of one program.
type Request struct {
	Ranks  int    // 0 asks for one on each free slot
	Hosts  []Host // each named once, those of the policy's pins among them
	Policy Policy
}

// A Layout says where each rank of a job runs.
type Layout struct {
	Hosts      []string   // those that have ranks, by first appearance
	Nodes      []int      // for each rank, an index of Hosts
	Programs   []int      // for each rank, an index of the requests
	Affinities []Affinity // for each rank
	Pool       []Host     // all hosts, used or not, with their slots
	Slots      int        // of them all, or the number of ranks if that is more
	Warnings   []string
}

// An Affinity is a rank's CPUs, by the system's numbers. The zero Affinity is that of a rank that is not bound.
type Affinity struct {
	Bound []int // where it may run
	Own   []int // those of them that count as taken
}

// A Site is the hosts that requests may name.
type Site struct {
	// Survey asks hosts for their hardware, all at once. Assign asks none that it need not.
	Survey func(hosts []string) ([]Hardware, error)
	// Running is the ranks of other jobs, by host.
	Running map[string][]Affinity
}

// A plan is a layout in the making. Each program is mapped to hosts, then bound, and then ranked.
type plan struct {
	Site
	Layout
	machines map[string]*machine
	nodes    map[string]int // in Layout.Hosts
	pooled   map[string]int // in Layout.Pool
}

// A process is a rank that has no number yet.
type process struct {
	host     int // in its request
	part     int // of the host, at the level that it is ranked by
	affinity Affinity
}

// Assign places the programs one after another, each on the slots and CPUs that the earlier ones left.
func Assign(site Site, requests []Request) (Layout, error) {
	p := plan{Site: site, machines: map[string]*machine{}, nodes: map[string]int{}, pooled: map[string]int{}}
	for program, r := range requests {
		r.Policy, r.Hosts = r.Policy.settled(), slices.Clone(r.Hosts)
		if r.Policy.NoLocal {
			if r.Hosts = slices.DeleteFunc(r.Hosts, func(h Host) bool { return h.Name == Localhost }); len(r.Hosts) == 0 {
				return Layout{}, errors.New("NOLOCAL leaves no host: the job has only this one")
			}
		}
		processes, err := p.place(r)
		if err != nil {
			return Layout{}, err
		}
		p.add(program, r.Hosts, processes)
	}
	for _, h := range p.Pool {
		p.Slots += h.Slots
	}
	p.Slots = max(p.Slots, len(p.Nodes))
	return p.Layout, nil
}

var errTooMany = fmt.Errorf("a job has at most %d ranks", MaxRanks)

func (p *plan) place(r Request) ([]process, error) {
	if err := p.countSlots(r); err != nil {
		return nil, err
	}
	if r.Policy.Width > 0 && r.Policy.Binding.To == "" && !r.Policy.Binding.byNumbers() {
		p.warn("PE=%d binds no rank, since the binding policy is none; add --bind-to core", r.Policy.Width)
	}
	mapRanks := p.mapBySlots
	if r.Policy.Pins != nil {
		r.Policy.Pins, mapRanks = r.Policy.Pins[min(len(p.Nodes), len(r.Policy.Pins)):], p.mapByPins
	}
	hosts, err := mapRanks(r)
	if err != nil {
		return nil, err
	}
	if len(p.Nodes)+len(hosts) > MaxRanks {
		return nil, errTooMany
	}
	processes := make([]process, len(hosts))
	for i, host := range hosts {
		processes[i].host = host
		p.machine(r.Hosts[host].Name).ranks++
	}
	if r.Policy.usesParts() {
		if err := p.bind(r, processes); err != nil {
			return nil, err
		}
	}
	if r.Policy.Pins == nil {
		rank(processes, r.Policy.Ranking.Order)
	}
	return processes, nil
}

func (p *plan) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(p.Warnings, warning) {
		p.Warnings = append(p.Warnings, warning)
	}
}

func (p *plan) add(program int, hosts []Host, processes []process) {
	for _, process := range processes {
		name := hosts[process.host].Name
		if _, seen := p.nodes[name]; !seen {
			p.nodes[name], p.Hosts = len(p.Hosts), append(p.Hosts, name)
		}
		p.Nodes, p.Programs, p.Affinities = append(p.Nodes, p.nodes[name]), append(p.Programs, program), append(p.Affinities, process.affinity)
	}
	for _, h := range hosts {
		if at, seen := p.pooled[h.Name]; seen {
			p.Pool[at].Slots = max(p.Pool[at].Slots, h.Slots)
		} else {
			p.pooled[h.Name], p.Pool = len(p.Pool), append(p.Pool, h)
		}
	}
}

func (p *plan) machine(name string) *machine {
	m := p.machines[name]
	if m == nil {
		m = &machine{name: DisplayName(name), ranks: len(p.Running[name])}
		for _, affinity := range p.Running[name] {
			m.held = append(m.held, affinity.Own)
		}
		p.machines[name] = m
	}
	return m
}

// survey learns the hardware of those hosts, by their indexes, that are wanted.
func (p *plan) survey(hosts []Host, wanted func(int) bool) error {
	var names []string
	for i, h := range hosts {
		if wanted(i) && p.machine(h.Name).hardware == nil {
			names = append(names, h.Name)
		}
	}
	if names == nil {
		return nil
	}
	hardware, err := p.Survey(names)
	for i := range hardware {
		p.machine(names[i]).hardware = &hardware[i]
	}
	return err
}

// countSlots gives slots to the hosts that have no count.
func (p *plan) countSlots(r Request) error {
	rule := r.Policy.Slots
	if err := p.survey(r.Hosts, func(i int) bool { return r.Hosts[i].Slots == 0 && rule.N == 0 }); err != nil {
		return err
	}
	for i := range r.Hosts {
		switch h, m := &r.Hosts[i], p.machine(r.Hosts[i].Name); {
		case h.Slots != 0:
		case rule.N != 0:
			h.Slots = rule.N
		case rule.Part != "":
			h.Slots = min(m.hardware.CPUs, m.topology().Count(rule.Part))
		case r.Policy.Binding.To != "":
			h.Slots = min(m.hardware.CPUs, m.topology().Count(r.Policy.unit()))
		default:
			h.Slots = m.hardware.CPUs
		}
	}
	return nil
}
