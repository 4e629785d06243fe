package soft

import (
	"context"
	"errors"
	"math"
	"net"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	pt       ptl.PT = 1
	patience        = 30 * time.Second
)

var errNoRoute = errors.New("no route")

// pipes is the Network of one of two processes.
type pipes struct {
	id     ptl.Process
	other  *pipes
	accept func(ptl.Process, net.Conn)
	open   chan struct{} // dials wait for it to be closed
}

func (p *pipes) Serve(accept func(ptl.Process, net.Conn)) { p.accept = accept }
func (p *pipes) Close() error                             { return nil }

func (p *pipes) Dial(ctx context.Context, id ptl.Process) (net.Conn, error) {
	select {
	case <-p.open:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if p.other == nil || id != p.other.id {
		return nil, errNoRoute
	}
	near, far := net.Pipe()
	p.other.accept(p.id, far)
	return near, nil
}

// side is a physical NI with one EQ, which its portal and its MDs share.
type side struct {
	*NI
	t    testing.TB
	eq   ptl.EQ
	peer ptl.Process
	open chan struct{}
}

// newPair returns an initiator and a target. Nothing moves before the first wait for an event.
func newPair(t testing.TB, events int, flowControl bool) (a, b *side) {
	open := make(chan struct{})
	one, two := &pipes{id: ptl.Process{NID: 7, PID: 1}, open: open}, &pipes{id: ptl.Process{NID: 7, PID: 2}, open: open}
	one.other, two.other = two, one
	start := func(network *pipes, events int) *side {
		s := &side{NI: NIInit(Config{ID: network.id, Limits: DefaultLimits(), Network: network}), t: t, peer: network.other.id, open: open}
		t.Cleanup(func() { _ = s.Fini() })
		s.eq = must(s.EQAlloc(events))
		wantError(t, s.PTAlloc(pt, s.eq, flowControl), nil)
		return s
	}
	return start(one, 1024), start(two, events)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errorOf[T any](_ T, err error) error { return err }

func wantError(t testing.TB, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got the error %v, want %v", got, want)
	}
}

// expose appends an entry that matches anything.
func (s *side) expose(size int, options ptl.Options, minFree int) ([]byte, ptl.ME) {
	memory := make([]byte, size)
	return memory, must(s.MEAppend(pt, ptl.Entry{Memory: memory, Options: options | ptl.AnySource, IgnoreBits: math.MaxUint64, MinFree: minFree}))
}

func (s *side) operation(memory []byte, matchBits uint64) ptl.Operation {
	return ptl.Operation{MD: must(s.MDBind(memory, s.eq)), Length: len(memory), Target: s.peer, PT: pt, MatchBits: matchBits}
}

func (s *side) put(data []byte, matchBits uint64) {
	wantError(s.t, s.Put(s.operation(data, matchBits)), nil)
}

// await sleeps, as the BTL does, until found holds.
func (s *side) await(found func() bool) {
	s.t.Helper()
	select {
	case <-s.open:
	default:
		close(s.open)
	}
	for {
		woken := make(chan struct{})
		if s.Notify(func() { close(woken) }); found() {
			return
		}
		select {
		case <-woken:
		case <-time.After(patience):
			s.t.Fatal("nothing came")
		}
	}
}

// want takes the next event but a successful Send, and checks it.
func (s *side) want(kind ptl.Kind, status ptl.Status, moved int) (e ptl.Event) {
	s.t.Helper()
	s.await(func() bool {
		for s.EQGet(s.eq, &e) == nil {
			if e.Kind != ptl.EventSend || e.Status != ptl.OK {
				return true
			}
		}
		return false
	})
	if e.Kind != kind || e.Status != status || e.Moved != moved {
		s.t.Fatalf("got %+v, want kind %d, %v, %d bytes", e, kind, status, moved)
	}
	return e
}

func (s *side) wantNothing() {
	s.t.Helper()
	wantError(s.t, s.EQGet(s.eq, new(ptl.Event)), ptl.ErrEQEmpty)
}

func (s *side) departure() (d ptl.Departure) {
	s.await(func() (ok bool) {
		d, ok = s.NextDeparture()
		return ok
	})
	return d
}
