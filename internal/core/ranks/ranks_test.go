package ranks

import (
	"slices"
	"testing"
)

func TestListAgreesWithItsSlice(t *testing.T) {
	for _, procs := range [][]int{{}, {3}, {2, 5, 8}, {4, 2, 0}, {1, 1, 1}, {0, 0, 1}, {3, 0, 7, 1}} {
		l := Of(procs)
		if !slices.Equal(l.Procs(), procs) {
			t.Errorf("%v became %v", procs, l.Procs())
		}
		for proc := range 12 {
			if got := l.Rank(proc); got != slices.Index(procs, proc) {
				t.Errorf("%v has %d at %d", procs, proc, got)
			}
		}
	}
}
