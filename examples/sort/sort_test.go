package main

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func TestAgreesWithASerialSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys := func(n int, below uint64) []uint64 {
		list := make([]uint64, n)
		for i := range list {
			list[i] = random.Uint64N(below)
		}
		return list
	}
	for name, input := range map[string][][]uint64{
		"one rank":    {keys(100, 1<<60)},
		"uneven":      {keys(5000, 1<<60), nil, keys(3, 1<<60), keys(700, 1000), keys(1, 5)},
		"equal keys":  {keys(500, 1), keys(500, 2), keys(500, 1)},
		"no key":      {nil, nil, nil},
		"a lone rank": {nil, nil, keys(2, 9)},
	} {
		want := slices.Sorted(slices.Values(slices.Concat(input...)))
		parts := make([][]uint64, len(input))
		mpitest.Run(t, len(input), func(t testing.TB, world *mpi.Comm) {
			var err error
			if parts[world.Rank()], err = sampleSort(world, input[world.Rank()]); err == nil {
				err = verify(world, input[world.Rank()], parts[world.Rank()])
			}
			if err != nil {
				t.Fatal(name, err)
			}
		})
		if !slices.Equal(slices.Concat(parts...), want) {
			t.Errorf("%s: the keys are not those of a serial sort", name)
		}
	}
}

func TestVerifyFindsFaults(t *testing.T) {
	before := [][]uint64{{1, 4}, {}, {2, 3}}
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		for _, bad := range []struct {
			after [][]uint64
			words string
		}{
			{[][]uint64{{1, 3}, {}, {2, 4}}, "out of order"},
			{[][]uint64{{2, 1}, {3}, {4}}, "out of order"},
			{[][]uint64{{1, 1}, {4}, {4}}, "lost or changed"},
		} {
			if err := verify(world, before[world.Rank()], bad.after[world.Rank()]); err == nil || !strings.Contains(err.Error(), bad.words) {
				t.Errorf("%v gave %v", bad.after, err)
			}
		}
	})
}

func TestAsAJob(t *testing.T) {
	out := e2e.Mpirun(t, "-n", "3", e2e.Build(t, "./examples/sort"), "-keys", "50000").Run().OK().Stdout
	if !strings.Contains(out, "sorted 150000 keys") || !strings.Contains(out, "none is lost") {
		t.Error(out)
	}
}
