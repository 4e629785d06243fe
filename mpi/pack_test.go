package mpi_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/testing/typecases"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// sendAcross sends count items of from, on rank 0, into count items of to, on rank 1, which
// checks every byte of its memory against the model. It returns the packed bytes.
func sendAcross(t testing.TB, world *mpi.Comm, from, to *typecases.Spec, count int) []byte {
	length, origin := from.Map().Buffer(count)
	source := noise(length, length)
	packed := from.Map().Pack(source, origin, count)
	if world.Rank() == 0 {
		must(t, world.Send(mpi.TypedAt(source, origin, count, from.Build(t)), 1, 0))
		return packed
	}
	length, origin = to.Map().Buffer(count)
	got, want := noise(-1, length), noise(-1, length)
	to.Map().Unpack(want, origin, count, packed)
	wantStatus(t, 0, 0, len(packed))(world.Recv(mpi.TypedAt(got, origin, count, to.Build(t)), 0, 0))
	if !bytes.Equal(got, want) {
		t.Fatalf("%d of %v did not arrive in %v as the model says", count, from, to)
	}
	return packed
}

// overEveryTransport runs body on two ranks.
func overEveryTransport(t *testing.T, body func(testing.TB, *mpi.Comm)) {
	for name, settings := range transports {
		t.Run(name, func(t *testing.T) { mpitest.Run(t, 2, body, withParams(settings...)...) })
	}
}

func TestRecordedDatatypesReallyTravel(t *testing.T) {
	overEveryTransport(t, func(t testing.TB, world *mpi.Comm) {
		for _, c := range typecases.Cases(t) {
			// What a receiver of plain bytes must get follows from the recorded runs alone.
			length, origin := c.Spec.Map().Buffer(2)
			source := noise(length, length)
			var want []byte
			for _, run := range c.Runs {
				want = append(want, source[origin+run[0]:][:run[1]]...)
			}
			got := make([]byte, 2*c.Size)
			typ, peer := c.Spec.Build(t), 1-world.Rank()
			status := surely(world.Sendrecv(mpi.TypedAt(source, origin, 2, typ), peer, 1, mpi.Slice(got), peer, 1))
			if !bytes.Equal(got, want) || surely(status.Count(typ)) != min(2, 2*c.Size) {
				t.Errorf("%s arrived as %x in %+v, want %x", c.Name, got, status, want)
			}
			if c.Single != "" {
				wantEqual(t, surely(status.Count(typecases.Basic(c.Single))), 2*c.Elements)
			}
			for _, count := range []int{2, 150} {
				if !c.Spec.Map().Overlaps(count) {
					sendAcross(t, world, c.Spec, c.Spec, count)
				}
			}
		}
	})
}

func TestRandomDatatypesTravelIntoOtherLayouts(t *testing.T) {
	overEveryTransport(t, func(t testing.TB, world *mpi.Comm) {
		generator := typecases.NewGenerator(4)
		for i := range 60 {
			from := generator.Spec()
			if to, count := generator.Scattered(from.Map()), 1+i%3*20; !to.Map().Overlaps(count) {
				sendAcross(t, world, from, to, count)
			}
		}
	})
}

func TestPackAndUnpack(t *testing.T) {
	type padded struct {
		A int8
		B int32
	}
	odd := surely(datatype.Vector(3, 1, 2, datatype.Int16))
	packed := surely(mpi.Pack(nil, mpi.Ptr(&padded{1, 2})))
	packed = surely(mpi.Pack(packed, mpi.Typed([]int16{3, 0, 4, 0, 5}, 1, odd)))
	wantEqual(t, len(packed), surely(mpi.PackSize(1, surely(datatype.Of[padded]())))+surely(mpi.PackSize(1, odd)))
	wantEqual(t, len(packed), 11)

	var head padded
	tail := make([]int16, 4)
	rest := surely(mpi.Unpack(packed, mpi.Ptr(&head)))
	wantClass(t, second(mpi.Unpack(rest, mpi.Slice(tail))), mpi.ErrTruncate)
	wantEqual(t, slices.Max(tail), 0)
	wantEqual(t, len(surely(mpi.Unpack(rest, mpi.Slice(tail[:3])))), 0)
	wantEqual(t, []any{head, tail}, []any{padded{1, 2}, []int16{3, 4, 5, 0}})

	wantClass(t, second(mpi.Pack(nil, mpi.InPlace)), mpi.ErrBuffer)
	wantClass(t, second(mpi.Unpack(packed, mpi.Slice([]string{""}))), mpi.ErrType)
	wantClass(t, second(mpi.PackSize(1, nil)), mpi.ErrType)
	wantClass(t, second(mpi.PackSize(-1, odd)), mpi.ErrCount)
	wantClass(t, second(mpi.PackSize(math.MaxInt, odd)), mpi.ErrCount)
}
