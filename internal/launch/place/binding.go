package place

import (
	"cmp"
	"fmt"
	"slices"
)

// seat gives each process its CPUs, and tells in which part it lies.
func (p *plan) seat(r Request, processes []process) error {
	byHost := make([][]int, len(r.Hosts))
	for i, process := range processes {
		byHost[process.host] = append(byHost[process.host], i)
	}
	if err := p.survey(r.Hosts, func(i int) bool { return byHost[i] != nil }); err != nil {
		return err
	}
	var crowded []string
	for host, mine := range byHost {
		if mine == nil {
			continue
		}
		b, err := p.machine(r.Hosts[host].Name).board(r.Policy)
		if err != nil {
			return err
		}
		binds, err := b.bindsRanks(r.Hosts[host])
		if err != nil {
			return err
		}
		shared := false
		for nth, i := range mine {
			var pin Pin
			if r.Policy.Pins != nil {
				pin = r.Policy.Pins[i]
			}
			if pin.Slots == nil && r.Policy.Binding.byNumbers() {
				if pin = b.numbered(b.ranks - len(mine) + nth); pin.Slots == nil {
					p.warn("--bind-to user lists the CPUs of %d ranks, so a host's further ranks are not bound", len(r.Policy.Binding.Sets))
				}
			}
			shares, err := b.seat(&processes[i], nth, pin, binds)
			if err != nil {
				return err
			}
			shared = shared || shares
		}
		if shared && !r.Policy.Binding.Overload {
			crowded = append(crowded, b.name)
		}
	}
	if crowded != nil {
		p.warn("there are too few %ss on %s for each bound rank to have its own; use --bind-to none, or allow it with --bind-to %s:overload-allowed",
			partName(r.Policy.unit()), SomeOf(crowded), partName(r.Policy.Binding.To))
	}
	return nil
}

// SomeOf names the first of some hosts, and counts the rest.
func SomeOf(hosts []string) string {
	if len(hosts) == 1 {
		return hosts[0]
	}
	return fmt.Sprintf("%s and %d more", hosts[0], len(hosts)-1)
}

// bindsRanks reports whether the host's ranks are bound to parts. A binding that only follows
// from the mapping gives way where it cannot be made, or would crowd them.
func (b *board) bindsRanks(h Host) (bool, error) {
	p := b.policy
	asked := p.Binding.Given && p.Binding.To != "" || p.Width > 0 && p.Binding.To != "" || p.CPUs != nil || p.Binding.byNumbers() ||
		slices.ContainsFunc(p.Pins, func(pin Pin) bool { return pin.Slots != nil })
	if !b.binds && asked && !p.Binding.IfSupported {
		return false, fmt.Errorf("cannot bind ranks on %s: only Linux binds processes to CPUs; use --bind-to none", b.name)
	}
	oversubscribed := b.ranks > b.known.Count(p.unit()) || p.Oversubscribe == Allowed && b.ranks > h.Slots
	return b.binds && p.Binding.To != "" && (asked || !oversubscribed), nil
}

// numbered returns the CPUs that a binding by numbers gives to a host's nth rank.
func (b *board) numbered(nth int) Pin {
	pin := Pin{Where: "--bind-to"}
	if binding := b.policy.Binding; binding.InTurn {
		cpus := b.numbers(b.allowed)
		pin.Slots = []SlotSet{{CPUs: []int{cpus[nth%len(cpus)]}, Physical: true}}
	} else if nth < len(binding.Sets) {
		pin.Slots = []SlotSet{{CPUs: binding.Sets[nth], Physical: true}}
	}
	return pin
}

// seat places the program's nth process on this host, and reports whether it is bound to a CPU that another has.
func (b *board) seat(process *process, nth int, pin Pin, binds bool) (shared bool, err error) {
	p := b.policy
	if pin.Slots != nil {
		places, err := b.pinned(pin, p.unit())
		if err == nil && b.binds {
			b.occupy(places)
			process.seat = Seat{Bound: b.numbers(places), Own: b.numbers(places)}
		}
		return false, err
	}
	if p.PerPart > 0 {
		process.part = nth / p.PerPart
	} else {
		process.part = b.emptiest(b.parts)
	}
	own, shared := b.take(b.parts[process.part])
	if p.Ranking.Part != "" {
		process.part = b.known.Parts[p.Ranking.Part][own[0]]
	}
	switch {
	case binds:
		process.seat = Seat{Bound: b.numbers(b.around(own, p.Binding.To)), Own: b.numbers(own)}
	case p.CPUs != nil && b.binds:
		process.seat = Seat{Bound: b.numbers(b.allowed), Own: b.numbers(own)}
	}
	return shared && binds, nil
}

// rank sorts the processes, which are in the order of their mapping, into that of their ranks.
func rank(processes []process, order Order) {
	type keyed struct {
		key [3]int
		process
	}
	all := make([]keyed, len(processes))
	onHost, inPart := map[int]int{}, map[[2]int]int{}
	for i, p := range processes {
		part := [2]int{p.host, p.part}
		switch all[i].process = p; order {
		case ByNode:
			all[i].key = [3]int{onHost[p.host], p.host}
		case Turns:
			all[i].key = [3]int{p.host, inPart[part], p.part}
		case Fill:
			all[i].key = [3]int{p.host, p.part}
		case Span:
			all[i].key = [3]int{inPart[part], p.host, p.part}
		case ByRound:
		default:
			all[i].key = [3]int{p.host}
		}
		onHost[p.host]++
		inPart[part]++
	}
	slices.SortStableFunc(all, func(a, b keyed) int {
		return cmp.Or(a.key[0]-b.key[0], a.key[1]-b.key[1], a.key[2]-b.key[2])
	})
	for i := range all {
		processes[i] = all[i].process
	}
}
