package mpitest

import (
	"fmt"
	"sync"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/mpi"
)

// Main stands in for [mpi.Main] and the launcher in an Example function, which
// has no testing.TB to give to [Run]. It calls body on the given number of ranks,
// and returns when all are done. If one fails, the others' calls fail with
// [mpi.ErrProcAborted], and Main panics with the first error.
//
// Parameters are as for Run. Ranks print in any order, so end the example with
// an "Unordered output:" comment.
func Main(ranks int, body func(world *mpi.Comm) error, opts ...mpi.Option) {
	if ranks < 1 {
		panic(fmt.Errorf("mpitest.Main needs at least one rank, not %d", ranks))
	}
	world := inproc.NewWorld(make([]int, ranks))
	deadlocks := core.NewWorldWatch(ranks)
	defer deadlocks.Close()
	var all sync.WaitGroup
	for rank := range ranks {
		fail := func(err error) {
			if err != nil {
				world.Abort(fmt.Errorf("rank %d: %w", rank, err))
			}
		}
		inProcess := func(o *core.Options) { o.World, o.Rank = world, rank }
		all.Go(func() {
			deadlocks.Enter()
			session, err := mpi.Init(append(append(checked(deadlocks.Add), inProcess), opts...)...)
			if fail(err); err == nil {
				defer func() { fail(session.Finalize()) }()
				fail(body(session.World()))
			}
		})
	}
	all.Wait()
	if cause := world.Cause(); cause != nil {
		panic(cause)
	}
}
