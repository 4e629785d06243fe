package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func TestEveryLayoutLearnsAlike(t *testing.T) {
	train := e2e.Build(t, "./examples/train")
	var alone []string
	for _, options := range []string{"-n 1", "-n 3", "-n 4 --mca topo_virtual_nodes 2"} {
		out := e2e.Mpirun(t, append(strings.Fields(options), train, "-steps", "160")...).Run().OK().Stdout
		lines := strings.Split(strings.TrimSpace(out), "\n")
		var right int
		if _, err := fmt.Sscanf(lines[len(lines)-1], "%d of 1000", &right); err != nil || right < 950 {
			t.Fatalf("%s did not learn:\n%s", options, out)
		}
		// Sums are rounded differently on more ranks, which takes many steps to show.
		if alone == nil {
			alone = lines
		} else if lines[1] != alone[1] {
			t.Errorf("%s printed %q, but one rank %q", options, lines[1], alone[1])
		}
	}
}
