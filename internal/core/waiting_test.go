package core

import (
	"math"
	"testing"
	"time"
)

func TestWaitingHeedsTheCPUsAndTheQuota(t *testing.T) {
	const ranks, spin = 5, time.Second
	for name, c := range map[string]struct {
		cpus           int
		quota          float64
		yield          bool
		oversubscribed bool
		spin           time.Duration
	}{
		"a CPU each":          {ranks, math.Inf(1), false, false, spin},
		"too few CPUs":        {2, math.Inf(1), false, true, spin},
		"enough quota":        {64, ranks, false, false, spin},
		"too little quota":    {64, ranks - 0.5, false, true, shortSpin},
		"mpi_yield_when_idle": {64, math.Inf(1), true, true, shortSpin},
	} {
		config := Config{spin: spin, yield: c.yield}
		if got := config.waitingAmong(ranks, c.cpus, c.quota); got.Crowded != c.oversubscribed || got.Spin != c.spin {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
