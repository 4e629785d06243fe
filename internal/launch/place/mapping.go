package place

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// room is how many more ranks each host of a request takes.
type room struct {
	free  []int // before it is oversubscribed
	spare []int // after that
	turn  []int // at a time, when ranks are dealt
}

// mapBySlots returns an index of r.Hosts for each rank.
func (p *plan) mapBySlots(r Request) ([]int, error) {
	room, err := p.room(r)
	if err != nil {
		return nil, err
	}
	free := 0
	for _, n := range room.free {
		free += n
	}
	ranks := cmp.Or(r.Ranks, free)
	if ranks == 0 {
		return nil, errors.New("no slot is free for a program: give its number of ranks with -n")
	}
	if ranks > MaxRanks {
		return nil, errTooMany
	}
	if r.Policy.ByNode && ranks > free { // Once slots do not hold, the hosts get equal shares.
		for i := range room.free {
			room.free[i], room.spare[i] = room.free[i]+room.spare[i], 0
		}
	}
	hosts := deal(room.free, room.turn, ranks)
	turn := 1
	if r.Policy.Rounds && !r.Policy.ByNode {
		turn = r.Policy.PerHost
	}
	hosts = append(hosts, deal(room.spare, slices.Repeat([]int{turn}, len(r.Hosts)), ranks-len(hosts))...)
	if len(hosts) < ranks {
		return nil, fmt.Errorf("%d ranks do not fit: %s leaves room for %d", ranks, r.Policy.constraint(), len(hosts))
	}
	return hosts, p.checkLimits(r, hosts)
}

func (p *plan) room(r Request) (room, error) {
	policy, n := r.Policy, len(r.Hosts)
	room := room{free: make([]int, n), spare: make([]int, n), turn: make([]int, n)}
	if err := p.survey(r.Hosts, func(int) bool { return policy.countsParts() }); err != nil {
		return room, err
	}
	for i, h := range r.Hosts {
		m := p.machine(h.Name)
		limit := max(0, policy.limit(h)-m.ranks)
		free, parts := min(limit, max(0, h.Slots-m.ranks)), 1
		if policy.countsParts() {
			v, err := m.view(policy)
			if err != nil {
				return room, err
			}
			if parts = len(v.parts); (policy.Width > 0 || policy.CPUs != nil) && !policy.Binding.Overload {
				free = min(free, v.capacity())
			}
		}
		room.free[i], room.spare[i], room.turn[i] = free, limit-free, MaxRanks
		if each := policy.PerHost + policy.PerPart*parts; each > 0 {
			if policy.Resumes && r.Ranks > 0 {
				each = max(0, each-m.ranks)
			}
			if room.free[i], room.spare[i] = each, 0; policy.Rounds {
				room.spare[i] = max(0, limit-each)
			}
		}
		if policy.ByNode {
			room.turn[i] = 1
		} else if policy.Span {
			room.turn[i] = parts
		}
	}
	return room, nil
}

// limit returns the most ranks that a host may have.
func (p Policy) limit(h Host) int {
	switch {
	case p.Oversubscribe == Refused:
		return h.Slots
	case h.MaxSlots != 0:
		return h.MaxSlots
	}
	return MaxRanks
}

func (p Policy) constraint() string {
	switch {
	case p.PerHost > 0 && !p.Rounds:
		return fmt.Sprintf("%d on each host", p.PerHost)
	case p.PerPart > 0:
		return fmt.Sprintf("%d on each %s", p.PerPart, partName(p.Part))
	case p.Oversubscribe == Refused:
		return "NOOVERSUBSCRIBE"
	}
	return "max_slots in the hostfile"
}

// checkLimits is for the mappings that heed no slots.
func (p *plan) checkLimits(r Request, hosts []int) error {
	counts := make([]int, len(r.Hosts))
	for _, i := range hosts {
		counts[i]++
	}
	for i, h := range r.Hosts {
		if m := p.machine(h.Name); counts[i] > max(0, r.Policy.limit(h)-m.ranks) {
			return fmt.Errorf("%s has room for %d ranks, not the %d asked for there: %s forbids more",
				m.name, max(0, r.Policy.limit(h)-m.ranks), counts[i], Policy{Oversubscribe: r.Policy.Oversubscribe}.constraint())
		}
	}
	return nil
}

// deal gives n ranks to the hosts that still have room, round after round, and each host so many in its turn.
func deal(room, turn []int, n int) (hosts []int) {
	left, open := slices.Clone(room), make([]int, len(room))
	for i := range open {
		open[i] = i
	}
	for len(open) > 0 && len(hosts) < n {
		for _, i := range open {
			count := min(left[i], turn[i], n-len(hosts))
			left[i] -= count
			hosts = append(hosts, slices.Repeat([]int{i}, count)...)
		}
		open = slices.DeleteFunc(open, func(i int) bool { return left[i] == 0 })
	}
	return hosts
}

// mapByPins is mapBySlots for a policy whose first pin is that of the program's first rank.
func (p *plan) mapByPins(r Request) ([]int, error) {
	pins := r.Policy.Pins
	if r.Ranks > len(pins) || len(pins) == 0 {
		return nil, fmt.Errorf("the rankfile or sequence has no place for rank %d", len(p.Nodes)+len(pins))
	}
	if r.Ranks > 0 {
		pins = pins[:r.Ranks]
	}
	index := map[string]int{}
	for i, h := range r.Hosts {
		index[h.Name] = i
	}
	hosts := make([]int, len(pins))
	for i, pin := range pins {
		var allowed bool
		if hosts[i], allowed = index[pin.Host]; !allowed {
			return nil, fmt.Errorf("rank %d is placed on %s, which the job may not use", len(p.Nodes)+i, DisplayName(pin.Host))
		}
	}
	return hosts, p.checkLimits(r, hosts)
}
