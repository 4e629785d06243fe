package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/cmd/mpibench-go/wide"
	"github.com/ompi-go/ompi-go/mpi"
)

const (
	wideRounds = 3
	wideRound  = 20 * time.Millisecond

	// The case goroutines is one long round, so that senders run out of credit and are preempted.
	goroutinesCase     = "goroutines"
	goroutinesMessages = 2_048_000
)

// wideTimer times the cases of --wide. Its rounds are fewer and shorter, since the cases are many.
type wideTimer struct {
	world *mpi.Comm
	bench *wide.Bench
	round time.Duration
}

func (t wideTimer) parse(spec string) (measurement, error) {
	name, number, err := parseSpec(spec)
	switch i := slices.IndexFunc(wide.Cases(), func(c wide.Case) bool { return c.Name == name }); {
	case err != nil:
		return nil, err
	case t.world.Size() < 2:
		return nil, errors.New("the cases of --wide need two ranks")
	case i >= 0:
		return func() (float64, error) { return t.median(wide.Cases()[i], number) }, nil
	case name != goroutinesCase:
		return nil, unknownCase(name)
	case number < 1 || number > 1<<15:
		return nil, fmt.Errorf("%s: it takes 1 to %d goroutines", spec, 1<<15)
	}
	return func() (float64, error) { return t.goroutines(number) }, nil
}

func (t wideTimer) median(c wide.Case, bytes int) (float64, error) {
	step, finish, err := t.bench.Prepare(c, bytes)
	if err != nil {
		return 0, err
	}
	if _, err := t.time(step, 2); err != nil { // connections and page faults
		return 0, err
	}
	steps := 1
	for ; ; steps *= 2 {
		took, err := t.time(step, steps)
		if err != nil {
			return 0, err
		}
		if took >= t.round/2 {
			break
		}
	}
	var times [wideRounds]time.Duration
	for i := range times {
		if times[i], err = t.time(step, steps); err != nil {
			return 0, err
		}
	}
	slices.Sort(times[:])
	return times[wideRounds/2].Seconds() * 1e6 / float64(steps), finish()
}

// time is timeSteps for a step that takes no number. To wrap it would show in the shortest cases.
func (t wideTimer) time(step func() error, steps int) (time.Duration, error) {
	return timeSteps(t.world, func(int) error {
		for range steps {
			if err := step(); err != nil {
				return err
			}
		}
		return nil
	}, 1)
}

// goroutines returns the microseconds of one message.
func (t wideTimer) goroutines(n int) (float64, error) {
	each := max(1, int(goroutinesMessages*t.round.Seconds()/wideRound.Seconds())/n)
	took, err := t.time(func() error { return wide.Goroutines(t.world, n, each) }, 1)
	return took.Seconds() * 1e6 / float64(n*each), err
}
