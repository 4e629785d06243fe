package colltest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/base/sealed"
)

// Comm describes a communicator.
type Comm struct {
	Size       int
	RemoteSize int               // of an intercommunicator
	Nodes      []int             // each rank's node; nil for one node
	NUMA       []int             // each rank's NUMA domain in its node; nil for one in each
	Info       map[string]string // its hints
	_          struct{}
}

// Layout returns the communicator with a rank for each letter. A letter is a
// node, and its two cases are that node's two NUMA domains: "AABB", "AaAa".
func Layout(letters string) Comm {
	var c Comm
	for _, letter := range letters {
		domain := 0
		if unicode.IsLower(letter) {
			domain = 1
		}
		c.Size++
		c.Nodes, c.NUMA = append(c.Nodes, int(unicode.ToUpper(letter)-'A')), append(c.NUMA, domain)
	}
	return c
}

// String describes c in a few words.
func (c Comm) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d ranks", c.Size)
	if c.RemoteSize != 0 {
		fmt.Fprintf(&text, " facing %d", c.RemoteSize)
	}
	if c.Nodes != nil && c.Size <= 40 {
		fmt.Fprintf(&text, " on nodes %v", c.Nodes)
	}
	if slices.ContainsFunc(c.NUMA, func(domain int) bool { return domain != 0 }) && c.Size <= 40 {
		fmt.Fprintf(&text, " in NUMA domains %v", c.NUMA)
	}
	return text.String()
}

// world is a communicator with all its ranks: the local group, then the remote one.
type world struct {
	comm  Comm
	views []*view
}

func newWorld(comm Comm) *world {
	w := &world{comm: comm}
	w.addGroup(comm)
	if comm.RemoteSize > 0 {
		w.addGroup(Comm{Size: comm.RemoteSize, RemoteSize: comm.Size, Info: comm.Info})
	}
	return w
}

func (w *world) addGroup(comm Comm) {
	g := &group{Comm: comm, first: len(w.views), members: map[place][]int{}}
	for rank := range comm.Size {
		v := &view{group: g, rank: rank}
		for _, level := range []coll.Group{coll.NUMA, coll.NUMALeaders, coll.Node, coll.NodeLeaders} {
			// A rank leads if it is the first of the level below.
			leaders := level == coll.NUMALeaders || level == coll.NodeLeaders
			if !leaders || len(g.members[v.place(level+1)]) == 1 {
				g.members[v.place(level)] = append(g.members[v.place(level)], rank)
			}
		}
		w.views = append(w.views, v)
	}
}

// module is a component's module on one rank, or its refusal to make one.
type module struct {
	coll.Module
	component string
	refusal   error
}

func (w *world) makeModules(stack *registry.Stack[coll.Component]) (err error) {
	defer guard(&err)
	for _, v := range w.views {
		for _, e := range stack.Usable() {
			m, err := e.Component.Module(v)
			if err != nil && !isRefusal(err) {
				return fmt.Errorf("rank %d: %s makes no module: %w", v.rank, e.Name, err)
			}
			v.modules = append(v.modules, module{m, e.Name, err})
		}
		if first := w.views[0]; len(v.added) != len(first.added) {
			return fmt.Errorf("rank 0 adds %d subgroups, but rank %d adds %d", len(first.added), v.rank, len(v.added))
		}
	}
	return nil
}

func (w *world) free() {
	for _, v := range w.views {
		for _, m := range v.modules {
			if f, ok := m.Module.(coll.Freer); ok && m.refusal == nil {
				f.Free()
			}
		}
	}
}

// team is the ranks that make a call together.
type team struct {
	*world
	level   coll.Group
	members []*view
}

// teams returns the whole world, and if it has several nodes, two of its subgroups.
func (w *world) teams() []team {
	teams := []team{{w, coll.Whole, w.views}}
	last := w.views[w.comm.Size-1]
	if w.comm.RemoteSize > 0 || last.Subgroup(coll.NodeLeaders).Size == 1 {
		return teams
	}
	for _, level := range []coll.Group{coll.NodeLeaders, coll.Node} {
		t := team{world: w, level: level}
		for _, rank := range last.Subgroup(level).Ranks {
			t.members = append(t.members, w.views[rank])
		}
		teams = append(teams, t)
	}
	return teams
}

// group is one side of a communicator.
type group struct {
	Comm
	first   int // the index of its rank 0 in the world
	members map[place][]int
}

// place names one subgroup.
type place struct {
	level      coll.Group
	node, numa int
}

// view is a communicator as one rank sees it.
type view struct {
	sealed.Mark
	group   *group
	rank    int
	added   [][]int
	modules []module
}

func (v *view) Rank() int            { return v.rank }
func (v *view) Size() int            { return v.group.Size }
func (v *view) RemoteSize() int      { return v.group.RemoteSize }
func (v *view) Process(rank int) int { return v.group.first + rank }
func (v *view) Context() uint64      { return 0 }
func (v *view) Err() error           { return nil }
func (v *view) Node(rank int) int    { return entry(v.group.Nodes, rank) }
func (v *view) NUMA(rank int) int    { return entry(v.group.NUMA, rank) }

func entry(list []int, i int) int {
	if list == nil {
		return 0
	}
	return list[i]
}

func (v *view) Info(key string) (string, bool) {
	value, ok := v.group.Info[key]
	return value, ok
}

func (v *view) place(level coll.Group) place {
	switch level {
	case coll.NodeLeaders:
		return place{level: level}
	case coll.NUMA:
		return place{level, v.Node(v.rank), v.NUMA(v.rank)}
	default:
		return place{level: level, node: v.Node(v.rank)}
	}
}

func (v *view) Subgroup(level coll.Group) coll.Subgroup {
	var ranks []int
	switch {
	case level == coll.Whole:
		return coll.Subgroup{Rank: v.rank, Size: v.Size()}
	case level < coll.FirstAdded:
		ranks = v.group.members[v.place(level)]
	case int(level-coll.FirstAdded) < len(v.added):
		ranks = v.added[level-coll.FirstAdded]
	}
	return coll.Subgroup{Rank: slices.Index(ranks, v.rank), Size: len(ranks), Ranks: ranks}
}

func (v *view) AddSubgroup(ranks []int) (coll.Group, error) {
	level := coll.FirstAdded + coll.Group(len(v.added))
	if level >= coll.MaxGroups {
		return 0, fmt.Errorf("a communicator has at most %d subgroups", coll.MaxGroups)
	}
	sorted := slices.Compact(slices.Sorted(slices.Values(ranks)))
	if len(sorted) != len(ranks) || len(sorted) > 0 && (sorted[0] < 0 || sorted[len(sorted)-1] >= v.Size()) {
		return 0, fmt.Errorf("%v are not distinct ranks of the communicator", ranks)
	}
	v.added = append(v.added, slices.Clone(ranks))
	return level, nil
}

func (v *view) FailedAllreduces() int { return 0 } // none is run

func (v *view) All(coll.Group, bool) (bool, error) {
	return false, errors.New("only a direct algorithm may call All, as it runs")
}
