package place

import (
	"fmt"
	"slices"
)

// bind gives each process its CPUs, and tells in which part it lies.
func (p *plan) bind(r Request, processes []process) error {
	byHost := make([][]int, len(r.Hosts))
	for i, process := range processes {
		byHost[process.host] = append(byHost[process.host], i)
	}
	if err := p.survey(r.Hosts, func(i int) bool { return byHost[i] != nil }); err != nil {
		return err
	}
	var overloaded []string
	for host, mine := range byHost {
		if mine == nil {
			continue
		}
		v, err := p.machine(r.Hosts[host].Name).view(r.Policy)
		if err != nil {
			return err
		}
		binds, err := v.bindsRanks(r.Hosts[host])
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
				if pin = v.numbered(v.ranks - len(mine) + nth); pin.Slots == nil {
					p.warn("--bind-to user lists the CPUs of %d ranks, so a host's further ranks are not bound", len(r.Policy.Binding.Sets))
				}
			}
			shares, err := v.bind(&processes[i], nth, pin, binds)
			if err != nil {
				return err
			}
			shared = shared || shares
		}
		if shared && !r.Policy.Binding.Overload {
			overloaded = append(overloaded, v.name)
		}
	}
	if overloaded != nil {
		p.warn("there are too few %ss on %s for each bound rank to have its own; use --bind-to none, or allow it with --bind-to %s:overload-allowed",
			partName(r.Policy.unit()), SomeOf(overloaded), partName(r.Policy.Binding.To))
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
// from the mapping gives way where it cannot be made, or would overload the CPUs.
func (v *view) bindsRanks(h Host) (bool, error) {
	p := v.policy
	asked := p.Binding.Given && p.Binding.To != "" || p.Width > 0 && p.Binding.To != "" || p.CPUs != nil || p.Binding.byNumbers() ||
		slices.ContainsFunc(p.Pins, func(pin Pin) bool { return pin.Slots != nil })
	if !v.binds && asked && !p.Binding.IfSupported {
		return false, fmt.Errorf("cannot bind ranks on %s: only Linux binds processes to CPUs; use --bind-to none", v.name)
	}
	oversubscribed := v.ranks > v.known.Count(p.unit()) || p.Oversubscribe == Allowed && v.ranks > h.Slots
	return v.binds && p.Binding.To != "" && (asked || !oversubscribed), nil
}

// numbered returns the CPUs that a binding by numbers gives to a host's nth rank.
func (v *view) numbered(nth int) Pin {
	pin := Pin{Where: "--bind-to"}
	if binding := v.policy.Binding; binding.InTurn {
		cpus := v.numbers(v.allowed)
		pin.Slots = []SlotSet{{CPUs: []int{cpus[nth%len(cpus)]}, Physical: true}}
	} else if nth < len(binding.Sets) {
		pin.Slots = []SlotSet{{CPUs: binding.Sets[nth], Physical: true}}
	}
	return pin
}

// bind places the program's nth process on this host, and reports whether it is bound to a CPU that another has.
func (v *view) bind(process *process, nth int, pin Pin, binds bool) (shared bool, err error) {
	p := v.policy
	if pin.Slots != nil {
		places, err := v.pinned(pin, p.unit())
		if err == nil && v.binds {
			v.occupy(places)
			process.affinity = Affinity{Bound: v.numbers(places), Own: v.numbers(places)}
		}
		return false, err
	}
	if p.PerPart > 0 {
		process.part = nth / p.PerPart
	} else {
		process.part = v.emptiest(v.parts)
	}
	own, shared := v.take(v.parts[process.part])
	if p.Ranking.Part != "" {
		process.part = v.known.Parts[p.Ranking.Part][own[0]]
	}
	switch {
	case binds:
		process.affinity = Affinity{Bound: v.numbers(v.around(own, p.Binding.To)), Own: v.numbers(own)}
	case p.CPUs != nil && v.binds:
		process.affinity = Affinity{Bound: v.numbers(v.allowed), Own: v.numbers(own)}
	}
	return shared && binds, nil
}
