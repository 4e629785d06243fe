package mpi

import (
	"math"
	"testing"
)

func TestCPUShare(t *testing.T) {
	none := math.Inf(1)
	for name, c := range map[string]struct {
		own, users []int
		quota      float64
		want       int
	}{
		"bound to its own":     {[]int{2, 3}, []int{1, 1, 1, 1}, none, 2},
		"three ranks on six":   {[]int{0, 1, 2, 3, 4, 5}, []int{3, 3, 3, 3, 3, 3}, none, 2},
		"one CPU is shared":    {[]int{0, 1, 2}, []int{1, 1, 2, 1}, none, 2},
		"more ranks than CPUs": {[]int{0, 1}, []int{8, 8}, none, 1},
		"under a quota":        {[]int{0, 1, 2, 3}, []int{1, 1, 1, 1}, 2.5, 2},
	} {
		if got := cpuShare(c.own, c.users, c.quota); got != c.want {
			t.Errorf("%s: got %d CPUs, want %d", name, got, c.want)
		}
	}
}
