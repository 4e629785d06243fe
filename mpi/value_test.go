package mpi_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

type parcel struct {
	text  string
	zero  *int
	extra any
}

// parcelOf is larger for each rank, past the eager limit.
func parcelOf(rank int) parcel { return parcel{strings.Repeat("x", rank*20_000), new(int), rank} }

func TestSendAndRecvValue(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		must(t, mpi.RegisterValueType[parcel](world.Session()))
		nested := parcel{extra: parcelOf(9)}
		if world.Rank() == 0 {
			wantClass(t, mpi.SendValue(world, parcel{extra: errors.New("unregistered")}, 1, 0), mpi.ErrType)
			must(t, mpi.SendValue(world, "another type", 1, 1))
			must(t, world.Send(mpi.Slice(noise(0, 64)), 1, 2))
			must(t, mpi.SendValue(world, nested, 1, 3))
			return
		}
		for tag := 1; tag <= 2; tag++ {
			_, status, err := mpi.RecvValue[parcel](t.Context(), world, 0, mpi.AnyTag)
			wantClass(t, err, mpi.ErrType)
			wantEqual(t, status.Tag, tag)
		}
		got, _, err := mpi.RecvValue[parcel](t.Context(), world, 0, mpi.AnyTag)
		wantEqual(t, []any{got, err}, []any{nested, nil})

		got, status, err := mpi.RecvValue[parcel](t.Context(), world, mpi.ProcNull, 0)
		wantEqual(t, []any{got, status.Source, err}, []any{parcel{}, mpi.ProcNull, nil})
		ended, end := context.WithCancel(t.Context())
		end()
		_, _, err = mpi.RecvValue[parcel](ended, world, 0, 0)
		wantClass(t, err, context.Canceled)
	})
}

func TestRecvValueFromManyGoroutines(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		const messages = 100
		var all sync.WaitGroup
		var total atomic.Int64
		for i := range messages {
			all.Go(func() {
				got, _, err := mpi.RecvValue[[]int](t.Context(), world, mpi.AnySource, 0)
				if err != nil {
					t.Error(err)
				}
				total.Add(int64(len(got)))
			})
			must(t, mpi.SendValue(world, make([]int, 100*i), 1-world.Rank(), 0))
		}
		all.Wait()
		wantEqual(t, total.Load(), 100*messages*(messages-1)/2)
	})
}

func TestCollectivesOfValues(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		rank := world.Rank()
		own, all := parcelOf(rank), []parcel{parcelOf(0), parcelOf(1), parcelOf(2)}

		// Rank 1's failure reaches all who wait for it, and what follows still works.
		bad := []parcel{own, {extra: func() {}}, own}
		wantClass(t, second(mpi.BcastValue(world, bad[rank], 1)), mpi.ErrType)
		wantClass(t, second(mpi.AllgatherValue(world, bad[rank])), mpi.ErrType)
		wantClass(t, second(mpi.ScatterValue(world, bad, 0)), mpi.ErrType)
		wantClass(t, second(mpi.ScatterValue(world, all[:2], 0)), mpi.ErrCount)
		wantClass(t, second(mpi.GatherValue(world, own, 3)), mpi.ErrRoot)
		if err := second(mpi.GatherValue(world, bad[rank], 2)); rank > 0 {
			wantClass(t, err, mpi.ErrType)
		}
		if rank == 0 {
			surely(mpi.BcastValue(world, "text", 0))
		} else {
			wantClass(t, second(mpi.BcastValue(world, 0, 0)), mpi.ErrType)
		}

		wantEqual(t, surely(mpi.BcastValue(world, own, 2)), all[2])
		wantEqual(t, surely(mpi.AllgatherValue(world, own)), all)
		atRoot := [][]parcel{nil, all, nil}[rank]
		wantEqual(t, surely(mpi.GatherValue(world, own, 1)), atRoot)
		wantEqual(t, surely(mpi.ScatterValue(world, atRoot, 1)), own)
	})
}

func TestCollectivesOfValuesBetweenTwoGroups(t *testing.T) {
	mpitest.Run(t, 5, func(t testing.TB, world *mpi.Comm) {
		inter, _, side := joinSides(world)
		rank := world.Rank()
		root := []int{mpi.ProcNull, 1, mpi.Root, 1, mpi.ProcNull}[rank]
		wantEqual(t, surely(mpi.AllgatherValue(inter, rank)), [][]int{{3, 1}, {4, 2, 0}}[side])
		wantEqual(t, surely(mpi.BcastValue(inter, rank, root)), []int{0, 2, 2, 2, 4}[rank])
		wantEqual(t, surely(mpi.GatherValue(inter, rank, root)), [][]int{2: {3, 1}, 4: nil}[rank])
		wantEqual(t, surely(mpi.ScatterValue(inter, []string{"a", "b"}, root)), []string{1: "b", 3: "a", 4: ""}[rank])
		wantEqual(t, surely(mpi.AlltoallValue(inter, slices.Repeat([]int{rank}, inter.RemoteSize()))), [][]int{{3, 1}, {4, 2, 0}}[side])
		must(t, second(mpi.IbcastValue(inter, &rank, root).Wait()))
		wantEqual(t, rank, []int{0, 2, 2, 2, 4}[world.Rank()])
	})
}

func TestARingOfLongValues(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		rank := world.Rank()
		after, before := (rank+1)%3, (rank+2)%3
		got, status, err := mpi.SendrecvValue(world, parcelOf(10+rank), after, 1, before, 1)
		wantEqual(t, []any{got, status.Source, err}, []any{parcelOf(10 + before), before, nil})

		// Receives match in the order of their posting, and one of the wrong type stores nothing.
		var short, long parcel
		wrong := 7
		receives := []mpi.Request{
			mpi.IrecvValue(world, &long, before, mpi.AnyTag), mpi.IrecvValue(world, &wrong, mpi.AnySource, mpi.AnyTag),
			mpi.IrecvValue(world, &short, before, mpi.AnyTag), mpi.IrecvValue(world, &wrong, mpi.ProcNull, 0),
		}
		must(t, mpi.WaitAll(mpi.IsendValue(world, parcelOf(20), after, 2), mpi.IsendValue(world, "text", after, 3), mpi.IsendValue(world, parcelOf(0), after, 4)))
		<-receives[0].Done()
		wantClass(t, mpi.WaitAll(receives...), mpi.ErrType)
		wantEqual(t, []any{long, wrong, short, surely(receives[2].Wait()).Tag}, []any{parcelOf(20), 7, parcelOf(0), 4})

		wantClass(t, second(mpi.IsendValue(world, func() {}, after, 0).Wait()), mpi.ErrType)
		wantClass(t, second(mpi.IrecvValue[int](world, nil, before, 0).Wait()), mpi.ErrBuffer)
	})
}

func TestNonblockingCollectivesOfValues(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		c := surely(world.Dup())
		rank := c.Rank()
		own, all := parcelOf(rank), []parcel{parcelOf(0), parcelOf(1), parcelOf(2)}
		out, want := []parcel{own, parcelOf(rank + 3), parcelOf(rank + 6)}, []parcel{parcelOf(3 * rank), parcelOf(3*rank + 1), parcelOf(3*rank + 2)}
		wantEqual(t, surely(mpi.AlltoallValue(c, out)), want)
		wantClass(t, second(mpi.AlltoallValue(c, out[:3-rank%2])), mpi.ErrCount)

		var gathered, everywhere, exchanged, untouched []parcel
		var scattered parcel
		broadcast := own
		if rank == 2 { // so that the others' second steps start after all their first ones
			must(t, second(world.Recv(mpi.Buffer{}, 0, 0)))
		}
		failing := mpi.IallgatherValue(c, []parcel{own, {extra: func() {}}, own}[rank], &untouched)
		requests := []mpi.Request{
			mpi.IbcastValue(c, &broadcast, 2), mpi.IgatherValue(c, own, &gathered, 1), c.Ibarrier(),
			mpi.IallgatherValue(c, own, &everywhere), mpi.IscatterValue(c, all, &scattered, 0), mpi.IalltoallValue(c, out, &exchanged),
		}
		must(t, c.Free())
		if rank == 0 {
			must(t, world.Send(mpi.Buffer{}, 2, 0))
		}
		must(t, mpi.WaitAll(requests...))
		wantClass(t, second(failing.Wait()), mpi.ErrType)
		wantEqual(t, []any{broadcast, gathered, everywhere, scattered, exchanged, untouched},
			[]any{all[2], [][]parcel{nil, all, nil}[rank], all, own, want, []parcel(nil)})
	})
}

func TestTheErrorsOfSendrecvValueNameIt(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		wantFailed := func(class error, counted float64) {
			t.Helper()
			_, _, err := mpi.SendrecvValue(world, 1, 0, 1, 0, 0)
			wantClass(t, err, class)
			named, _ := errors.AsType[*mpi.Error](err)
			wantEqual(t, []any{named.Call, surely(world.Session().ReadPerfVar("ompi_errors_total", nil))}, []any{"SendrecvValue", counted})
		}
		must(t, mpi.SendValue(world, "another type", 0, 0))
		wantFailed(mpi.ErrType, 1)
		must(t, world.Revoke())
		wantFailed(mpi.ErrRevoked, 2)
	})
}
