//go:build cluster && linux

package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// hasRows takes patterns in which a space stands for any number.
func hasRows(t *testing.T, r e2e.Result, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(`(?m)^ +` + strings.ReplaceAll(pattern, " ", " +")).MatchString(r.Stderr) {
			t.Errorf("no row is %s in\n%s", pattern, r)
		}
	}
}

// eventsIn counts a trace's events by their phase and name. A span counts as X, though it may have come in two parts.
func eventsIn(t *testing.T, path string) map[string]int {
	t.Helper()
	var trace struct{ TraceEvents []struct{ Ph, Name string } }
	text, err := os.ReadFile(path)
	if err = errors.Join(err, json.Unmarshal(text, &trace)); err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for _, e := range trace.TraceEvents {
		counts[strings.Replace(e.Ph, "E", "X", 1)+" "+e.Name]++
	}
	return counts
}

func TestProfileAndTraceOfC(t *testing.T) {
	program, trace := filepath.Join(t.TempDir(), "late"), filepath.Join(t.TempDir(), "trace.json")
	e2e.Command(t, e2e.Need(t, "mpicc.mpich"), "-w", "-g", "-O2", "-o", program, "testdata/late.c").Run().OK()
	rows := []string{
		`MPI_Irecv testdata/late.c:10 4000 62.5 KiB 2 `,
		`MPI_Isend testdata/late.c:11 4000 62.5 KiB 2 `,
		`MPI_Waitall testdata/late.c:12 4000 0 B 2 .* [1-9]\d+% rank [01] on `,
		`MPI_Allgather testdata/late.c:31 2 8 B 2 .*\(rank 0\) [1-9]\d+% rank 1 on `,
		`MPI_Allgatherv testdata/late.c:36 2050 4 MiB 2 `,
		`halo <&> 2 2 `,
	}
	onEachTransport(t, ".", []string{"-n", "2", "--profile", program}, func(t *testing.T, r e2e.Result) { hasRows(t, r, rows...) })

	t.Run("Hydra", func(t *testing.T) {
		hasRows(t, hydra(t, "-n", "2", "-genv", "OMPI_MCA_mpi_profile", "1", "-genv", "OMPI_MCA_mpi_trace", trace, program).Run().OK(), rows...)
		if n := eventsIn(t, trace); n["X MPI_Isend"] != 4000 || n["s message"] != 4000 || n["f message"] != 4000 || n["X halo <&>"] != 2 {
			t.Errorf("the events are %v", n)
		}
	})
	for how, code := range map[string]int{"abort": 3, "kill": 137} {
		t.Run(how, func(t *testing.T) {
			mpirun(t, "-n", "2", "--trace", trace, program, how).Run().Exits(code)
			if n := eventsIn(t, trace); n["X MPI_Isend"] < 3000 || n["X MPI_Allgather"] != 0 {
				t.Errorf("the events are %v", n)
			}
		})
	}
	t.Run("bad names", func(t *testing.T) {
		mpirun(t, "-n", "2", "--trace", program, program).Run().Exits(2, "is a program")
		if r := mpirun(t, "-n", "2", "--trace", trace+"/no.json", program).Run(); r.Code == 0 || !strings.Contains(r.Stderr, "the trace cannot be written") {
			t.Error(r)
		}
	})
}

func TestProfileOfPython(t *testing.T) {
	const script = `import ctypes, time
from mpi4py import MPI
region = ctypes.CDLL(None).MPI_Pcontrol
region(100, b"wait")
time.sleep(0.5 * MPI.COMM_WORLD.rank)
MPI.COMM_WORLD.Barrier()
region(-100, b"wait")
for i in range(5): MPI.COMM_WORLD.Bcast(bytearray(10))`
	hasRows(t, mpirun(t, "-n", "2", "--profile", python(t), "-c", script).Run().OK(),
		`MPI_Barrier <string>:6 2 0 B 2 .* rank 1 on `, `MPI_Bcast <string>:8 10 100 B 2 `, `wait 2 2 `)
}
