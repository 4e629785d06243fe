package place

import (
	"errors"
	"fmt"
	"slices"
)

// A Request asks for the ranks of one program.
type Request struct {
	Ranks  int    // 0 asks for one on each free slot
	Hosts  []Host // each named once, with its slots known
	Policy Policy
}

// A Layout says where each rank of a job runs.
type Layout struct {
	Hosts    []string // those that have ranks, by first appearance
	Nodes    []int    // for each rank, an index of Hosts
	Programs []int    // for each rank, an index of the requests
	Slots    int      // of all hosts, used or not
}

// Assign places the programs one after another, each on the slots that the earlier ones left.
func Assign(requests []Request) (Layout, error) { return AssignBeside(map[string]int{}, requests) }

// AssignBeside is Assign where so many slots of each host are used already. It adds to that.
func AssignBeside(used map[string]int, requests []Request) (Layout, error) {
	var layout Layout
	slots, nodes := map[string]int{}, map[string]int{}
	for program, request := range requests {
		order, err := request.assign(used)
		if err != nil {
			return Layout{}, err
		}
		if len(layout.Nodes)+len(order) > MaxRanks {
			return Layout{}, errTooMany
		}
		for _, i := range order {
			name := request.Hosts[i].Name
			if _, seen := nodes[name]; !seen {
				nodes[name] = len(layout.Hosts)
				layout.Hosts = append(layout.Hosts, name)
			}
			layout.Nodes, layout.Programs = append(layout.Nodes, nodes[name]), append(layout.Programs, program)
		}
		for _, h := range request.Hosts {
			slots[h.Name] = max(slots[h.Name], h.Slots)
		}
	}
	for _, n := range slots {
		layout.Slots += n
	}
	layout.Slots = max(layout.Slots, len(layout.Nodes))
	return layout, nil
}

var errTooMany = fmt.Errorf("a job has at most %d ranks", MaxRanks)

// assign returns an index of r.Hosts for each rank, and adds the slots that it takes to used.
func (r Request) assign(used map[string]int) ([]int, error) {
	width := max(1, r.Policy.Width)
	free, spare := make([]int, len(r.Hosts)), make([]int, len(r.Hosts))
	total := 0
	for i, h := range r.Hosts {
		limit := MaxRanks
		if r.Policy.Strict {
			limit = max(0, h.Slots-used[h.Name]) / width
		}
		if h.MaxSlots != 0 {
			limit = min(limit, max(0, h.MaxSlots-used[h.Name])/width)
		}
		free[i] = min(limit, max(0, h.Slots-used[h.Name])/width)
		spare[i] = limit - free[i]
		if r.Policy.PerNode > limit {
			return nil, fmt.Errorf("%s has room for %d ranks, not the %d asked for on each host", h.Name, limit, r.Policy.PerNode)
		} else if r.Policy.PerNode > 0 {
			free[i], spare[i] = r.Policy.PerNode, 0
		}
		total += free[i]
	}
	ranks := r.Ranks
	if ranks == 0 {
		ranks = total
	}
	if ranks == 0 {
		return nil, errors.New("no slot is free for a program: give its number of ranks with -n")
	}
	if ranks > MaxRanks {
		return nil, errTooMany
	}

	order := fill(free, ranks)
	if r.Policy.ByNode {
		order = deal(free, ranks)
	}
	order = append(order, deal(spare, ranks-len(order))...)
	if len(order) < ranks {
		return nil, fmt.Errorf("%d ranks do not fit: %s leaves room for %d", ranks, r.constraint(), len(order))
	}
	if !r.Policy.ByNode {
		slices.Sort(order) // Neighbouring ranks stay together on an oversubscribed host too.
	}
	for _, i := range order {
		used[r.Hosts[i].Name] += width
	}
	return order, nil
}

func (r Request) constraint() string {
	switch {
	case r.Policy.PerNode > 0:
		return fmt.Sprintf("%d on each host", r.Policy.PerNode)
	case r.Policy.Strict:
		return "NOOVERSUBSCRIBE"
	}
	return "max_slots in the hostfile"
}

// fill gives each host in turn as many of n ranks as it has room for.
func fill(room []int, n int) (order []int) {
	for i := range room {
		order = append(order, slices.Repeat([]int{i}, min(room[i], n-len(order)))...)
	}
	return order
}

// deal gives n ranks, one at a time, to the hosts that still have room.
func deal(room []int, n int) (order []int) {
	open := make([]int, len(room))
	for i := range open {
		open[i] = i
	}
	for round := 0; len(open) > 0 && len(order) < n; round++ {
		open = slices.DeleteFunc(open, func(i int) bool { return room[i] <= round })
		order = append(order, open[:min(len(open), n-len(order))]...)
	}
	return order
}
