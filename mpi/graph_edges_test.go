package mpi

import (
	"errors"
	"math"
	"slices"
	"testing"
)

func TestEdgesPastTheLimitAreRefused(t *testing.T) {
	if total, err := boundEdges([]int{1, maxEdges - 1}); total != maxEdges || err != nil {
		t.Errorf("at the limit: got %d, %v", total, err)
	}
	for _, bad := range []int{-1, maxEdges, math.MaxInt} {
		counts := []int{1, bad, 2}
		if total, err := boundEdges(counts); total != 3 || !errors.Is(err, ErrTopology) || !slices.Equal(counts, []int{1, 0, 2}) {
			t.Errorf("with %d: got %d of %v, %v", bad, total, counts, err)
		}
	}
}
