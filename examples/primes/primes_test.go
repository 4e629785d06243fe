package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func TestEveryLayoutCountsRightWithOneTablePerNode(t *testing.T) {
	primes := e2e.Build(t, "./examples/primes")
	for options, tables := range map[string]int{
		"-n 1":                            1,
		"-n 4":                            1,
		"-n 4 --mca topo_virtual_nodes 2": 2,
		"-n 3 --mca btl tcp":              3,
		"-n 3 --mca btl portals4":         3,
	} {
		out := e2e.Mpirun(t, append(strings.Fields(options), primes, "-below", "10000000")...).Run().OK().Stdout
		if want := fmt.Sprintf("664579 primes below 10000000 (chunks: 39, copies of the table: %d)", tables); !strings.Contains(out, want) {
			t.Errorf("%s printed:\n%swant: %s", options, out, want)
		}
	}
}
