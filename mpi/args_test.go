package mpi_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func TestBadArgumentsAreErrors(t *testing.T) {
	gapped, err := datatype.Vector(2, 1, 3, datatype.Int32)
	must(t, err)
	backwards, err := datatype.Vector(2, 1, -1, datatype.Int32)
	must(t, err)
	four := make([]int32, 4)
	for name, c := range map[string]struct {
		buf       mpi.Buffer
		peer, tag int
		class     error
		words     string
	}{
		"rank before the first": {peer: -1, class: mpi.ErrRank, words: "ProcNull"},
		"rank after the last":   {peer: 1, class: mpi.ErrRank, words: "rank 1"},
		"negative tag":          {tag: -1, class: mpi.ErrTag, words: "-1"},
		"huge tag":              {tag: mpi.MaxTag + 1, class: mpi.ErrTag},
		"pointers":              {buf: mpi.Slice([]string{"a"}), class: mpi.ErrType, words: "string"},
		"nil pointer":           {buf: mpi.Ptr[int](nil), class: mpi.ErrBuffer},
		"in place":              {buf: mpi.InPlace, class: mpi.ErrBuffer, words: "InPlace"},
		"nil type":              {buf: mpi.Typed(four, 1, nil), class: mpi.ErrType},
		"negative count":        {buf: mpi.Typed(four, -1, gapped), class: mpi.ErrCount},
		"past the end":          {buf: mpi.Typed(four[:3], 1, gapped), class: mpi.ErrBuffer},
		"before the start":      {buf: mpi.Typed(four, 1, backwards), class: mpi.ErrBuffer},
		"origin outside":        {buf: mpi.TypedAt(four, 5, 1, backwards), class: mpi.ErrBuffer},
		"another basic type":    {buf: mpi.Typed(make([]float32, 4), 1, gapped), class: mpi.ErrType},
		"bad for ProcNull too":  {buf: mpi.Ptr[int](nil), peer: mpi.ProcNull, class: mpi.ErrBuffer},
	} {
		t.Run(name, func(t *testing.T) {
			mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
				for call, err := range everyCall(world, c.buf, c.peer, c.tag) {
					wantClass(t, err, c.class)
					if !strings.HasPrefix(err.Error(), call+": ") || !strings.Contains(err.Error(), c.words) {
						t.Errorf("%q should name %s and %q", err, call, c.words)
					}
				}
			})
		})
	}
}

func second[T any](_ T, err error) error { return err }

func everyCall(c *mpi.Comm, buf mpi.Buffer, peer, tag int) map[string]error {
	return map[string]error{
		"Send":            c.Send(buf, peer, tag),
		"Ssend":           c.Ssend(buf, peer, tag),
		"Rsend":           c.Rsend(buf, peer, tag),
		"Bsend":           c.Bsend(buf, peer, tag),
		"Isend":           second(c.Isend(buf, peer, tag).Wait()),
		"Recv":            second(c.Recv(buf, peer, tag)),
		"Irecv":           second(c.Irecv(buf, peer, tag).Wait()),
		"Sendrecv":        second(c.Sendrecv(buf, peer, tag, buf, peer, tag)),
		"SendrecvReplace": second(c.SendrecvReplace(buf, peer, tag, peer, tag)),
	}
}

func TestNilAndFinalized(t *testing.T) {
	for _, err := range everyCall(nil, mpi.Buffer{}, 0, 0) {
		wantClass(t, err, mpi.ErrComm)
	}
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		forgotten := world.Irecv(mpi.Buffer{}, 0, 0)
		must(t, world.Session().Finalize())
		wantClass(t, second(forgotten.Wait()), mpi.ErrSession)
		for _, peer := range []int{0, mpi.ProcNull} {
			for _, err := range everyCall(world, mpi.Buffer{}, peer, 0) {
				wantClass(t, err, mpi.ErrSession)
			}
		}
	})
}

func TestNilSessionAndContext(t *testing.T) {
	var session *mpi.Session
	wantClass(t, session.World().Barrier(), mpi.ErrComm)
	wantClass(t, session.Self().Barrier(), mpi.ErrComm)
	wantClass(t, session.FlushBuffered(), mpi.ErrSession)
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		var ctx context.Context
		wantClass(t, second(world.Probe(ctx, 0, 0)), mpi.ErrArg)
		request := world.Irecv(mpi.Buffer{}, 0, 0)
		wantClass(t, second(request.WaitContext(ctx)), mpi.ErrArg)
		must(t, world.Send(mpi.Buffer{}, 0, 0))
		wantStatus(t, 0, 0, 0)(request.Wait())
	})
}

func TestOnlyReceivesTakeWildcards(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		wantClass(t, world.Send(mpi.Buffer{}, mpi.AnySource, 0), mpi.ErrRank)
		wantClass(t, world.Send(mpi.Buffer{}, 0, mpi.AnyTag), mpi.ErrTag)
		wantClass(t, second(world.Recv(mpi.Buffer{}, mpi.AnyTag, 0)), mpi.ErrRank)
	})
}

func TestProcNull(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		value := 5
		for call, err := range everyCall(world, mpi.Ptr(&value), mpi.ProcNull, 3) {
			if err != nil || value != 5 {
				t.Errorf("%s: %v, and the value is %d", call, err, value)
			}
		}
		none := wantStatus(t, mpi.ProcNull, mpi.AnyTag, 0)
		none(world.Recv(mpi.Ptr(&value), mpi.ProcNull, 3))
		message, status, err := world.Mprobe(context.Background(), mpi.ProcNull, 3)
		none(status, err)
		none(message.Recv(mpi.Ptr(&value)))
	})
}

func TestOriginAtTheEndOfTheSlice(t *testing.T) {
	before, err := datatype.Indexed([]int{1}, []int{-2}, datatype.Int16)
	must(t, err)
	long := make([]int16, 9)
	if n := testing.AllocsPerRun(100, func() { _, _ = mpi.TypedAt(long, 9, 2, before), mpi.TypedAt(long[:5], 5, 2, before) }); n > 0 {
		t.Errorf("two Buffers took %v allocations", n)
	}
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		got := make([]int16, 2)
		wantStatus(t, 0, 0, 4)(world.Sendrecv(mpi.TypedAt([]int16{1, 2, 3}, 3, 2, before), 0, 0, mpi.Slice(got), 0, 0))
		if !slices.Equal(got, []int16{2, 3}) {
			t.Errorf("got %v", got)
		}
	})
}

func TestCounts(t *testing.T) {
	type padded struct {
		A int8
		B int64
	}
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		status, err := world.Sendrecv(mpi.Slice(make([]padded, 3)), 0, 0, mpi.Slice(make([]padded, 5)), 0, 0)
		wantStatus(t, 0, 0, 27)(status, err)
		if n, err := mpi.Count[padded](status); n != 3 || err != nil {
			t.Errorf("Count gave %d, %v", n, err)
		}
		if n, err := mpi.Count[[2]padded](status); n != mpi.Undefined || !errors.Is(err, mpi.ErrType) {
			t.Errorf("Count of one and a half items gave %d, %v", n, err)
		}
		pair, _ := datatype.Of[[2]padded]()
		if n, err := status.Elements(pair); n != 6 || err != nil {
			t.Errorf("Elements gave %d, %v", n, err)
		}
	})
}

func TestBsendLimit(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		data := mpi.Slice(make([]byte, 600<<10))
		must(t, world.Bsend(data, 0, 0))
		wantClass(t, world.Bsend(data, 0, 0), mpi.ErrBuffer)
		must(t, second(world.Recv(data, 0, 0)))
		must(t, world.Session().FlushBuffered())
		must(t, world.Bsend(data, 0, 0))
		must(t, second(world.Recv(data, 0, 0)))
	}, mpi.WithParam("mpi_bsend_limit", "1m"))
}
