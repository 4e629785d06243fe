package mpi_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
)

// The proofs follow schedules with symbols. This runs each of them with data:
// round n forces algorithm n of every operation that has so many.
// Non-commutative operators are among the variants, and must keep rank order.
func TestEveryForcedAlgorithmAgreesWithTheModel(t *testing.T) {
	algorithms := map[string]int{
		"allgather": 8, "allgatherv": 7, "allreduce": 7, "alltoall": 5, "alltoallv": 2, "barrier": 6, "bcast": 9,
		"exscan": 2, "gather": 3, "reduce": 8, "reduce_scatter": 4, "reduce_scatter_block": 4, "scan": 2, "scatter": 3,
	}
	for segment, sizes := range map[string][]int{"40": {0, 700, scaled(4201, 1100)}, "200": {333, 334}} {
		for round := range 9 {
			settings := slices.Clone(stacks["tuned"])
			for op, count := range algorithms {
				settings = append(settings, "coll_tuned_"+op+"_algorithm", fmt.Sprint(1+round%count))
			}
			for _, op := range []string{"allreduce", "bcast", "reduce"} {
				settings = append(settings, "coll_tuned_"+op+"_algorithm_segmentsize", segment)
			}
			t.Run(fmt.Sprintf("%d/segments of %s", round+1, segment), func(t *testing.T) {
				runUnchecked(t, "AAAAAA", func(t testing.TB, c *mpi.Comm) { checkCollectives(t, c, 0, allForms, sizes...) }, settings...)
			})
		}
	}
}

func TestRanksMustHaveTheSameRules(t *testing.T) {
	const ring = "1  2 1  1 1  0 4 0 0"
	for other, same := range map[string]bool{ring + " # a copy": true, "1  2 1  1 1  0 3 0 0": false} {
		paths := []string{filepath.Join(t.TempDir(), "rules"), filepath.Join(t.TempDir(), "rules")}
		must(t, os.WriteFile(paths[0], []byte(ring), 0o600))
		must(t, os.WriteFile(paths[1], []byte(other), 0o600))
		eachRank(t, 2, func(rank int, inJob mpi.Option) {
			s, err := mpi.Init(inJob, mpi.WithParam("coll_tuned_dynamic_rules_filename", paths[rank]))
			if !same {
				wantClass(t, err, mpi.ErrNotSame)
				wantWords(t, err, "coll_tuned_dynamic_rules_filename")
				return
			}
			must(t, err)
			must(t, s.Finalize())
		})
	}
}
