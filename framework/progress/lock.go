package progress

import (
	"runtime"
	"time"
)

// The lock is a futex-style mutex of our own, for what sync.Mutex does not offer together:
// both fast paths inline to one atomic instruction, its holder can see that somebody is
// waiting, and a goroutine that makes call after call keeps it for a while. Passing it on
// costs more than a message does, since all the instance's cache lines follow it.
//
// Contenders wait in a queue, and only the first is awake. It takes the lock at a lull in
// the calls, or by force once its patience has run out.
//
// Ordering rule: the first contender swaps in wanted before it sleeps, and whoever swaps
// wanted out leaves a token in released. So a sleeper is never forgotten.
const (
	free int32 = iota
	held
	wanted
	watched // free, and not taken since a contender marked it so
)

const (
	// contenderSpins is about as long as a call that does not wait holds the lock.
	contenderSpins = 1024

	// For its first quickLooks a contender keeps its CPU, and looks again after lullSpins.
	quickLooks = 4
	lullSpins  = 256

	// Patience doubles whenever it runs out, and so grows only while goroutines compete for good.
	leastPatience = time.Microsecond
	mostPatience  = 256 * time.Microsecond
	// A waiter that has stepped aside delays all messages, so it has less.
	mostPollerPatience = 32 * time.Microsecond
)

// Lock takes the lock.
func (e *Engine) Lock() {
	if !e.lock.CompareAndSwap(free, held) {
		e.contend()
	}
}

// Unlock releases the lock.
func (e *Engine) Unlock() {
	if e.lock.Swap(free) == wanted {
		e.release()
	}
}

func (e *Engine) tryLock() bool { return e.lock.CompareAndSwap(free, held) }

// contended tells the holder that another goroutine waits for the lock, or is on its way to it.
func (e *Engine) contended() bool { return e.contenders.Load() != 0 }

func (e *Engine) contend() {
	if e.lock.CompareAndSwap(watched, held) {
		return
	}
	e.contenders.Add(1)
	e.queue.Lock()
	if e.acquire(e.patience) {
		e.patience /= 2
	} else {
		e.patience = min(2*e.patience+leastPatience, mostPatience)
	}
	e.contenders.Add(-1)
	e.queue.Unlock()
}

// stepAside lets other goroutines have the lock and the processor. It reports whether they
// have left off within the given time.
func (e *Engine) stepAside(patience time.Duration) (lull bool) {
	if e.lock.Swap(watched) == wanted {
		e.release()
	}
	runtime.Gosched()
	if !e.contended() && e.lock.CompareAndSwap(watched, held) {
		return true
	}
	e.contenders.Add(1)
	e.queue.Lock()
	lull = e.acquire(patience)
	e.contenders.Add(-1)
	e.queue.Unlock()
	return lull
}

// acquire takes the lock for the first contender, and reports whether that was at a lull.
func (e *Engine) acquire(patience time.Duration) (lull bool) {
	var began time.Duration
	for looks := 0; ; looks++ {
		if e.lock.Load() == watched && e.lock.CompareAndSwap(watched, held) {
			return true
		}
		if looks == quickLooks {
			began = e.pace.watch.now()
		}
		if looks >= quickLooks && timeIsUp(e.pace.watch.now()-began, patience, looks) {
			e.seize()
			return false
		}
		if e.lock.Load() == free {
			e.lock.CompareAndSwap(free, watched)
		}
		if looks < quickLooks && !e.pace.oneProc {
			for spins, state := 0, e.lock.Load(); spins < lullSpins && e.lock.Load() == state; spins++ {
			}
		} else if runtime.Gosched(); !e.pace.InProcess {
			yieldCPU()
		}
	}
}

func (e *Engine) seize() {
	for state := e.lock.Swap(wanted); state == held || state == wanted; state = e.lock.Swap(wanted) {
		spins := contenderSpins
		for ; spins > 0 && e.lock.Load() == wanted; spins-- {
		}
		if spins == 0 {
			<-e.released
		}
	}
	e.lock.Store(held)
}

//go:noinline
func (e *Engine) release() {
	select {
	case e.released <- struct{}{}:
	default:
	}
}
