package main

import (
	"runtime"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
)

type benchCase struct {
	name    string
	help    string
	pair    bool // only ranks 0 and 1 take part
	prepare func(run) (work, error)
}

// work is what is timed: a step that holds some operations.
type work struct {
	step       func(i int) error
	operations int
	finish     func() error // may be nil
}

var cases = []benchCase{
	{"pingpong", "half a round trip between two ranks", true, pingPong},
	{"strided", "pingpong of every second float64", true, strided},
	{"stream", "one of 32 nonblocking sends that an empty reply follows", true, stream},
	{"exchange", "a nonblocking send each way at once, as of a halo", true, exchange},
	{"barrier", "a barrier", false, barrier},
	{"allreduce", "a sum of float64", false, allreduce},
	{"bcast", "a broadcast, whose root rotates", false, bcast},
	{"alltoall", "an all-to-all with BYTES for each pair", false, alltoall},
	{"put", "a Put to an allocated window, and a flush", true, oneSided(put)},
	{"get", "a Get, and a flush", true, oneSided(get)},
	{"accumulate", "an Accumulate that sums float64, and a flush", true, oneSided(accumulate)},
	{"fetchop", "a FetchAndOp that adds to an int64, and a flush", true, oneSided(fetchAndOp)},
}

// filled returns memory that is really there: untouched pages are all one page of zeros.
func filled[T byte | float64](n int) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = 1
	}
	return s
}

// rewrite and read touch every cache line, of which stride elements make one.
func rewrite[T byte | float64](s []T, stride, i int) {
	for j := 0; j < len(s); j += stride {
		s[j] = T(i & 63)
	}
}

func read[T byte | float64](s []T, stride int) {
	sum := 0
	for j := 0; j < len(s); j += stride {
		sum += int(s[j])
	}
	runtime.KeepAlive(sum)
}

const bytesPerLine, floatsPerLine = 64, 8

func pingPong(r run) (work, error) {
	return bounce(r, filled[byte](r.bytes), filled[byte](r.bytes), bytesPerLine, mpi.Slice), nil
}

func strided(r run) (work, error) {
	n := r.bytes / 8
	everySecond, err := datatype.Vector(n, 1, 2, datatype.Float64)
	buffer := func(s []float64) mpi.Buffer { return mpi.Typed(s, 1, everySecond) }
	return bounce(r, filled[float64](2*n), filled[float64](2*n), floatsPerLine, buffer), err
}

func bounce[T byte | float64](r run, out, in []T, line int, buffer func([]T) mpi.Buffer) work {
	c, peer, touch := r.comm, 1-r.comm.Rank(), r.touch
	outBuf, inBuf := buffer(out), buffer(in)
	return work{operations: 2, step: func(i int) error {
		for turn := range 2 {
			if turn == peer {
				if _, err := c.Recv(inBuf, peer, 0); err != nil {
					return err
				}
				if touch {
					read(in, line)
				}
				continue
			}
			if touch {
				rewrite(out, line, i)
			}
			if err := c.Send(outBuf, peer, 0); err != nil {
				return err
			}
		}
		return nil
	}}
}

// streamDepth is how many sends are in flight at once: the window size of the OSU benchmarks.
const streamDepth = 32

func stream(r run) (work, error) {
	c, reqs := r.comm, make([]mpi.Request, streamDepth)
	if c.Rank() == 0 {
		out := filled[byte](r.bytes)
		return work{operations: streamDepth, step: func(i int) error {
			if r.touch {
				rewrite(out, bytesPerLine, i)
			}
			for j := range reqs {
				reqs[j] = c.Isend(mpi.Slice(out), 1, 0)
			}
			if err := mpi.WaitAll(reqs...); err != nil {
				return err
			}
			_, err := c.Recv(mpi.Buffer{}, 1, 1)
			return err
		}}, nil
	}
	in := filled[byte](streamDepth * r.bytes)
	return work{operations: streamDepth, step: func(int) error {
		for j := range reqs {
			reqs[j] = c.Irecv(mpi.Slice(in[j*r.bytes:][:r.bytes]), 0, 0)
		}
		if err := mpi.WaitAll(reqs...); err != nil {
			return err
		}
		if r.touch {
			read(in, bytesPerLine)
		}
		return c.Send(mpi.Buffer{}, 0, 1)
	}}, nil
}

func exchange(r run) (work, error) {
	c, peer, out, in := r.comm, 1-r.comm.Rank(), filled[byte](r.bytes), filled[byte](r.bytes)
	return work{operations: 1, step: func(i int) error {
		if r.touch {
			rewrite(out, bytesPerLine, i)
		}
		err := mpi.WaitAll(c.Irecv(mpi.Slice(in), peer, 0), c.Isend(mpi.Slice(out), peer, 0))
		if r.touch {
			read(in, bytesPerLine)
		}
		return err
	}}, nil
}

func barrier(r run) (work, error) {
	return work{operations: 1, step: func(int) error { return r.comm.Barrier() }}, nil
}

func allreduce(r run) (work, error) {
	out, in := filled[float64](r.bytes/8), filled[float64](r.bytes/8)
	return work{operations: 1, step: func(i int) error {
		if r.touch {
			rewrite(out, floatsPerLine, i)
		}
		err := r.comm.Allreduce(mpi.Slice(out), mpi.Slice(in), mpi.Sum)
		if r.touch {
			read(in, floatsPerLine)
		}
		return err
	}}, nil
}

func bcast(r run) (work, error) {
	c, data := r.comm, filled[byte](r.bytes)
	return work{operations: 1, step: func(i int) error {
		root := i % c.Size()
		if r.touch && root == c.Rank() {
			rewrite(data, bytesPerLine, i)
		}
		err := c.Bcast(mpi.Slice(data), root)
		if r.touch && root != c.Rank() {
			read(data, bytesPerLine)
		}
		return err
	}}, nil
}

func alltoall(r run) (work, error) {
	out, in := filled[byte](r.bytes*r.comm.Size()), filled[byte](r.bytes*r.comm.Size())
	return work{operations: 1, step: func(i int) error {
		if r.touch {
			rewrite(out, bytesPerLine, i)
		}
		err := r.comm.Alltoall(mpi.Slice(out), mpi.Slice(in))
		if r.touch {
			read(in, bytesPerLine)
		}
		return err
	}}, nil
}
