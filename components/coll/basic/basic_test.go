package basic_test

import (
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/components/coll/basic"
	"github.com/ompi-go/ompi-go/components/coll/internal/prooftest"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/coll/colltest"
)

func TestMain(m *testing.M) { prooftest.Main(m) }

// Each operation is checked alone, so that one that is declined fails.
func TestEveryOperationIsProved(t *testing.T) {
	for op := range coll.NumOps {
		t.Run(op.String(), func(t *testing.T) {
			check := func(opts colltest.Options) {
				t.Helper()
				opts.Ops = []coll.Op{op}
				if err := colltest.Check(basic.Factory(), opts); err != nil {
					t.Error(err)
				}
			}
			check(colltest.Options{Comms: append(prooftest.Small(), colltest.Layout("ABBABC")), Bytes: []int{0, 24}})
			check(prooftest.Large(slices.Contains([]coll.Op{coll.Alltoall, coll.Alltoallv, coll.Alltoallw}, op)))
			if op != coll.Scan && op != coll.Exscan && !op.Neighborhood() {
				check(colltest.Options{Comms: intercommunicators()})
			}
		})
	}
}

func intercommunicators() []colltest.Comm {
	var comms []colltest.Comm
	for _, size := range []int{1, 2, 3, 7} {
		for _, remote := range []int{1, 2, 5, 7} {
			comms = append(comms, colltest.Comm{Size: size, RemoteSize: remote})
		}
	}
	return comms
}
