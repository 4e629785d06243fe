package wide

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/ompi-go/ompi-go/mpi"
)

var messageCases = []Case{
	{"sendrecv", "a Sendrecv round the ring", plain(sendrecv)},
	{"halo", "nonblocking messages to and from both neighbours", plain(halo)},
	{"ssend", "a round trip of synchronous sends", plain(ssend)},
	{"probe", "a message that a wildcard Probe finds", plain(probe)},
	{"testloop", "a message each way, completed by a loop of TestAll", testLoop},
	{"waitany", "64 messages each way in opposite orders, completed by WaitAny", waitAny},
	{"unexpected", "512 unexpected messages, received last first", unexpected},
	{"persistent", "a persistent send and receive", persistent},
	{"threads", "3,200 messages each way in each of 2 goroutines", threads},
}

const burst, backlog = 64, 512

func sendrecv(f *fixture) error { return errorOf(f.world.Sendrecv(f.out, f.next, 0, f.in, f.prev, 0)) }

func halo(f *fixture) error {
	w, n := f.world, f.n
	return mpi.WaitAll(w.Irecv(f.in, f.prev, 0), w.Irecv(mpi.Slice(f.b[n:2*n]), f.next, 1),
		w.Isend(f.out, f.next, 0), w.Isend(mpi.Slice(f.a[n:2*n]), f.prev, 1))
}

func ssend(f *fixture) error {
	switch w := f.world; f.rank {
	case 0:
		return cmp.Or(w.Ssend(f.out, 1, 0), errorOf(w.Recv(f.in, 1, 0)))
	case 1:
		return cmp.Or(errorOf(w.Recv(f.in, 0, 0)), w.Ssend(f.out, 0, 0))
	}
	return nil
}

func probe(f *fixture) error {
	sent := f.world.Isend(f.out, f.next, 0)
	found, err := f.world.Probe(context.Background(), mpi.AnySource, mpi.AnyTag)
	if err != nil {
		return err
	}
	n, err := mpi.Count[float64](found)
	if err != nil {
		return err
	}
	return cmp.Or(errorOf(f.world.Recv(mpi.Slice(f.b[:n]), found.Source, found.Tag)), errorOf(sent.Wait()))
}

func testLoop(f *fixture) (step, error) {
	requests := make([]mpi.Request, 2)
	return func() error {
		requests[0], requests[1] = f.world.Irecv(f.in, f.prev, 0), f.world.Isend(f.out, f.next, 0)
		for {
			if done, err := mpi.TestAll(requests...); done || err != nil {
				return err
			}
		}
	}, nil
}

func waitAny(f *fixture) (step, error) {
	requests := make([]mpi.Request, 2*burst)
	return func() error {
		for i := range burst {
			requests[i] = f.world.Irecv(mpi.Slice(f.b[i:i+1]), f.prev, i)
		}
		for i := range burst {
			requests[burst+i] = f.world.Isend(mpi.Slice(f.a[:1]), f.next, burst-1-i)
		}
		for range requests {
			if _, _, err := mpi.WaitAny(requests); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

func unexpected(f *fixture) (step, error) {
	sends := make([]mpi.Request, backlog)
	return func() error {
		for tag := range sends {
			sends[tag] = f.world.Isend(mpi.Slice(f.a[:1]), f.next, tag)
		}
		if err := f.world.Barrier(); err != nil {
			return err
		}
		for tag := backlog - 1; tag >= 0; tag-- {
			if _, err := f.world.Recv(mpi.Slice(f.b[:1]), f.prev, tag); err != nil {
				return err
			}
		}
		return mpi.WaitAll(sends...)
	}, nil
}

func persistent(f *fixture) (step, error) {
	receive, receiveErr := f.world.RecvInit(f.in, f.prev, 0)
	send, sendErr := f.world.SendInit(f.out, f.next, 0)
	return func() error { return mpi.WaitAll(receive.Start(), send.Start()) }, cmp.Or(receiveErr, sendErr)
}

func threads(f *fixture) (step, error) {
	var comms [2]*mpi.Comm
	for i := range comms {
		var err error
		if comms[i], err = f.world.Dup(); err != nil {
			return nil, err
		}
		f.atEnd(comms[i].Free)
	}
	return func() error { return atOnce(len(comms), func(i int) error { return bursts(f, comms[i]) }) }, nil
}

func bursts(f *fixture, c *mpi.Comm) error {
	requests, values := make([]mpi.Request, 2*burst), make([]float64, burst+1)
	for range 50 {
		for i := range burst {
			requests[i] = c.Irecv(mpi.Slice(values[i:i+1]), f.prev, 0)
		}
		for i := range burst {
			requests[burst+i] = c.Isend(mpi.Slice(values[burst:]), f.next, 0)
		}
		if err := mpi.WaitAll(requests...); err != nil {
			return err
		}
	}
	return nil
}

// atOnce runs work in n goroutines.
func atOnce(n int, work func(i int) error) error {
	errs := make([]error, n)
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { errs[i] = work(i) })
	}
	all.Wait()
	return errors.Join(errs...)
}
