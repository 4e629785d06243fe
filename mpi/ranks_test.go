package mpi_test

import (
	"slices"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/mpi"
)

// These say where the suites' ranks run. The tests between hosts replace them.
var (
	eachRank    = eachGoroutine
	mpirun      = e2e.Mpirun
	awaitDeaths = e2e.Result.AwaitDeaths
)

// eachGoroutine runs ranks in this process that call Init and Finalize themselves,
// with an option that puts them in the job.
func eachGoroutine(t *testing.T, ranks int, body func(rank int, inJob mpi.Option)) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	world := inproc.NewWorld(make([]int, ranks))
	var all sync.WaitGroup
	for rank := range ranks {
		all.Go(func() { body(rank, func(o *core.Options) { o.World, o.Rank, o.Logs = world, rank, t.Output() }) })
	}
	all.Wait()
}

// mcaFlags returns the launcher's flags for names and values in turn.
func mcaFlags(settings []string) (flags []string) {
	for pair := range slices.Chunk(settings, 2) {
		flags = append(flags, "--mca", pair[0], pair[1])
	}
	return flags
}
