// Package progress is an instance's one lock and its one way to wait.
//
// A goroutine that waits drives progress: it polls every [Source], first in a
// spin, then yielding the CPU in between, and at last it arms the sources and
// sleeps. Other goroutines that wait meanwhile park. When nobody waits, a
// background goroutine answers the doorbell, so peers are served while the
// application computes.
//
// Methods need the lock held unless they say otherwise.
package progress

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Source is something that must be polled to move.
type Source interface {
	// Poll does what can be done without blocking, and reports whether that
	// was anything.
	Poll() bool

	// Arm asks for one call of [Engine.Wake] as soon as Poll has work again,
	// though Poll may be called meanwhile. The engine polls after arming and
	// before it sleeps, so work that came earlier needs no call. Needless
	// calls are harmless.
	Arm()
}

// Task is work put off until the current callback has returned.
type Task interface {
	Run()
}

// Options say how an Engine waits.
type Options struct {
	Spin      time.Duration // how long a waiter stays awake with nothing moving
	Crowded   bool          // oversubscription: the node has more ranks than CPUs
	InProcess bool          // the peers are goroutines of this process
	FixedPace bool          // Crowded alone says when to offer the CPU, whatever becomes of the offers
	_         struct{}
}

// Engine drives the sources of one instance.
type Engine struct {
	lock       atomic.Int32
	hasPosted  atomic.Bool
	contenders atomic.Int32

	sources    []Source
	armers     []func()
	conditions []*conditionWait
	tasks      []Task
	spareTasks []Task
	errands    []Task

	driving    bool // some waiter is polling
	armed      bool // the sources will ring the bell
	polls      uint64
	parked     waiterList
	spare      *waiter
	spareWaits []*conditionWait
	pace       pace
	onWait     func(before, after time.Duration)

	postedMu sync.Mutex
	posted   []func()

	queue    sync.Mutex    // of the contenders
	patience time.Duration // of the next contender; queue guards it
	released chan struct{}

	bell    chan struct{}
	stop    chan struct{}
	stopped chan struct{}

	sampler sampler
}

// New returns a running Engine. The caller must Close it.
func New(opts Options) *Engine {
	e := &Engine{
		pace:     newPace(opts),
		released: make(chan struct{}, 1),
		bell:     make(chan struct{}, 1),
		stop:     make(chan struct{}),
		stopped:  make(chan struct{}),
	}
	go e.background()
	return e
}

// NewObserved is New for the engine's owner, who also gets its Observer.
func NewObserved(opts Options) (*Engine, *Observer) {
	e := New(opts)
	return e, (*Observer)(e)
}

// Close ends the background goroutine. Call it once, without the lock.
func (e *Engine) Close() {
	close(e.stop)
	<-e.stopped
}

// Watch adds a source. One that has nothing to poll yet should put this off,
// since every source costs every waiter a little.
func (e *Engine) Watch(s Source) {
	e.sources = append(e.sources, s)
	e.Nudge() // so that it gets armed
}

// Unwatch removes a source. A poll that is under way may still reach it.
func (e *Engine) Unwatch(s Source) {
	// It works on a copy: sweep may be ranging over the old slice.
	e.sources = slices.DeleteFunc(slices.Clone(e.sources), func(other Source) bool { return other == s })
}

// OnArm adds a doorbell with nothing to poll: arm is called as a Source's Arm is.
func (e *Engine) OnArm(arm func()) {
	e.armers = append(e.armers, arm)
	e.Nudge()
}

// Wake rings the doorbell: a source has work. It needs no lock and never blocks.
func (e *Engine) Wake() {
	select {
	case e.bell <- struct{}{}:
	default:
	}
}

// Nudge is Wake for a caller that holds the lock, and costs nothing when
// somebody is going to poll anyway.
func (e *Engine) Nudge() {
	if e.armed {
		e.armed = false
		e.Wake()
	}
}

// Armed reports whether the sources are armed, so that no poll need come until the doorbell rings.
func (e *Engine) Armed() bool { return e.armed }

// Defer runs t during the next poll.
func (e *Engine) Defer(t Task) {
	e.tasks = append(e.tasks, t)
	e.Nudge()
}

// Post runs f soon, with the lock held. It needs no lock itself and never
// blocks. Functions run in the order posted; after Close they may never run.
func (e *Engine) Post(f func()) {
	e.postedMu.Lock()
	e.posted = append(e.posted, f)
	e.hasPosted.Store(true)
	e.postedMu.Unlock()
	e.Wake()
}

// Poll makes progress once, without waiting, and reports whether anything moved.
func (e *Engine) Poll() bool {
	e.polls++
	return e.sweep()
}

func (e *Engine) sweep() (moved bool) {
	for _, s := range e.sources {
		if s.Poll() {
			moved = true
		}
	}
	if len(e.tasks) > 0 {
		e.runTasks()
		moved = true
	}
	if e.hasPosted.Load() {
		e.runPosted()
		moved = true
	}
	for _, c := range e.conditions {
		if !c.event.fired && c.Holds() {
			c.event.Fire()
			moved = true
		}
	}
	return moved
}

func (e *Engine) runTasks() {
	tasks := e.tasks
	e.tasks, e.spareTasks = e.spareTasks, nil
	for _, t := range tasks {
		t.Run()
	}
	clear(tasks)
	e.spareTasks = tasks[:0]
}

func (e *Engine) runPosted() {
	e.postedMu.Lock()
	posted := e.posted
	e.posted = nil
	e.hasPosted.Store(false)
	e.postedMu.Unlock()
	for _, f := range posted {
		f()
	}
}

// arm readies the sources for a sleep, and reports whether there is really
// nothing to do. If there was, the engine does not count as armed: a poll that
// moved may have left work behind for which no bell will ring.
func (e *Engine) arm() (idle bool) {
	for _, arm := range e.armers {
		arm()
	}
	for _, s := range e.sources {
		s.Arm()
	}
	e.armed = true
	if e.sweep() {
		e.Nudge()
		return false
	}
	return true
}
