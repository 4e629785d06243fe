package progress

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// mailbox is a Source that rings only when it has been armed, as a BTL does.
type mailbox struct {
	engine *Engine
	work   chan func()
	armed  atomic.Bool
	polls  atomic.Int64
}

func newMailbox(t *testing.T, opts Options) *mailbox {
	m := &mailbox{engine: New(opts), work: make(chan func(), 100)}
	t.Cleanup(m.engine.Close)
	m.engine.Lock()
	defer m.engine.Unlock()
	m.engine.Watch(m)
	return m
}

func (m *mailbox) Arm() { m.armed.Store(true) }

func (m *mailbox) Poll() bool {
	m.polls.Add(1)
	select {
	case f := <-m.work:
		f()
		return true
	default:
		return false
	}
}

func (m *mailbox) ring() {
	if m.armed.Swap(false) {
		m.engine.Wake()
	}
}

func (m *mailbox) send(f func()) {
	m.work <- f
	m.ring()
}

type flag struct{ atomic.Bool }

func (f *flag) Holds() bool { return f.Load() }

// A lost wake-up shows as a hang.
func TestNoWakeUpIsLost(t *testing.T) {
	for name, opts := range map[string]Options{
		"sleeping at once": {}, "spinning": {Spin: 100 * time.Microsecond}, "crowded": {Crowded: true}, "in process": {InProcess: true},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMailbox(t, opts)
			var served atomic.Int64
			var all sync.WaitGroup
			const goroutines, rounds = 4, 200
			for g := range uint64(goroutines) {
				all.Go(func() {
					random := rand.New(rand.NewPCG(g, 0))
					for range rounds {
						waitOnce(m, random.IntN(4), time.Duration(random.IntN(3)*random.IntN(100))*time.Microsecond, &served)
					}
				})
			}
			all.Wait()
			if served.Load() != goroutines*rounds {
				t.Errorf("%d waits ended after their event, want %d", served.Load(), goroutines*rounds)
			}
		})
	}
}

// waitOnce waits in one of four ways for something that happens after a delay.
func waitOnce(m *mailbox, way int, delay time.Duration, served *atomic.Int64) {
	var event Event
	var happened flag
	background := make(chan struct{})
	fire := func() {
		happened.Store(true)
		event.Fire()
		close(background)
	}
	time.AfterFunc(delay, []func(){
		func() { m.send(fire) },
		func() { m.engine.Post(fire) },
		func() { happened.Store(true); m.ring() },
		func() { m.send(fire) },
	}[way])
	if way == 3 {
		<-background
	} else {
		m.engine.Lock()
		if way == 2 {
			m.engine.WaitUntil(&happened)
		} else {
			m.engine.Wait(&event)
		}
		m.engine.Unlock()
	}
	if happened.Load() {
		served.Add(1)
	}
}

func TestAWaiterStopsPolling(t *testing.T) {
	m := newMailbox(t, Options{Spin: time.Millisecond})
	var event Event
	var waiter sync.WaitGroup
	waiter.Go(func() {
		m.engine.Lock()
		defer m.engine.Unlock()
		m.engine.Wait(&event)
	})
	defer waiter.Wait()
	defer m.send(event.Fire)
	for range 200 {
		before := m.polls.Load()
		time.Sleep(50 * time.Millisecond)
		if before > 0 && m.polls.Load() == before && m.armed.Load() {
			return
		}
	}
	t.Error("the engine polls for ever")
}

// The clock of a bubble stands still while any goroutine runs, so a spin that
// only the clock ends would never end.
func TestSpinsEndInABubble(t *testing.T) {
	for _, opts := range []Options{{InProcess: true}, {Spin: time.Millisecond}, {Spin: time.Millisecond, Crowded: true}} {
		synctest.Test(t, func(t *testing.T) {
			m := newMailbox(t, opts)
			served := false
			m.engine.Post(func() { served = true })
			if synctest.Wait(); !served || !m.armed.Load() {
				t.Errorf("with %+v, served: %v, armed: %v; want both", opts, served, m.armed.Load())
			}

			var waits atomic.Int64
			if waitOnce(m, 0, time.Hour, &waits); waits.Load() != 1 {
				t.Errorf("with %+v, a wait ended before its event", opts)
			}
		})
	}
}
