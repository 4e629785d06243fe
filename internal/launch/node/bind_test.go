package node

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/hw/hwtest"
)

func checkBindings(t *testing.T, host hw.Binding, wants map[Binding]string) {
	t.Helper()
	for binding, want := range wants {
		if got := fmt.Sprint(binding.assign(host, 3)); got != want {
			t.Errorf("%+v: got %s, want %s", binding, got, want)
		}
	}
}

func TestBindingOnTwoPackagesOfTwoCoresOfTwoThreads(t *testing.T) {
	// Of each NUMA node, one core is allowed.
	checkBindings(t, hw.Binding{Sys: hwtest.Sys(), CPUs: []int{0, 2, 4, 6, 8, 10, 12, 14}}, map[Binding]string{
		{}:                                "[[] [] []] <nil>",
		{To: hw.HWThread}:                 "[[0] [2] [4]] <nil>",
		{To: hw.Core}:                     "[[0 8] [2 10] [4 12]] <nil>",
		{To: hw.NUMA}:                     "[[0 8] [2 10] [4 12]] <nil>",
		{To: hw.Core, Across: hw.Package}: "[[0 8] [4 12] [2 10]] <nil>",
		{To: hw.Core, Width: 2}:           "[[0 8 2 10] [4 12 6 14] [0 8 2 10]] <nil>",
		{To: hw.Package}:                  "[[0 2 8 10] [4 6 12 14] [0 2 8 10]] <nil>",
		{To: hw.Core, Width: 5}:           "[] cannot bind a rank to 5 of kind core: the host does not have that many",
	})
}

func TestBindingWhereSysfsIsSilent(t *testing.T) {
	checkBindings(t, hw.Binding{Sys: fstest.MapFS{}, CPUs: []int{1, 3}}, map[Binding]string{
		{To: hw.Core, Across: hw.NUMA}: "[[1] [3] [1]] <nil>",
		{To: hw.Package}:               "[[1 3] [1 3] [1 3]] <nil>",
	})
}
