package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/ompi-go/ompi-go/mpi"
)

// A window holds a counter, and then room for a put.
const windowWords = 1 + 16<<10

func (l *lane) open() (err error) {
	if l.own, err = l.world.Dup(); err != nil {
		return err
	}
	if l.index%2 == 0 {
		l.win, _, err = mpi.WinAllocate[int64](l.own, windowWords, nil)
	} else {
		l.win, err = mpi.WinCreate(l.own, mpi.Slice(make([]int64, windowWords)), nil)
	}
	return err
}

func (l *lane) bcast() error {
	root, key, n := l.IntN(l.size), l.Uint64(), 4*l.length()
	data := make([]byte, n)
	if l.rank == root {
		copy(data, payload(key, n))
	}
	return cmp.Or(l.own.Bcast(mpi.Slice(data), root), verify(data, key, n))
}

func (l *lane) allreduce() error {
	key, terms, nonblocking := l.Int64(), make([]int64, l.length()), l.IntN(2) == 0
	for i := range terms {
		terms[i] = (key + int64(i)) * int64(l.rank+1)
	}
	var err error
	if nonblocking {
		_, err = l.own.Iallreduce(mpi.InPlace, mpi.Slice(terms), mpi.Sum).Wait()
	} else {
		err = l.own.Allreduce(mpi.InPlace, mpi.Slice(terms), mpi.Sum)
	}
	return cmp.Or(err, verifyMultiples(terms, key, int64(l.size*(l.size+1)/2)))
}

func verifyMultiples(got []int64, key, factor int64) error {
	for i, v := range got {
		if want := (key + int64(i)) * factor; v != want {
			return fmt.Errorf("item %d of %d is %d, want %d", i, len(got), v, want)
		}
	}
	return nil
}

func (l *lane) alltoall() error {
	key, n := l.Uint64(), l.length()
	var out []byte
	for to := range l.size {
		out = append(out, payload(key+uint64(l.rank*l.size+to), n)...)
	}
	in := make([]byte, len(out))
	err := l.own.Alltoall(mpi.Slice(out), mpi.Slice(in))
	for from := range l.size {
		err = cmp.Or(err, verify(in[from*n:][:n], key+uint64(from*l.size+l.rank), n))
	}
	return err
}

func (l *lane) split() error {
	colors := 1 + l.IntN(l.size)
	part, err := l.own.Split(l.rank%colors, -l.rank)
	if err != nil {
		return err
	}
	sum, err := mpi.AllreduceOne(part, l.rank, mpi.Sum)
	for member := l.rank % colors; member < l.size; member += colors {
		sum -= member
	}
	if err == nil && sum != 0 {
		return fmt.Errorf("the sum of the members is off by %d", sum)
	}
	return errors.Join(err, part.Free())
}

// putAndGet writes to one rank between fences, and reads what was written to the next.
func (l *lane) putAndGet() error {
	key, shift, n := l.Int64(), l.IntN(l.size), min(l.length(), windowWords-1)
	out, in := make([]int64, n), make([]int64, n)
	for i := range out {
		out[i] = (key + int64(i)) * int64(l.rank+1)
	}
	next := (l.rank + 1) % l.size
	return cmp.Or(
		l.win.Fence(),
		l.win.Put(mpi.Slice(out), mpi.Target{Rank: (l.rank + shift) % l.size, Disp: 1}),
		l.win.Fence(),
		l.win.Get(mpi.Slice(in), mpi.Target{Rank: (next + shift) % l.size, Disp: 1}),
		l.win.Fence(mpi.ModeNoSucceed),
		verifyMultiples(in, key, int64(next+1)))
}

// accumulate has all ranks add to one counter: atomically, and by a read and a write under a lock.
func (l *lane) accumulate() error {
	at, step := mpi.Target{Rank: l.index % l.size}, 1+l.Int64N(1000)
	l.total += 2 * step * int64(l.size)
	var seen int64
	if err := cmp.Or(
		l.win.Lock(mpi.LockShared, at.Rank), l.win.Accumulate(mpi.Ptr(&step), at, mpi.Sum), l.win.Unlock(at.Rank),
		l.win.Lock(mpi.LockExclusive, at.Rank), l.win.Get(mpi.Ptr(&seen), at), l.win.Flush(at.Rank),
	); err != nil {
		return err
	}
	raised := seen + step
	if err := cmp.Or(
		l.win.Put(mpi.Ptr(&raised), at), l.win.Unlock(at.Rank), l.own.Barrier(),
		l.win.Lock(mpi.LockShared, at.Rank), l.win.Get(mpi.Ptr(&seen), at), l.win.Unlock(at.Rank), l.own.Barrier(),
	); err != nil {
		return err
	}
	if seen != l.total {
		return fmt.Errorf("the counter is %d, want %d", seen, l.total)
	}
	return nil
}
