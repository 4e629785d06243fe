package node

import (
	"fmt"
	"slices"

	"github.com/ompi-go/ompi-go/internal/hw"
)

// A Binding says which CPUs each rank of a host may use. The zero Binding leaves ranks free.
type Binding struct {
	To     hw.Level // each rank gets parts of this kind, in turn, starting over when all are taken
	Width  int      // how many parts a rank gets; 0 means 1
	Across hw.Level // when set, consecutive ranks go to different parts of this kind
}

// assign deals out the host's CPUs. It returns those of each rank, or nil for a rank that is free.
func (b Binding) assign(host hw.Binding, ranks int) ([][]int, error) {
	sets := make([][]int, ranks)
	if b.To == "" {
		return sets, nil
	}
	if len(host.CPUs) == 0 {
		return nil, fmt.Errorf("cannot bind to a %s: only Linux binds processes to CPUs; use --bind-to none", b.To)
	}
	places := b.places(host)
	if len(places) == 0 {
		return nil, fmt.Errorf("cannot bind a rank to %d of kind %s: the host does not have that many", b.Width, b.To)
	}
	for i := range sets {
		sets[i] = places[i%len(places)]
	}
	return sets, nil
}

// places returns the sets of CPUs that ranks take in turn.
func (b Binding) places(host hw.Binding) (places [][]int) {
	domains := []hw.Binding{host}
	if b.Across != "" {
		domains = host.Split(b.Across)
	}
	width := max(1, b.Width)
	var turns [][][]int // the first place of each domain, then the second, and so on
	for _, domain := range domains {
		parts := domain.Split(b.To)
		for turn := range len(parts) / width {
			var cpus []int
			for _, part := range parts[turn*width:][:width] {
				cpus = append(cpus, part.CPUs...)
			}
			if turn == len(turns) {
				turns = append(turns, nil)
			}
			turns[turn] = append(turns[turn], cpus)
		}
	}
	return slices.Concat(turns...)
}
