package core

import (
	"fmt"
	"sort"
	"strconv"
	"sync"

	"github.com/ompi-go/ompi-go/internal/core/ranks"
)

// The names of process sets. A number follows those of nodes and programs.
const (
	PsetWorld = "mpi://WORLD"
	PsetSelf  = "mpi://SELF"

	nodePset    = "ompi-go://node/"
	programPset = "ompi-go://app/"
)

// programKey is put by each rank whose program is not the first.
const programKey = "app"

// Pset is a process set.
type Pset struct {
	Name    string
	Members ranks.List
}

// psets are made on first use, since they cost questions to the launcher.
type psets struct {
	once sync.Once
	all  []Pset
	err  error
}

// publishProgram must follow the first fence: mpirun-go takes a rank that asks for its
// appnum before that for one of another MPI library.
func (j *Instance) publishProgram() error {
	if j.Size == 1 {
		return nil
	}
	if n, _ := j.AppNum(); n > 0 {
		return j.modex.Put(programKey, []byte(strconv.Itoa(n)))
	}
	return nil
}

// Psets returns the process sets, in the same order on all ranks. Call it without the lock.
func (j *Instance) Psets() ([]Pset, error) {
	p := &j.psets
	p.once.Do(func() {
		p.all = []Pset{{PsetWorld, ranks.Range(0, j.Size)}, {PsetSelf, ranks.Range(j.Rank, 1)}}
		nodes := make([][]int, j.Topology.Nodes())
		for rank := range j.Size {
			nodes[j.Topology.Node(rank)] = append(nodes[j.Topology.Node(rank)], rank)
		}
		for n, members := range nodes {
			p.all = append(p.all, Pset{nodePset + strconv.Itoa(n), ranks.Of(members)})
		}
		program := func(rank int) string {
			value, _, err := j.modex.Get(j.modex.Self().Peer(rank), programKey)
			if err != nil {
				p.err = fmt.Errorf("asking the launcher for the program of rank %d: %w", rank, err)
			}
			return string(value)
		}
		// Every launcher gives a program's ranks consecutive numbers.
		for first, n := 0, 0; first < j.Size && p.err == nil; n++ {
			own := program(first)
			size := 1 + sort.Search(j.Size-first-1, func(i int) bool { return program(first+1+i) != own })
			// A spawn's hints may give a later program the same number, and then the search can overshoot.
			for i := 1; i < size && j.process.parent != ""; i++ {
				if program(first+i) != own {
					size = i
				}
			}
			p.all, first = append(p.all, Pset{programPset + strconv.Itoa(n), ranks.Range(first, size)}), first+size
		}
	})
	return p.all, p.err
}
