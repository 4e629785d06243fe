package mpi_test

import (
	"sync"
	"testing"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/mpi"
)

// These benchmarks play both ranks from one goroutine. No cache line crosses and
// nobody waits, so what they time is the library's own work for a message.

func twoRanks(b testing.TB, opts ...mpi.Option) (zero, one *mpi.Comm) {
	world := inproc.NewWorld([]int{0, 0})
	var sessions [2]*mpi.Session
	both := func(f func(rank int) error) {
		var all sync.WaitGroup
		for rank := range sessions {
			all.Go(func() {
				if err := f(rank); err != nil {
					b.Error(err)
				}
			})
		}
		all.Wait()
	}
	both(func(rank int) (err error) {
		sessions[rank], err = mpi.Init(append([]mpi.Option{func(o *core.Options) { o.World, o.Rank = world, rank }}, opts...)...)
		return err
	})
	b.Cleanup(func() { both(func(rank int) error { return sessions[rank].Finalize() }) })
	return sessions[0].World(), sessions[1].World()
}

func BenchmarkSendRecv(b *testing.B) {
	zero, one := twoRanks(b)
	out, in := make([]byte, 8), make([]byte, 8)
	for b.Loop() {
		if err := zero.Send(mpi.Slice(out), 1, 0); err != nil {
			b.Fatal(err)
		}
		if _, err := one.Recv(mpi.Slice(in), 0, 0); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkWindowOf32(b *testing.B) {
	zero, one := twoRanks(b)
	out, in := make([]byte, 8), make([]byte, 8*32)
	reqs := make([]mpi.Request, 32)
	for b.Loop() {
		for i := range reqs {
			reqs[i] = one.Irecv(mpi.Slice(in[8*i:][:8]), 0, 0)
		}
		for range reqs {
			zero.Isend(mpi.Slice(out), 1, 0)
		}
		if err := mpi.WaitAll(reqs...); err != nil {
			b.Fatal(err)
		}
	}
}
