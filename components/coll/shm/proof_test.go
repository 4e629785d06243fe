package shm_test

import (
	"testing"

	"github.com/ompi-go/ompi-go/components/coll/internal/prooftest"
	"github.com/ompi-go/ompi-go/components/coll/shm"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/coll/colltest"
)

// Only the reductions have a schedule: the one that they take until there is a segment.
func TestTheFallbacksAreProved(t *testing.T) {
	opts := colltest.Options{Comms: prooftest.Small(), Roots: []int{0, 5}, Bytes: []int{0, 24, 300_008}}
	opts.Ops = []coll.Op{coll.Reduce, coll.Allreduce, coll.ReduceScatter, coll.ReduceScatterBlock, coll.Scan, coll.Exscan}
	if err := colltest.Check(shm.Factory(), opts); err != nil {
		t.Error(err)
	}
}
