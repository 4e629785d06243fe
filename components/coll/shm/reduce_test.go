package shm

import (
	"fmt"
	"testing"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/coll/colltest"
	"github.com/ompi-go/ompi-go/params"
)

// The direct algorithms run in the tests of package mpi.

// byMessages serves reductions as a team with no segment does.
type byMessages struct{}

func (byMessages) Open(*framework.Host) error { return nil }
func (byMessages) Close() error               { return nil }

func (byMessages) Module(coll.Comm) (coll.Module, error) {
	return coll.ModuleFunc(func(call *coll.Call) (coll.Plan, error) {
		if call.Size < 3 {
			return coll.Plan{}, errAlone
		}
		return coll.Plan{Algorithm: fmt.Sprint("owners ", ownersOf(call)), Schedule: foldByMessages(call)}, nil
	}), nil
}

func TestFoldByMessagesIsRight(t *testing.T) {
	opts := colltest.Options{Ops: []coll.Op{coll.Reduce, coll.Allreduce}, Roots: []int{0, 5}, Bytes: []int{0, 800, 40_008, 1 << 20}}
	for size := 3; size <= 33; size++ {
		opts.Comms = append(opts.Comms, colltest.Comm{Size: size})
	}
	factory := coll.Framework.Factory(framework.Info{Name: "fold"}, func(*params.Scope) coll.Component { return byMessages{} })
	if err := colltest.Check(factory, opts); err != nil {
		t.Error(err)
	}
	opts.Comms, opts.Roots, opts.Bytes = []colltest.Comm{{Size: maxMembers}}, []int{maxMembers - 1}, []int{800, 100_000}
	if err := colltest.Check(factory, opts); err != nil {
		t.Error(err)
	}
}

func TestPiecesAreWholeGrainsThatFitASlot(t *testing.T) {
	for _, members := range []int{2, 3, 7, 100, maxMembers} {
		for _, grain := range []int{1, 8, 12, 128, 1000, slotSize / members} {
			for _, grains := range []int{0, 1, 1000, 123_457} {
				if piece := pieceOf(grains*grain, members, grain, slotSize/members); piece < 1 || piece%grain != 0 || piece*members > slotSize {
					t.Errorf("%d members cut %d grains of %d into pieces of %d", members, grains, grain, piece)
				}
			}
		}
	}
}
