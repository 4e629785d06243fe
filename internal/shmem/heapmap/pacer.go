package heapmap

import (
	"runtime"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	// slack is how many bytes are not worth a collection.
	slack = 16 << 20
	// maxAbandoned keeps far below vm.max_map_count, of which each mapping takes two.
	maxAbandoned = 256

	period = 50 * time.Millisecond
)

// pacer starts the collections that the runtime would put off, since it takes a
// block for ordinary data. It would let as much garbage pile up as is mapped, in
// every rank of a node. Nor does it know that a block, however small, keeps a
// whole file in memory.
type pacer struct {
	mu        sync.Mutex
	mapped    int // bytes
	pinned    int // the bytes that the abandoned mappings keep in memory
	abandoned int // since the last collection from here
	watching  bool
}

// collector belongs to the process, as the heap does.
var collector pacer

// Abandon says that the library is done with n results of Map, which keep the
// given bytes of shared memory for as long as the application can reach one.
func Abandon(n, bytes int) {
	collector.mu.Lock()
	defer collector.mu.Unlock()
	collector.abandoned += n
	collector.pinned += bytes
	collector.watch()
}

func (p *pacer) addMapped(bytes int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.mapped += bytes
	p.watch()
}

// watch has the heap looked at now and then, while much is at stake. It needs mu.
func (p *pacer) watch() {
	if p.watching || p.mapped == 0 || max(p.mapped, p.pinned) < slack {
		return
	}
	p.watching = true
	time.AfterFunc(period, func() {
		p.reclaim()
		p.mu.Lock()
		defer p.mu.Unlock()
		p.watching = false
		p.watch()
	})
}

// reclaim collects garbage if that is due.
func (p *pacer) reclaim() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.abandoned >= maxAbandoned || max(p.mapped, p.pinned) >= slack && p.due() {
		p.abandoned, p.pinned = 0, 0
		runtime.GC() // under mu, so that Map waits for a collection that is under way
	}
}

func (p *pacer) due() bool {
	samples := []metrics.Sample{
		{Name: "/gc/scan/total:bytes"}, {Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/gogc:percent"},
	}
	metrics.Read(samples)
	value := func(i int) int { return int(samples[i].Value.Uint64()) }
	scanned, live, allocated, percent := value(0), value(1), value(2), value(3)
	if p.pinned >= max(slack, scanned) { // what may be gained outweighs the work
		return true
	}
	return percent >= 0 && allocated-live >= max(slack, (live-p.mapped)/100*percent)
}
