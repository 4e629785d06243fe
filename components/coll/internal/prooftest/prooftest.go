// Package prooftest holds the sizes at which the built-in collective components
// are proved. Under the race detector, which has nothing to find in pure
// functions, and with -short, it gives only a sample of them.
package prooftest

import (
	"runtime/debug"
	"testing"

	"github.com/ompi-go/ompi-go/framework/coll/colltest"
)

// Main runs the tests with a lazier collector, since a proof is mostly garbage.
func Main(m *testing.M) {
	debug.SetGCPercent(400)
	m.Run()
}

// Sample reports whether to prove only a few cases.
func Sample() bool { return race || testing.Short() }

// Small returns the communicators of 1 to 33 ranks.
func Small() []colltest.Comm {
	if Sample() {
		return []colltest.Comm{{Size: 1}, {Size: 2}, {Size: 6}}
	}
	var comms []colltest.Comm
	for size := 1; size <= 33; size++ {
		comms = append(comms, colltest.Comm{Size: size})
	}
	return comms
}

// Large returns the options for 1,000 and 4,096 ranks, or for 256 if the
// algorithm is quadratic: a ring or an all-to-all pattern.
func Large(quadratic bool) colltest.Options {
	// The root is far from rank 0, and sits out when 1,000 ranks fold to 512.
	opts := colltest.Options{Roots: []int{777}, Bytes: []int{5003 * 8}, Comms: []colltest.Comm{{Size: 1000}, {Size: 4096}}}
	switch {
	case Sample():
		opts.Comms = []colltest.Comm{{Size: 40}}
	case quadratic:
		opts.Comms = []colltest.Comm{{Size: 256}}
	}
	return opts
}
