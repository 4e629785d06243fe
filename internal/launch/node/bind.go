package node

import (
	"fmt"
	"slices"
)

// A Level is a kind of part of a host.
type Level string

// The levels, by Open MPI's names.
const (
	HWThread Level = "hwthread"
	Core     Level = "core"
	NUMA     Level = "numa"
	Package  Level = "package"
)

// A Binding says which CPUs each rank of a host may use. The zero Binding leaves ranks free.
type Binding struct {
	To     Level // each rank gets parts of this kind, in turn, starting over when all are taken
	Width  int   // how many parts a rank gets; 0 means 1
	Across Level // when set, consecutive ranks go to different parts of this kind
}

// A cpu is a hardware thread, and a name for the part that holds it at each level.
type cpu struct {
	id    int
	parts map[Level]string
}

// assign returns the CPUs of each of a host's ranks, or nil for a rank that is free.
func (b Binding) assign(ranks int) ([][]int, error) {
	if b.To == "" {
		return make([][]int, ranks), nil
	}
	cpus, err := allowedCPUs()
	if err != nil {
		return nil, fmt.Errorf("cannot bind to a %s: %w", b.To, err)
	}
	return b.share(cpus, ranks)
}

func (b Binding) share(cpus []cpu, ranks int) ([][]int, error) {
	width := max(1, b.Width)
	var domains [][][]int // the places for a rank in each part of kind Across
	most := 0
	for _, domain := range split(cpus, b.Across) {
		var places [][]int
		for parts := range slices.Chunk(split(domain, b.To), width) {
			if len(parts) == width {
				places = append(places, ids(slices.Concat(parts...)))
			}
		}
		domains, most = append(domains, places), max(most, len(places))
	}
	var places [][]int
	for turn := range most {
		for _, domain := range domains {
			if turn < len(domain) {
				places = append(places, domain[turn])
			}
		}
	}
	if len(places) == 0 {
		return nil, fmt.Errorf("cannot bind a rank to %d of kind %s: the host does not have that many", width, b.To)
	}
	sets := make([][]int, ranks)
	for i := range sets {
		sets[i] = places[i%len(places)]
	}
	return sets, nil
}

// split groups cpus by their part at a level, in order of first appearance. No level is one group.
func split(cpus []cpu, level Level) (groups [][]cpu) {
	index := map[string]int{}
	for _, c := range cpus {
		i, seen := index[c.parts[level]]
		if !seen {
			i, index[c.parts[level]] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], c)
	}
	return groups
}

func ids(cpus []cpu) []int {
	numbers := make([]int, len(cpus))
	for i, c := range cpus {
		numbers[i] = c.id
	}
	return numbers
}
