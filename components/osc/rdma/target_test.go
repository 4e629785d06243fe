package rdma

import (
	"slices"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/framework/btl"
)

// detourAfter returns how many short accesses avoid frames after flushes that have waited so long.
func detourAfter(t *testing.T, waits ...time.Duration) (accesses int) {
	t.Helper()
	far := &target{link: new(btl.RemoteLink), shortSize: 64}
	for i, wait := range waits {
		if !far.prefersFrames(8) {
			t.Fatalf("access %d already takes a detour", i)
		}
		far.answeredAfter(wait)
	}
	for !far.prefersFrames(8) {
		accesses++
	}
	return accesses
}

func TestShortAccessesGoRoundATargetThatDoesNotPoll(t *testing.T) {
	const late = 100 * accessTime
	prompt := make([]time.Duration, trusted)
	for name, c := range map[string]struct {
		waits []time.Duration
		want  int
	}{
		"in time":              {prompt, 0},
		"late at once":         {[]time.Duration{late}, 100},
		"late after a few":     {[]time.Duration{0, 0, late}, 100},
		"interrupted once":     {slices.Concat(prompt, []time.Duration{late}), 0},
		"late twice in a row":  {slices.Concat(prompt, []time.Duration{late, late}), 100},
		"late for a long time": {[]time.Duration{time.Hour}, maxDetour},
	} {
		if got := detourAfter(t, c.waits...); got != c.want {
			t.Errorf("%s: %d accesses go by remote memory, want %d", name, got, c.want)
		}
	}
}
