package mpi_test

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func bufferOf[T any](n int) mpi.Buffer { return mpi.Slice(make([]T, n)) }

func TestWhichBasicTypesMatch(t *testing.T) {
	type (
		point struct{ X, Y float64 }
		mixed struct {
			N int64
			X float64
		}
	)
	mpitest.Run(t, 1, func(t testing.TB, c *mpi.Comm) {
		column, err := datatype.Vector(2, 1, 2, datatype.Float64)
		must(t, err)
		for name, pair := range map[string]struct {
			send, recv mpi.Buffer
			class      error
		}{
			"int as float":      {bufferOf[int](2), bufferOf[float64](2), mpi.ErrType},
			"narrow as wide":    {bufferOf[float32](2), bufferOf[float64](2), mpi.ErrType},
			"wide as narrow":    {bufferOf[float64](2), bufferOf[float32](2), mpi.ErrType},
			"int32 as int":      {bufferOf[int32](2), bufferOf[int](2), mpi.ErrType},
			"int8 as int16":     {bufferOf[int8](2), bufferOf[int16](2), mpi.ErrType},
			"complex as float":  {bufferOf[complex64](2), bufferOf[float64](2), mpi.ErrType},
			"struct as int":     {bufferOf[point](1), bufferOf[int](2), mpi.ErrType},
			"int as column":     {bufferOf[int](2), mpi.Typed(make([]float64, 3), 1, column), mpi.ErrType},
			"too long":          {bufferOf[int](3), bufferOf[uint](2), mpi.ErrTruncate},
			"int as uint":       {bufferOf[int](2), bufferOf[uint64](2), nil},
			"uint32 as int32":   {bufferOf[uint32](2), bufferOf[int32](2), nil},
			"int16 as uint16":   {bufferOf[int16](2), bufferOf[uint16](2), nil},
			"bool as int8":      {bufferOf[bool](2), bufferOf[int8](2), nil},
			"bytes as float":    {bufferOf[byte](16), bufferOf[float64](2), nil},
			"float as bytes":    {bufferOf[float64](2), bufferOf[byte](16), nil},
			"struct as column":  {bufferOf[point](1), mpi.Typed(make([]float64, 3), 1, column), nil},
			"mixed as int":      {bufferOf[mixed](1), bufferOf[int](2), nil},
			"float as mixed":    {bufferOf[float64](2), bufferOf[mixed](1), nil},
			"no ints as floats": {bufferOf[int](0), bufferOf[float64](2), nil},
		} {
			if _, err := c.Sendrecv(pair.send, 0, 0, pair.recv, 0, 0); !errors.Is(err, pair.class) {
				t.Errorf("%s: got %v, want %v", name, err, pair.class)
			}
		}
	}, unchecked)
}

func TestEveryWayOfAMessageChecksItsType(t *testing.T) {
	started := func(p *mpi.Persistent, err error) (mpi.Status, error) {
		status, waitErr := p.Start().Wait()
		return status, cmp.Or(err, waitErr)
	}
	const none = mpi.ProcNull
	overEachTransport(t, 2, func(t *testing.T, c *mpi.Comm) {
		sends := []func(b mpi.Buffer, to int) error{
			func(b mpi.Buffer, to int) error { return c.Send(b, to, 7) },
			func(b mpi.Buffer, to int) error { return c.Ssend(b, to, 7) },
			func(b mpi.Buffer, to int) error { return c.Bsend(b, to, 7) },
			func(b mpi.Buffer, to int) error { return waitFor(c.Isend(b, to, 7)) },
			func(b mpi.Buffer, to int) error { return second(started(c.SendInit(b, to, 7))) },
			func(b mpi.Buffer, to int) error { return second(c.Sendrecv(b, to, 7, mpi.Buffer{}, none, 0)) },
			func(b mpi.Buffer, to int) error { return second(c.SendrecvReplace(b, to, 7, none, 0)) },
			func(b mpi.Buffer, to int) error { return waitFor(c.IsendrecvReplace(b, to, 7, none, 0)) },
		}
		receives := []func(b mpi.Buffer) (mpi.Status, error){
			func(b mpi.Buffer) (mpi.Status, error) { return c.Recv(b, 0, 7) },
			func(b mpi.Buffer) (mpi.Status, error) { return c.Recv(b, mpi.AnySource, mpi.AnyTag) },
			func(b mpi.Buffer) (mpi.Status, error) { return c.Irecv(b, 0, 7).Wait() },
			func(b mpi.Buffer) (mpi.Status, error) { return started(c.RecvInit(b, 0, 7)) },
			func(b mpi.Buffer) (mpi.Status, error) { return c.Sendrecv(mpi.Buffer{}, none, 0, b, 0, 7) },
			func(b mpi.Buffer) (mpi.Status, error) { return c.Isendrecv(mpi.Buffer{}, none, 0, b, 0, 7).Wait() },
			func(b mpi.Buffer) (mpi.Status, error) {
				message, _, err := c.Mprobe(context.Background(), 0, 7)
				must(t, err)
				return message.Recv(b)
			},
		}
		for _, n := range []int{2, 20_000} {
			for _, send := range sends {
				for _, recv := range receives {
					sent := make(chan error, 1)
					if c.Rank() == 0 { // to itself too
						go func() { sent <- cmp.Or(send(bufferOf[int](n), 0), send(bufferOf[int](n), 1)) }()
					} else {
						close(sent)
					}
					status, err := recv(bufferOf[float64](n))
					wantClass(t, err, mpi.ErrType)
					wantWords(t, err, "rank 0 sent Int64 with tag 7", "holds Float64")
					wantStatus(t, 0, 7, 8*n)(status, <-sent)
				}
			}
		}
	})
}

// One goroutine plays both ranks, so each receive is sure to take its short way.
func TestTheShortWaysCheckTheType(t *testing.T) {
	zero, one := twoRanks(t)
	ints, floats := bufferOf[int](2), bufferOf[float64](2)
	for range 10 {
		must(t, zero.Send(ints, 1, 0))
		wantClass(t, second(one.Recv(floats, 0, 0)), mpi.ErrType)
		must(t, zero.Send(ints, 1, 0))
		wantClass(t, second(one.Sendrecv(ints, mpi.ProcNull, 0, floats, 0, 0)), mpi.ErrType)
		request := one.Irecv(floats, 0, 0)
		must(t, zero.Send(ints, 1, 0))
		wantClass(t, waitFor(request), mpi.ErrType)
	}
}

func TestACollectivesOwnBuffersMustMatch(t *testing.T) {
	runUnchecked(t, "AA", func(t testing.TB, world *mpi.Comm) {
		c, err := world.CartCreate([]int{2}, []bool{true}, false)
		must(t, err)
		ones, packed := []int{1, 1}, []int(nil)
		calls := func(one, two, into1, into2 mpi.Buffer) map[string][]any {
			return map[string][]any{
				"Gather": {one, into2, 0}, "Gatherv": {one, into2, ones, packed, 0},
				"Scatter": {two, into1, 0}, "Scatterv": {two, ones, packed, into1, 0},
				"Allgather": {one, into2}, "Allgatherv": {one, into2, ones, packed},
				"Alltoall": {two, into2}, "Alltoallv": {two, ones, packed, into2, ones, packed},
				"NeighborAllgather": {one, into2}, "NeighborAllgatherv": {one, into2, ones, packed},
				"NeighborAlltoall": {two, into2}, "NeighborAlltoallv": {two, ones, packed, into2, ones, packed},
			}
		}
		wrong := calls(bufferOf[int](1), bufferOf[int](2), bufferOf[float64](1), bufferOf[float64](2))
		right := calls(bufferOf[int](1), bufferOf[int](2), bufferOf[uint](1), bufferOf[uint](2))
		for _, name := range slices.Sorted(maps.Keys(wrong)) {
			for _, f := range allForms {
				if err := f.call(c, name, wrong[name]...); c.Rank() == 0 && !errors.Is(err, mpi.ErrType) {
					t.Errorf("%s gave %v", name, err)
				}
				must(t, f.call(c, name, right[name]...))
			}
		}
		wantClass(t, c.Allreduce(bufferOf[int32](2), bufferOf[int](1), mpi.BAnd), mpi.ErrType)
		wantClass(t, c.ReduceScatterBlock(bufferOf[int32](4), bufferOf[int](1), mpi.BAnd), mpi.ErrType)
		ints, floats := []*datatype.Type{datatype.Int, datatype.Int}, []*datatype.Type{datatype.Float64, datatype.Float64}
		wantClass(t, c.Alltoallw(bufferOf[byte](16), ones, nil, ints, bufferOf[byte](16), ones, nil, floats), mpi.ErrType)
		must(t, c.Allgather(bufferOf[float64](1), bufferOf[byte](16)))

		inter, err := world.Session().Self().IntercommCreate(0, world, 1-world.Rank(), 0)
		must(t, err)
		each := []mpi.Buffer{bufferOf[int](1), bufferOf[float64](1)}
		must(t, inter.Allgather(each[c.Rank()], each[1-c.Rank()]))
	})
}
