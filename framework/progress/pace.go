package progress

import (
	"runtime"
	"time"
)

const (
	// How many empty polls pass between two offers of the CPU while nobody else
	// seems to want it. With a CPU for each rank an offer can only go to a
	// stranger, who keeps it long, so it is made late.
	oversubscribedSpins = 256
	dedicatedSpins      = 8192

	// timedSpins is how many empty polls pass between two readings of the clock,
	// so that a short wait has none. It divides both of the above.
	timedSpins = 256

	// A poll that makes system calls takes a hundred times as long as one that does
	// not. So where others may need the CPU, the clock is read every oversubscribedLap,
	// and ends the spinning after oversubscribedTime.
	oversubscribedLap  = 8
	oversubscribedTime = 2 * time.Microsecond

	// If an offer of the CPU is taken, other ranks share the CPU, and spinning only
	// delays them. After calmYields offers in a row that nobody took, spinning pays
	// again. Finding out has a cost, so trustedYields offers follow a taken one unchecked.
	calmYields    = 4
	trustedYields = 32

	// One that takes longer than hoggedYield went to a task that computes and
	// keeps the CPU for a whole time slice. A sleeper gets it back sooner than a
	// yielder does. So if that happens again within hoggedAgain offers, yielding
	// pauses: twice as long each time, up to longestPause, so that a pause does not outlast
	// the hogging by more than that has lasted.
	hoggedYield  = 2 * time.Millisecond
	hoggedAgain  = 16
	longestPause = 64 * hoggedYield

	// The kernel may leave two ranks that yield to each other on one CPU for a second, with another
	// one idle. It does give a task that wakes an idle CPU. So where each rank could have its own,
	// one whose offers are taken tries to migrate: again after leastMigrationGap, and then ever more seldom.
	leastMigrationGap = 500 * time.Microsecond
	mostMigrationGap  = 128 * leastMigrationGap

	// inProcessYields bounds the wait for a peer that is a goroutine, and so is
	// cheap to be woken by.
	inProcessYields = 16
)

type step int

const (
	keepSpinning step = iota
	offerCPU
	yieldGoroutine
	sleep
)

// pace decides what a waiter does after a poll that found nothing.
type pace struct {
	Options
	oneProc bool // one processor: other goroutines run only if the waiter yields

	spinLimit int // oversubscribedSpins or dedicatedSpins
	lap       int // timedSpins or oversubscribedLap
	spins     int
	began     time.Duration // the first reading of the clock in this spin
	yields    int
	since     time.Duration // the first yield of this wait

	shared                      int // above zero while offers of the CPU are being taken
	trusted                     int
	wary                        int // above zero for hoggedAgain offers after one was hogged
	pause, pausedUntil          time.Duration
	migrationGap, nextMigration time.Duration

	offering time.Duration // when the latest offer began
	watch    stopwatch
}

func newPace(opts Options) pace {
	p := pace{Options: opts, oneProc: runtime.GOMAXPROCS(0) == 1, spinLimit: dedicatedSpins, lap: timedSpins, watch: stopwatch{epoch: time.Now()}}
	if opts.Crowded || p.oneProc {
		p.spinLimit, p.lap = oversubscribedSpins, oversubscribedLap
	}
	if opts.Crowded {
		p.shared = calmYields
	}
	return p
}

func (p *pace) restart() { p.spins, p.yields = 0, 0 }

func (p *pace) spinsFirst() bool { return p.shared == 0 && !p.InProcess }

// timeIsUp ends a spin after the limit, or if some tries have taken no time at all: in
// a bubble of testing/synctest, the clock stands still for as long as anything spins.
func timeIsUp(spent, limit time.Duration, tries int) bool {
	const frozenTries = 16
	return spent >= limit || spent == 0 && tries > frozenTries
}

func (p *pace) idle() step {
	if p.spins++; p.spins&(p.lap-1) != 0 && p.spinsFirst() {
		return keepSpinning
	}
	return p.yield()
}

func (p *pace) yield() step {
	timed := p.spins > p.lap || p.yields > 0
	if p.spins < p.spinLimit && p.spinsFirst() {
		now := p.watch.now()
		if p.watch.lap(now, timed); p.spins == p.lap {
			p.began = now
		}
		if p.spinLimit == dedicatedSpins || now-p.began < oversubscribedTime {
			return keepSpinning
		}
	}
	p.spins = 0
	p.yields++
	if p.InProcess {
		if p.yields > inProcessYields {
			return sleep
		}
		return yieldGoroutine
	}
	now := p.watch.now()
	p.watch.lap(now, timed)
	if p.yields == 1 {
		p.since = now
	}
	if timeIsUp(now-p.since, p.Spin, p.yields) || now < p.pausedUntil {
		return sleep
	}
	p.offering = now
	return offerCPU
}

// rest is idle for a caller that cannot sleep. It makes its offers itself.
func (p *pace) rest() step {
	if p.InProcess {
		return yieldGoroutine
	}
	if p.spins++; p.spins < p.spinLimit && p.spinsFirst() {
		return keepSpinning
	}
	p.spins, p.offering = 0, p.watch.now()
	if p.offer(); p.oneProc {
		return yieldGoroutine
	}
	return keepSpinning
}

// offer gives the CPU to whoever wants it, and returns the time when it is back.
func (p *pace) offer() (now time.Duration) {
	if p.FixedPace {
		yieldCPU()
		return p.watch.now()
	}
	if p.trusted > 0 {
		p.trusted--
		yieldCPU()
	} else if yieldIsTaken() {
		// One alone may have gone to a thread of this rank's runtime.
		if p.shared > 0 {
			if p.trusted = trustedYields; p.migrationIsDue(p.offering) {
				migrate()
				p.trusted = 0
			}
		}
		p.shared = calmYields
	} else if p.shared > 0 {
		p.shared--
	}
	now = p.watch.now()
	if p.wary = max(p.wary-1, 0); now-p.offering > hoggedYield {
		p.backOff(now)
	}
	return now
}

// migrationIsDue is for a rank that shares its CPU.
func (p *pace) migrationIsDue(now time.Duration) bool {
	if p.Crowded || p.oneProc || now < p.nextMigration {
		return false
	}
	if now > p.nextMigration+p.migrationGap { // the last try has helped
		p.migrationGap = 0
	}
	p.migrationGap = min(max(2*p.migrationGap, leastMigrationGap), mostMigrationGap)
	p.nextMigration = now + p.migrationGap
	return true
}

// backOff follows an offer that was hogged. A pause ends at a round time of the wall clock,
// so that all ranks yield again together. One that tried alone would take the waking and
// sleeping of the others for a hog, and none would ever get out.
func (p *pace) backOff(now time.Duration) {
	if p.wary == 0 {
		p.pause = hoggedYield
	} else {
		p.pause = min(2*p.pause, longestPause)
		p.shared, p.trusted = 0, 0
		p.pausedUntil = now + p.pause - time.Duration(p.watch.epoch.Add(now).UnixNano())%p.pause
	}
	p.wary = hoggedAgain
}
