package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
	"github.com/ompi-go/ompi-go/params/mca"
)

func TestEveryCaseGivesATime(t *testing.T) {
	args := []string{"-n", "3", e2e.Build(t, "./cmd/mpibench-go"), "--touch", "--round", "100us"}
	for _, c := range cases {
		args = append(args, c.name+":8")
	}
	out := e2e.Mpirun(t, args...).Run().OK().Stdout
	if times := regexp.MustCompile(`(?m)^\w+:8 +[0-9.]*[1-9][0-9.]* us$`).FindAllString(out, -1); len(times) != len(cases) {
		t.Errorf("%d times for %d cases:\n%s", len(times), len(cases), out)
	}
	e2e.Command(t, args[2], "pingpang").Run().Exits(1, `no case "pingpang"`)
}

func TestEveryWideCaseGivesATime(t *testing.T) {
	program := e2e.Build(t, "./cmd/mpibench-go")
	out := e2e.Mpirun(t, "-n", "3", program, "--wide", "--round", "10us", "all").Run().OK().Stdout
	if times, want := regexp.MustCompile(`(?m)^\w+:\d+ +[0-9.]*[1-9][0-9.]* us$`).FindAllString(out, -1), allCases(true); len(times) != len(want) {
		t.Errorf("%d times for %d cases:\n%s", len(times), len(want), out)
	}
	e2e.Mpirun(t, "-n", "2", program, "--wide", "halo:99999999").Run().Exits(1, "on 2 ranks it takes 8 to")
}

func TestTuningWritesRulesThatLoad(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rules")
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		if err := (tuner{path: path, largest: 200, round: time.Microsecond}).run(world); err != nil {
			t.Fatal(err)
		}
	}, mpi.WithComponents(trialFactory))
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		if sum, err := mpi.AllreduceOne(world, world.Rank(), mpi.Sum); sum != 3 || err != nil {
			t.Errorf("got %d, %v", sum, err)
		}
	}, mpi.WithParam("coll", "^shm"), mpi.WithParam("coll_tuned_dynamic_rules_filename", path))
}

// The order in which a user's operator sees the ranks tells the algorithms apart.
func TestATrialRunsTheAlgorithmThatItNames(t *testing.T) {
	nest := mpi.NewOp(func(in, inout [][32]byte) {
		text := func(b [32]byte) string { return strings.TrimRight(string(b[:]), "\x00") }
		copy(inout[0][:], "("+text(in[0])+text(inout[0])+")")
	}, false)
	mpitest.Run(t, 4, func(t testing.TB, world *mpi.Comm) {
		shapes := map[[32]byte]bool{}
		for _, algorithm := range []mca.Choice{{Value: 1}, {Value: 3}} {
			trial, err := onTrial(world, coll.Allreduce, algorithm)
			if err != nil {
				t.Fatal(err)
			}
			shape, err := mpi.AllreduceOne(trial, [32]byte{byte('a' + world.Rank())}, nest)
			if err != nil {
				t.Fatal(err)
			}
			shapes[shape] = true
		}
		if len(shapes) != 2 {
			t.Errorf("a linear fold and recursive doubling gave the same shape: %v", shapes)
		}
	}, mpi.WithComponents(trialFactory))
}
