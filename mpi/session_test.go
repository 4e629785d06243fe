package mpi_test

import (
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
)

func wantWords(t testing.TB, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got the error %v, which should say %q", err, word)
		}
	}
}

func TestStartFailsOnAllRanksIfItFailsOnOne(t *testing.T) {
	for name, c := range map[string]struct{ param, value, words string }{
		"bad value":        {"pml_ob1_priority", "high", "pml_ob1_priority"},
		"no PML":           {"pml", "^ob1", "ob1: excluded by pml = ^ob1"},
		"unequal settings": {"topo_virtual_nodes", "2", `topo_virtual_nodes is "1" on rank 0, but "2" on rank 2`},
	} {
		t.Run(name, func(t *testing.T) {
			eachRank(t, 3, func(rank int, inJob mpi.Option) {
				opts := []mpi.Option{inJob}
				if rank == 2 {
					opts = append(opts, mpi.WithParam(c.param, c.value))
				}
				wantWords(t, second(mpi.Init(opts...)), c.words)
			})
		})
	}
}

func TestDeferredFinalizeInAPanicWaitsForNobody(t *testing.T) {
	eachRank(t, 2, func(rank int, inJob mpi.Option) {
		session, err := mpi.Init(inJob)
		if err != nil {
			t.Error(err)
			return
		}
		if rank == 1 {
			defer func() { _ = recover() }()
			defer session.Finalize() //nolint:errcheck // the point is that it returns
			panic("a bug")
		}
		for _, source := range []int{mpi.AnySource, 1} {
			wantWords(t, second(session.World().Recv(mpi.Buffer{}, source, 0)), "process failed", "rank 1")
		}
		wantWords(t, session.Finalize(), "process failed")
	})
}
