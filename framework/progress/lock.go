package progress

// The lock is a futex-style mutex of our own, for two things that sync.Mutex
// does not offer together: both fast paths inline to one atomic instruction, and
// its holder can see that somebody is waiting.
//
// Ordering rule: a contender swaps in wanted before it sleeps, and whoever swaps
// wanted out leaves a token in released. So a sleeper is never forgotten, and the
// one that wakes passes the duty on by taking the lock as wanted.
const (
	free int32 = iota
	held
	wanted

	// contenderSpins is about as long as a call that does not wait holds the lock.
	contenderSpins = 1024
)

// Lock takes the session's lock.
func (e *Engine) Lock() {
	if !e.lock.CompareAndSwap(free, held) {
		e.contend()
	}
}

// Unlock releases the session's lock.
func (e *Engine) Unlock() {
	if e.lock.Swap(free) == wanted {
		e.release()
	}
}

func (e *Engine) tryLock() bool { return e.lock.CompareAndSwap(free, held) }

// contended tells the holder that another goroutine may be waiting.
func (e *Engine) contended() bool { return e.lock.Load() == wanted }

func (e *Engine) contend() {
	for e.lock.Swap(wanted) != free {
		spins := contenderSpins
		for ; spins > 0 && e.lock.Load() != free; spins-- {
		}
		if spins == 0 {
			<-e.released
		}
	}
}

//go:noinline
func (e *Engine) release() {
	select {
	case e.released <- struct{}{}:
	default:
	}
}
