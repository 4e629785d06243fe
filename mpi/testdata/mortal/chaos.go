package main

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

const (
	// lifetime lets some ranks die before the watch has begun, and some after.
	lifetime = 400 * time.Millisecond

	succeeded, timeLeft = 1, 2
)

// chaos repeats each step until it has worked on all ranks, and prints a digest
// of all that was agreed, which must be the same on every survivor.
func chaos(world *mpi.Comm, seed, kills int) error {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	inFinalize := false
	moment := time.Duration(random.Int64N(int64(lifetime)))
	for _, victim := range random.Perm(world.Size())[:kills] {
		late := random.IntN(6) == 0
		if victim == world.Rank() {
			if inFinalize = late; !late {
				time.AfterFunc(moment, die)
			}
		}
		moment += time.Duration(random.Int64N(int64(70 * time.Millisecond))) // often during the recovery
	}

	history, c := fnv.New64a(), world
	for end := time.Now().Add(moment); ; {
		flags := succeeded
		if time.Now().Before(end) {
			flags |= timeLeft
		}
		if err := steps[random.IntN(len(steps))](c); errors.Is(err, mpi.ErrProcFailed) || errors.Is(err, mpi.ErrRevoked) {
			flags &^= succeeded
			_ = c.Revoke()
		} else if err != nil {
			return err
		}
		flags, err := c.Agree(flags)
		if err != nil && !errors.Is(err, mpi.ErrProcFailed) {
			return err
		}
		_, _ = fmt.Fprint(history, flags, err == nil, c.Size())
		if err != nil || flags&succeeded == 0 {
			if c, err = c.Shrink(); err != nil {
				return err
			}
		} else if flags&timeLeft == 0 {
			break
		}
	}
	fmt.Printf("rank %d: history %x\n", world.Rank(), history.Sum64())
	if inFinalize {
		time.AfterFunc(time.Duration(random.Int64N(int64(time.Millisecond))), die)
	}
	return nil
}

var steps = []func(*mpi.Comm) error{sums, ring, broadcast, exchange, window, split}

func sums(c *mpi.Comm) error {
	for i := range 40 { // enough to get a shared segment
		if sum, err := mpi.AllreduceOne(c, i, mpi.Sum); err != nil || sum != i*c.Size() {
			return cmp.Or(err, fmt.Errorf("%d times %d is not %d", c.Size(), i, sum))
		}
	}
	return nil
}

func filled(n, first int) []int32 {
	data := make([]int32, n)
	for i := range data {
		data[i] = int32(first + i)
	}
	return data
}

func check(err error, got, want []int32) error {
	if err == nil && !slices.Equal(got, want) {
		return errors.New("the data is corrupt")
	}
	return err
}

const long = 100_000

func ring(c *mpi.Comm) error {
	got := make([]int32, long)
	status, err := c.Sendrecv(mpi.Slice(filled(long, c.Rank())), (c.Rank()+1)%c.Size(), 0, mpi.Slice(got), mpi.AnySource, 0)
	return check(err, got, filled(long, status.Source))
}

func broadcast(c *mpi.Comm) error {
	data := filled(long, c.Rank())
	_, err := c.Ibcast(mpi.Slice(data), c.Size()-1).Wait()
	return check(err, data, filled(long, c.Size()-1))
}

func exchange(c *mpi.Comm) error {
	got := make([]int32, c.Size())
	err := c.Alltoall(mpi.Slice(filled(c.Size(), c.Rank())), mpi.Slice(got))
	return check(err, got, filled(c.Size(), c.Rank()))
}

func window(c *mpi.Comm) error {
	w, counter, err := mpi.WinAllocate[int32](c, 1, nil)
	if err != nil {
		return err
	}
	for range 5 {
		if err == nil {
			err = increment(w)
		}
	}
	if err = cmp.Or(err, c.Barrier()); err == nil && c.Rank() == 0 {
		err = check(nil, counter, []int32{int32(5 * c.Size())})
	}
	if err != nil {
		_ = c.Revoke()
	}
	return cmp.Or(err, w.Free())
}

func increment(w *mpi.Win) error {
	if err := w.Lock(mpi.LockExclusive, 0); err != nil {
		return err
	}
	return cmp.Or(w.Accumulate(mpi.Slice([]int32{1}), mpi.Target{}, mpi.Sum), w.Unlock(0))
}

func split(c *mpi.Comm) error {
	half, err := c.Split(c.Rank()%2, 0)
	return cmp.Or(err, half.Free())
}
