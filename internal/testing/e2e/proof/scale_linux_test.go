package proof

import (
	"slices"
	"strconv"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/internal/testing/e2e/proof/usage"
)

// The stages of the app's "scale".
const (
	twoPeers = iota
	tenPeers
	afterCollectives
	stages
)

func TestMemoryFollowsThePeersInUseUpTo128Processes(t *testing.T) {
	heavy(t)
	const small, large = 12, 128
	few, many := footprints(t, small), footprints(t, large)

	// What a rank keeps for a process that it never talks to is some words in tables,
	// and a doorbell. Rings are smaller on a larger node, so they are judged apart.
	const strangers, perStranger = large - small, 512
	for stage, peers := range []int{twoPeers: 2, tenPeers: 10} {
		a, b := few[stage], many[stage]
		connections := 2*peers + strangers/10 // two ranks connect only once one finds the other asleep
		if b.Heap > a.Heap+strangers*perStranger || b.Shared > a.Shared+strangers*perStranger ||
			b.Descriptors > a.Descriptors+connections || b.Goroutines > a.Goroutines+connections {
			t.Errorf("with the same peers, a rank has grown from %+v to %+v", a, b)
		}
	}
	perPeer := (many[tenPeers].Shared - many[twoPeers].Shared) / 8
	if many[twoPeers].Shared > 4*perPeer { // theirs, its own pool, and the doorbells
		t.Errorf("two peers take %d bytes of shared memory, but each further one %d", many[twoPeers].Shared, perPeer)
	}
	if grown := many[afterCollectives].Shared - many[tenPeers].Shared; grown > large/4*perPeer {
		t.Errorf("an Allreduce and a Split take %d bytes of shared memory, and a peer %d", grown, perPeer)
	}
}

// footprints returns what the median rank holds at each stage.
func footprints(t *testing.T, ranks int) (medians [stages]usage.Sample) {
	out := e2e.Mpirun(t, "-n", strconv.Itoa(ranks), e2e.Build(t, app), "scale").Setenv("GOMAXPROCS=2").Run().OK().Stdout
	for stage := range medians {
		all := samples(t, out, stage, ranks)
		slices.SortFunc(all, func(a, b usage.Sample) int { return a.Heap + a.Shared - b.Heap - b.Shared })
		medians[stage] = all[ranks/2]
		t.Logf("%d ranks: median %+v\n  largest %+v", ranks, medians[stage], all[ranks-1])
	}
	return medians
}
