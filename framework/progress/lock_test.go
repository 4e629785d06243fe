package progress

import (
	"sync"
	"sync/atomic"
	"testing"
)

// No goroutine ever pauses, so there is no lull, and each would go on for ever if another were starved.
func TestEveryContenderGetsTheLock(t *testing.T) {
	const goroutines, turns = 8, 20
	for _, opts := range []Options{{}, {InProcess: true}} {
		e := New(opts)
		var wg sync.WaitGroup
		var served atomic.Int32
		holder, overlaps := 0, 0
		for g := range goroutines {
			wg.Go(func() {
				for mine := 0; served.Load() < goroutines; {
					e.Lock()
					holder = g
					if e.Poll(); holder != g {
						overlaps++
					}
					e.Unlock()
					if mine++; mine == turns {
						served.Add(1)
					}
				}
			})
		}
		wg.Wait()
		e.Close()
		if overlaps > 0 || e.contended() {
			t.Errorf("%+v: two held the lock %d times, and %d contenders are left", opts, overlaps, e.contenders.Load())
		}
	}
}
