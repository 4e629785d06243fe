package ft

import (
	"errors"
	"math"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/internal/core/ranks"
	"github.com/ompi-go/ompi-go/internal/testing/frametest"
)

// Whatever peers send to a rank in the middle of an agreement, it holds only a
// bounded payload for each, and believes nothing of a rank that does not exist.
func FuzzFrames(f *testing.F) {
	const rank, size = 1, 6
	whole := func(from uint8, h btl.Header, payload []byte) frametest.Frame {
		h.Aux = uint32(len(payload))
		return frametest.Frame{From: from, Header: h, Payload: payload}
	}
	procs, _ := proc.NewTable(0, size)
	value := (&Value{Failed: []int{4}}).encode(procs)
	for _, frames := range [][]frametest.Frame{
		{whole(2, btl.Header{Op: opHeartbeat}, nil), whole(2, btl.Header{Op: opRevoked, Context: 7, Source: 2}, nil)},
		{whole(2, btl.Header{Op: opDied, Dest: 3, Source: 2}, []byte("why")), whole(2, btl.Header{Op: opDied, Dest: rank}, nil)},
		{whole(2, btl.Header{Op: opDied, Dest: size}, nil), whole(3, btl.Header{Op: 99}, nil)},
		{{Header: btl.Header{Op: opDied, Aux: 4}, Payload: []byte("ab")}, {Header: btl.Header{Op: opDied, Aux: 4, Arg: 2}, Payload: []byte("cd")}},
		{{Header: btl.Header{Op: opDied, Aux: math.MaxUint32}, Payload: []byte("ab")}},
		{
			whole(5, btl.Header{Op: opPropose, Source: 5, Dest: rank}, value),
			whole(5, btl.Header{Op: opPropose, Source: 5, Dest: rank, ID: 1}, value),
			whole(0, btl.Header{Op: opDecide, Dest: rank}, value),
			whole(2, btl.Header{Op: opAsk, Source: math.MinInt32, Dest: rank}, nil),
		},
	} {
		f.Add(frametest.Encode(frames...))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		host, router := frametest.Rank(t, rank, size)
		w := New(Host{Rank: rank, Size: size, Procs: procs, Topology: host.Topology, Engine: host.Progress, Router: router})
		defer w.Close()
		w.Start()
		a := w.seriesOf(seriesKey{0, rank}).next(w)
		a.join(ranks.Range(0, size), &Value{})
		for frame := range frametest.Decode(input, size) {
			w.Deliver(int(frame.From), &frame.Header, frame.Payload)
			host.Progress.Poll()
			if held := cap(w.partial[int(frame.From)]); held > 2*utf8.UTFMax*maxReason {
				t.Fatalf("it holds %d bytes for rank %d", held, frame.From)
			}
		}
		stranger := func(proc int) bool { return proc < 0 || proc >= size }
		for proc, d := range w.deaths {
			if stranger(proc) || d.reporter != noReporter && stranger(d.reporter) {
				t.Fatalf("it believes in the death %+v", d)
			}
		}
		if a.outcome != nil && slices.ContainsFunc(a.outcome.Failed, stranger) {
			t.Fatalf("it has decided on %+v", a.outcome)
		}

		// Left alone, it decides alone.
		for peer := range size {
			if peer != rank {
				w.drop(peer, errors.New("the input has ended"))
			}
		}
		if host.Progress.Poll(); a.outcome == nil && w.Err() == nil {
			t.Error("the agreement waits for the dead")
		}
	})
}
