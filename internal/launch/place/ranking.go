package place

import (
	"cmp"
	"slices"
)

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
