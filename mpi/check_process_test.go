package mpi_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func TestCheckEndsTheJob(t *testing.T) {
	t.Parallel()
	program := e2e.Build(t, "./mpi/testdata/mistakes")
	source, err := os.ReadFile("testdata/mistakes/main.go")
	must(t, err)
	at := func(comment string) string {
		i := slices.IndexFunc(strings.Split(string(source), "\n"), func(line string) bool { return strings.HasSuffix(line, " // "+comment) })
		return fmt.Sprintf(", at mistakes/main.go:%d", i+1)
	}
	run := func(t *testing.T, args ...string) e2e.Result {
		return e2e.Mpirun(t, append([]string{"-n", "3", "--mca", "mpi_check_deadlock_time", "50ms"}, args...)...).Run()
	}
	for mistake, words := range map[string][]string{
		"reuse":            {"rank 0", "the buffer of Isend" + at("reuse") + ", was changed"},
		"one-inbox":        {"Irecv" + at("second inbox") + ", writes memory that Irecv" + at("first inbox")},
		"message-type":     {"from Isend" + at("sent ints") + ", to Recv" + at("received floats")},
		"bcast-type":       {"rank 0 sends Int64 where rank 1 expects Float64", at("root's ints")[1:], at("others' floats")[1:]},
		"other-collective": {"the operation differs", at("one collective")[1:], at("another")[1:]},
		"send-first":       {"are in a deadlock", "rank 2: in Send of 8 bytes to rank 0, tag 0, on world" + at("send first"), "depends on the buffering"},
		"two-of-three":     {"cycle: rank 1 waits for rank 2, which waits for rank 1", at("each other")},
		"behind-free":      {"rank 1: in Win.Free", "rank 1 aborted the job with code 1: no input file"},
	} {
		t.Run(mistake, func(t *testing.T) {
			t.Parallel()
			run(t, "--check", program, mistake).Exits(1, words...)
		})
	}
	run(t, "--tune", "debug", "--mca", "btl", "self,tcp", "--mca", "btl_tcp_if_include", "lo", program, "send-first").Exits(1, "are in a deadlock")
	run(t, "--check", "--mca", "mpi_check_buffering", "false", program, "send-first").OK()
	run(t, "--check", program, "none").OK()
}
