package han_test

import (
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/components/coll/basic"
	"github.com/ompi-go/ompi-go/components/coll/han"
	"github.com/ompi-go/ompi-go/components/coll/internal/prooftest"
	"github.com/ompi-go/ompi-go/components/coll/tuned"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/coll/colltest"
)

var served = []coll.Op{coll.Allgather, coll.Allgatherv, coll.Allreduce, coll.Barrier, coll.Bcast, coll.Reduce, coll.Scan}

func TestMain(m *testing.M) { prooftest.Main(m) }

func check(opts colltest.Options) error {
	if opts.Others == nil {
		opts.Others = []framework.Factory{tuned.Factory(), basic.Factory()}
	}
	return colltest.Check(han.Factory(), opts)
}

func place(size int, node, numa func(rank int) int) colltest.Comm {
	comm := colltest.Comm{Size: size}
	for rank := range size {
		comm.Nodes, comm.NUMA = append(comm.Nodes, node(rank)), append(comm.NUMA, numa(rank))
	}
	return comm
}

func blocksOf(n int) func(int) int { return func(rank int) int { return rank / n } }

func cycleOf(n int) func(int) int { return func(rank int) int { return rank % n } }

func TestEveryAlgorithmIsProved(t *testing.T) {
	var small []colltest.Comm
	for _, comm := range prooftest.Small() {
		small = append(small, place(comm.Size, blocksOf(5), blocksOf(2)), place(comm.Size, cycleOf(3), cycleOf(2)))
	}
	large := prooftest.Large(false)
	for i, comm := range large.Comms {
		large.Comms[i] = place(comm.Size, blocksOf(24), blocksOf(8))
	}
	for _, op := range served {
		t.Run(op.String(), func(t *testing.T) {
			large.Ops = []coll.Op{op}
			for _, opts := range []colltest.Options{{Ops: large.Ops, Comms: small, Bytes: []int{24}}, large} {
				if err := check(opts); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

// Every way to put five ranks on three nodes, or in two NUMA domains on each of two.
func TestEveryLayoutIsProved(t *testing.T) {
	var comms []colltest.Comm
	var grow func(layout, letters string)
	grow = func(layout, letters string) {
		if len(layout) == 5 {
			comms = append(comms, colltest.Layout(layout))
			return
		}
		for _, letter := range letters {
			grow(layout+string(letter), letters)
		}
	}
	grow("A", "ABC")
	grow("A", "AaBb")
	if prooftest.Sample() {
		comms = comms[:12]
	}
	if err := check(colltest.Options{Ops: served, Comms: comms, Bytes: []int{0, 1 << 20}}); err != nil {
		t.Error(err)
	}
}

func TestBasicAloneServesTheLevels(t *testing.T) {
	if err := check(colltest.Options{Ops: served, Others: []framework.Factory{basic.Factory()}}); err != nil {
		t.Error(err)
	}
}

func TestWhatIsServed(t *testing.T) {
	for _, c := range []struct {
		layout, numa         string
		commutative, ordered string // the algorithm of an allreduce, if there is one
	}{
		{"AABB", "true", "nodes", "nodes"},
		{"AAAB", "true", "nodes", "nodes"},
		{"ABAB", "true", "nodes", ""},
		{"AAAA", "true", "", ""},
		{"ABCD", "true", "", ""},
		{"AAaa", "true", "numa", "numa"},
		{"AaAa", "true", "numa", ""},
		{"AAaa", "false", "", ""},
	} {
		got := map[bool]string{}
		err := check(colltest.Options{
			Ops: []coll.Op{coll.Allreduce}, Comms: []colltest.Comm{colltest.Layout(c.layout)}, Params: map[string]string{"coll_han_numa": c.numa},
			Proved: func(call *coll.Call, algorithm string) { got[call.Commutative] = algorithm },
		})
		if err != nil && !strings.Contains(err.Error(), "no hierarchy") {
			t.Error(err)
		}
		if got[true] != c.commutative || got[false] != c.ordered {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
