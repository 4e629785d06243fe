package main

import (
	"errors"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

const (
	rounds = 5

	// fallingAsleep is ample for the ranks that a case has no use for to stop spinning.
	fallingAsleep = 100 * time.Millisecond
)

// run is a case at one size.
type run struct {
	benchCase
	bytes int
	touch bool
	round time.Duration
	comm  *mpi.Comm // all ranks, until measure narrows it to those that take part
}

// measure returns the microseconds of one operation, on rank 0 at least. Ranks
// that a case has no use for wait, asleep.
func (r run) measure() (micros float64, err error) {
	world := r.comm
	if r.pair && world.Size() < 2 {
		return 0, errors.New("it needs two ranks")
	}
	if r.pair && world.Size() > 2 {
		color := mpi.Undefined
		if world.Rank() < 2 {
			color = 0
		}
		if r.comm, err = world.Split(color, 0); err != nil {
			return 0, err
		}
		defer r.comm.Free() //nolint:errcheck // it has no attributes that could fail
	}
	if r.comm != nil {
		if r.comm != world {
			if err := outlastSpinning(r.comm); err != nil {
				return 0, err
			}
		}
		if micros, err = r.median(); err != nil {
			return 0, err
		}
	}
	return micros, world.Barrier()
}

// outlastSpinning returns when the ranks outside c have fallen asleep. It keeps
// those of c busy, since an idle virtual CPU may come back on another core.
func outlastSpinning(c *mpi.Comm) error {
	for total := time.Duration(0); total < fallingAsleep; {
		took, err := timeSteps(c, func(int) error { return c.Barrier() }, 1000)
		if err != nil {
			return err
		}
		total += took
	}
	return nil
}

// median warms up, and returns the median of some rounds.
func (r run) median() (float64, error) {
	work, err := r.prepare(r)
	if err != nil {
		return 0, err
	}
	if _, err := timeSteps(r.comm, work.step, 1); err != nil { // connections and page faults
		return 0, err
	}
	var took time.Duration
	steps := 1
	for ; ; steps *= 2 {
		if took, err = timeSteps(r.comm, work.step, steps); err != nil {
			return 0, err
		}
		if took >= r.round/4 {
			break
		}
	}
	steps = max(1, int(float64(steps)*float64(r.round)/float64(took)))
	var times [rounds]time.Duration
	for i := range times {
		if times[i], err = timeSteps(r.comm, work.step, steps); err != nil {
			return 0, err
		}
	}
	slices.Sort(times[:])
	if work.finish != nil {
		err = work.finish()
	}
	return times[rounds/2].Seconds() * 1e6 / float64(steps*work.operations), err
}

// timeSteps returns the time that the slowest rank took.
func timeSteps(c *mpi.Comm, step func(int) error, steps int) (time.Duration, error) {
	if err := c.Barrier(); err != nil {
		return 0, err
	}
	start := time.Now()
	for i := range steps {
		if err := step(i); err != nil {
			return 0, err
		}
	}
	return mpi.AllreduceOne(c, time.Since(start), mpi.Max)
}
