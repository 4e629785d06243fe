package params_test

import (
	"errors"
	"fmt"
	"time"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
	"github.com/ompi-go/ompi-go/params"
)

// tree is a coll component that has parameters, and so far no algorithm.
type tree struct {
	fanout, segment int
	patience        time.Duration
}

func newTree(scope *params.Scope) coll.Component {
	t := tree{
		fanout:   scope.Int("fanout", 2, "Children of each rank", params.Range(1, 32), params.Uniform()),
		segment:  scope.Size("segment", 64<<10, "Bytes that are passed on at a time", params.Level(5)),
		patience: scope.Duration("patience", time.Second, "How long to wait for a child"),
	}
	if t.segment%8 != 0 {
		scope.Reject("segment", errors.New("it must be a multiple of 8"))
	}
	return t
}

func (t tree) Open(*framework.Host) error {
	fmt.Println("fanout", t.fanout, "segment", t.segment, "patience", t.patience)
	return nil
}

func (tree) Module(coll.Comm) (coll.Module, error) {
	return nil, framework.Decline("it has no algorithm")
}
func (tree) Close() error { return nil }

// A component declares its parameters, and a program sets two of them.
func Example() {
	factory := coll.Framework.Factory(framework.Info{Name: "tree"}, newTree)
	mpitest.Main(1, (*mpi.Comm).Barrier, mpi.WithComponents(factory),
		mpi.WithParam("coll_tree_segment", "4k"), mpi.WithParam("coll_tree_patience", "90"))

	_, err := mpi.Init(mpi.WithComponents(factory), mpi.WithParam("coll_tree_fanout", "64"), mpi.WithParam("coll_tree_segment", "100"))
	fmt.Println(err)
	// Output:
	// fanout 2 segment 4096 patience 1m30s
	// Init: invalid argument: WithParam("coll_tree_fanout", "64"): out of range; allowed: an integer from 1 to 32
	// WithParam("coll_tree_segment", "100"): it must be a multiple of 8
}
