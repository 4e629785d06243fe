package btltest

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ompi-go/ompi-go/internal/rte/inproc"
)

// mostFindings is how many findings one check reports; later ones follow from the first.
const mostFindings = 3

// job is the ranks of one check, and the account of their frames.
//
// Unless a check says otherwise, nobody polls: the engines' own goroutines do,
// when they are woken. So a BTL that fails to wake them stalls.
type job struct {
	*kit
	world *inproc.World
	ranks [ranks]*rank
	moves atomic.Int64
	moved chan struct{}

	mu       sync.Mutex // taken after an instance's lock, and never held across a call into the BTL
	streams  [ranks][ranks]stream
	mayLose  [ranks][ranks]bool
	findings []error
}

func newJob(k *kit) *job {
	return &job{kit: k, world: inproc.NewWorld(make([]int, ranks)), moved: make(chan struct{}, 1)}
}

func (j *job) run(c check) {
	var starting sync.WaitGroup
	for i := range j.ranks {
		j.ranks[i] = newRank(j, i)
		starting.Go(func() {
			if err := j.ranks[i].start(!c.onlyOpen); err != nil && j.world.Cause() == nil {
				j.world.Abort(err)
				j.report("rank %d could not start: %w", i, err)
			}
		})
	}
	starting.Wait()
	defer j.close() // also if the check gives up
	if j.err() == nil && c.body != nil {
		c.body(j)
		j.settle()
	}
}

func (j *job) close() {
	var closing sync.WaitGroup
	for _, r := range j.ranks {
		j.allowLoss(r.rank)
	}
	for _, r := range j.ranks {
		closing.Go(func() {
			r.locked(r.close)
			r.engine.Close()
		})
	}
	closing.Wait()
}

// allowLoss says that the others may lose a rank, and it them.
func (j *job) allowLoss(rank int) {
	j.update(func() {
		for other := range ranks {
			j.mayLose[rank][other], j.mayLose[other][rank] = true, true
		}
	})
}

// update changes the account, and tells the check.
func (j *job) update(change func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change()
	j.moves.Add(1)
	select {
	case j.moved <- struct{}{}:
	default:
	}
}

func (j *job) report(format string, args ...any) {
	j.update(func() { j.note(format, args...) })
}

// note is report for a caller inside update.
func (j *job) note(format string, args ...any) {
	if len(j.findings) < mostFindings {
		j.findings = append(j.findings, fmt.Errorf(format, args...))
	}
}

func (j *job) err() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return errors.Join(j.findings...)
}

// await waits until missing, which may read the account, returns "". It ends the
// check if that does not happen, or if anything has been found.
func (j *job) await(missing func() string) {
	for idle := 0; ; {
		j.mu.Lock()
		what, failed := missing(), len(j.findings) > 0
		j.mu.Unlock()
		switch {
		case failed:
			runtime.Goexit()
		case what == "":
			return
		}
		select {
		case <-j.moved:
			idle = 0
		case <-time.After(j.patience / ticks):
			if idle++; idle < ticks {
				continue
			}
			if j.movesWhenPolled() {
				what += "; polling moves it on, so a rank that had called Arm was not woken with Wake"
			}
			j.report("%w: %s", errStalled, what)
		}
	}
}

func (j *job) movesWhenPolled() bool {
	before := j.moves.Load()
	for range 8 {
		for _, r := range j.ranks {
			r.locked(func() { r.engine.Poll() })
		}
	}
	return j.moves.Load() != before
}

// settle waits until every frame and loan is accounted for.
func (j *job) settle() {
	j.await(func() string {
		for from := range ranks {
			for to := range ranks {
				if what := j.streams[from][to].missing(); what != "" {
					return fmt.Sprintf("%v, %s", route{from, to}, what)
				}
			}
		}
		return ""
	})
}

// awaitLoss waits until the sender on a route has lost the receiver.
func (j *job) awaitLoss(r route) {
	j.await(func() string {
		if !j.stream(r).lost {
			return fmt.Sprintf("rank %d has not called Lost for rank %d, which has vanished", r.from, r.to)
		}
		return ""
	})
}

func (j *job) stream(r route) *stream { return &j.streams[r.from][r.to] }

// send posts frames on a route, all under one hold of the lock.
func (j *job) send(r route, shapes ...shape) {
	sender := j.ranks[r.from]
	sender.locked(func() {
		for _, s := range shapes {
			sender.post(r.to, s)
		}
	})
}

// whileBusy runs f, which must not await, while the receiver on a route neither polls nor is woken.
func (j *job) whileBusy(r route, f func()) {
	if r.to == r.from {
		f()
		return
	}
	j.ranks[r.to].locked(f)
}
