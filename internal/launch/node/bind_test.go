package node

import (
	"fmt"
	"strconv"
	"testing"
)

func TestBindingOnTwoPackagesOfTwoCoresOfTwoThreads(t *testing.T) {
	var cpus []cpu
	for id := range 8 { // Numbered as Linux does: all first threads, then all second ones.
		cpus = append(cpus, cpu{id, map[Level]string{
			HWThread: strconv.Itoa(id), Core: strconv.Itoa(id % 4), Package: strconv.Itoa(id % 4 / 2),
		}})
	}
	for binding, want := range map[Binding]string{
		{To: HWThread}:              "[[0] [1] [2]] <nil>",
		{To: Core}:                  "[[0 4] [1 5] [2 6]] <nil>",
		{To: Core, Across: Package}: "[[0 4] [2 6] [1 5]] <nil>",
		{To: Core, Width: 2}:        "[[0 4 1 5] [2 6 3 7] [0 4 1 5]] <nil>",
		{To: Package}:               "[[0 1 4 5] [2 3 6 7] [0 1 4 5]] <nil>",
		{To: Core, Width: 5}:        "[] cannot bind a rank to 5 of kind core: the host does not have that many",
	} {
		if got := fmt.Sprint(binding.share(cpus, 3)); got != want {
			t.Errorf("%+v: got %s, want %s", binding, got, want)
		}
	}
}
