package active_test

import (
	"bytes"
	"cmp"
	"errors"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/components/osc/internal/active"
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/params"
)

const (
	partSize = 64
	credit   = 128 << 10
)

// rank is one of two ranks that share a window. It is the component that
// makes their modules, and so gets at those and at the links.
type rank struct {
	host    *osc.Host
	context uint64
	handler btl.Handler // its module
	world   *mpi.Comm
	win     *mpi.Win
	part    guarded
}

func (r *rank) Open(host *osc.Host) error {
	r.host = host
	return nil
}

func (r *rank) Close() error { return nil }

func (r *rank) Module(w osc.Window) (osc.Module, error) {
	r.context = w.Context()
	module, handler := active.NewModule(r.host, w, credit)
	r.handler = handler
	return module, nil
}

// Deliver and Place make a rank deaf.
func (*rank) Deliver(int, *btl.Header, []byte)   {}
func (*rank) Place(int, *btl.Header, int) []byte { return nil }

// locked calls f with the instance's lock, so that the rank serves nobody meanwhile.
func (r *rank) locked(f func()) {
	r.host.Progress.Lock()
	defer r.host.Progress.Unlock()
	f()
}

// inject sends a frame from rank 1 to rank 0, if there is room. It needs the lock.
func (r *rank) inject(f active.Frame) bool {
	f.Header.Kind, f.Header.Context = btl.KindOSC, r.context
	f.Header.Source ^= 1
	return r.host.Router.Link(0).TrySend(&f.Header, datatype.Bytes(f.Payload))
}

// guarded is partSize bytes between as many that must stay zero.
type guarded [3 * partSize]byte

func (g *guarded) inside() []byte { return g[partSize : 2*partSize] }

func (g *guarded) intact() bool {
	return bytes.Count(g[:partSize], []byte{0})+bytes.Count(g[2*partSize:], []byte{0}) == 2*partSize
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

// twoRanks runs the bodies after a Fence with the assertion, and then aborts the job.
func twoRanks(t *testing.T, assert mpi.Assert, bodies ...func(*rank)) {
	world := inproc.NewWorld([]int{0, 0})
	var ready, running, all sync.WaitGroup
	ready.Add(2)
	running.Add(2)
	for i, body := range bodies {
		all.Go(func() {
			r := new(rank)
			factory := osc.Framework.Factory(framework.Info{Name: "tap", Priority: 200}, func(*params.Scope) osc.Component { return r })
			session, err := mpi.Init(func(o *core.Options) { o.World, o.Rank = world, i }, mpi.WithComponents(factory), mpi.WithParam("btl", "shm"))
			must(t, err)
			r.world = session.World()
			r.win, err = mpi.WinCreate(r.world, mpi.Slice(r.part.inside()), nil)
			must(t, cmp.Or(err, r.win.Fence(assert)))
			ready.Done()
			ready.Wait()
			body(r)
			running.Done()
			running.Wait()
			world.Abort(errors.New("the test is over"))
			_ = session.Finalize() // it fails after the abort
			if !r.part.intact() {
				t.Errorf("memory beside the window of rank %d was written: %v", i, r.part)
			}
		})
	}
	all.Wait()
}

// sending returns a rank 1 that sends the frames, and then a message.
func sending(frames ...active.Frame) func(*rank) {
	return func(r *rank) {
		r.locked(func() {
			r.host.Router.Handle(btl.KindOSC, r)
			for _, f := range frames {
				r.inject(f)
			}
		})
		_ = r.world.Send(mpi.Buffer{}, 0, 0) // rank 0 may have given this rank up
	}
}

func (r *rank) hear() error {
	_, err := r.world.Recv(mpi.Buffer{}, 1, 0)
	return err
}

func TestTheTargetChecksRangeAndEpochAgain(t *testing.T) {
	for assert, want := range map[mpi.Assert]int{0: 2, mpi.ModeNoSucceed: 0} {
		ones := []byte{1, 1}
		twoRanks(t, assert, func(r *rank) {
			if must(t, r.hear()); bytes.Count(r.part[:], ones[:1]) != want {
				t.Errorf("with the assertion %d, the window holds %v; want %d bytes written", assert, r.part, want)
			}
		}, sending(active.Put(-1, ones), active.Put(partSize-1, ones), active.Put(8, ones)))
	}
}

// FuzzFrames sends any frames to a rank that has a window, and a Get under way.
func FuzzFrames(f *testing.F) {
	for _, frames := range active.Conversations() {
		var input []byte
		for _, frame := range frames {
			var header [btl.HeaderSize]byte
			frame.Header.Encode(header[:])
			input = append(append(append(input, header[:]...), byte(len(frame.Payload))), frame.Payload...)
		}
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		var frames []active.Frame
		for len(input) > btl.HeaderSize {
			var frame active.Frame
			frame.Header.Decode(input)
			rest := input[btl.HeaderSize+1:]
			n := min(int(input[btl.HeaderSize]), len(rest))
			frame.Payload, input = rest[:n], rest[n:]
			frames = append(frames, frame)
		}
		var result guarded
		asked := make(chan struct{})
		twoRanks(t, 0, func(r *rank) {
			asked <- struct{}{}
			must(t, r.win.Get(mpi.Slice(result.inside()), mpi.Target{Rank: 1}))
			close(asked)
			if err := r.hear(); err != nil && !strings.Contains(err.Error(), "broke the protocol") {
				t.Error(err)
			}
		}, func(r *rank) {
			r.locked(func() { r.host.Router.Handle(btl.KindOSC, r) })
			<-asked
			<-asked
			sending(frames...)(r)
		})
		if !result.intact() {
			t.Errorf("memory beside the result was written: %v", result)
		}
	})
}

func TestAnOriginThatIgnoresItsCreditIsGivenUp(t *testing.T) {
	var over atomic.Bool
	twoRanks(t, 0, func(r *rank) {
		defer over.Store(true)
		if err := r.hear(); !errors.Is(err, mpi.ErrProcFailed) || !strings.Contains(err.Error(), "credit") {
			t.Errorf("got the error %v, want one about credit", err)
		}
	}, func(r *rank) {
		r.locked(func() { // it takes no answer
			for !over.Load() {
				if !r.inject(active.Get(0, partSize)) {
					runtime.Gosched()
				}
			}
		})
	})
}

func TestAnOriginWaitsForATargetThatIsStalled(t *testing.T) {
	const flood, bound = 5000, credit / active.Overhead
	var issued atomic.Int64
	stalled := make(chan struct{})
	twoRanks(t, 0, func(r *rank) {
		r.locked(func() {
			close(stalled)
			e2e.Eventually(t, "the origin uses its credit", func() bool { return issued.Load() > bound/2 })
			time.Sleep(20 * time.Millisecond)
			if n := issued.Load(); n > bound {
				t.Errorf("%d requests are unconfirmed, but the credit is for %d", n, bound)
			}
		})
		if must(t, r.win.Fence()); r.part.inside()[0] != flood%256 {
			t.Errorf("the sum is %d, want %d", r.part.inside()[0], flood%256)
		}
	}, func(r *rank) {
		<-stalled
		for one := []byte{1}; issued.Load() < flood; issued.Add(1) {
			must(t, r.win.Accumulate(mpi.Slice(one), mpi.Target{}, mpi.Sum))
		}
		must(t, r.win.Fence())
	})
}

func TestRevokeEndsTheRequestsToATargetThatIsStalled(t *testing.T) {
	stalled, ended := make(chan struct{}), make(chan struct{})
	twoRanks(t, 0, func(r *rank) {
		r.locked(func() {
			close(stalled)
			<-ended
		})
	}, func(r *rank) {
		defer close(ended)
		<-stalled
		requests := []mpi.Request{
			r.win.Rget(mpi.Slice(make([]byte, 8)), mpi.Target{}),
			r.win.RgetAccumulate(mpi.Slice([]byte{1}), mpi.Slice([]byte{0}), mpi.Target{}, mpi.Sum),
		}
		must(t, r.world.Revoke())
		for _, request := range requests {
			if _, done, err := request.Test(); !done || !errors.Is(err, mpi.ErrRevoked) {
				t.Errorf("the request is done: %t, with %v; want it revoked", done, err)
			}
		}
	})
}

// The test plays a BTL that takes its time to fill the memory that Place gave.
func TestARevokedRequestKeepsItsBufferWhileAFrameLandsInIt(t *testing.T) {
	deaf := make(chan struct{})
	twoRanks(t, 0, func(r *rank) {
		r.locked(func() { r.host.Router.Handle(btl.KindOSC, r) })
		close(deaf)
	}, func(r *rank) {
		<-deaf
		request := r.win.Rget(mpi.Slice(make([]byte, 8)), mpi.Target{})
		answer := active.Answer()
		var memory []byte
		r.locked(func() { memory = r.handler.Place(0, &answer, 8) })
		must(t, r.world.Revoke())
		if _, done, _ := request.Test(); done || len(memory) != 8 {
			t.Errorf("the request is done: %t, while a BTL has %d bytes of its buffer", done, len(memory))
		}
		r.locked(func() { r.handler.Deliver(0, &answer, memory) })
		if _, done, err := request.Test(); !done || !errors.Is(err, mpi.ErrRevoked) {
			t.Errorf("the request is done: %t, with %v; want it revoked", done, err)
		}
	})
}

type counting struct {
	btl.Handler
	frames int
}

func (c *counting) Deliver(peer int, h *btl.Header, payload []byte) {
	c.frames++
	c.Handler.Deliver(peer, h, payload)
}

func TestAnAccessThatIsAlwaysFlushedTakesOneFrame(t *testing.T) {
	const rounds = 20
	watching := make(chan struct{})
	twoRanks(t, 0, func(r *rank) {
		tap := &counting{Handler: r.handler}
		r.locked(func() { r.host.Router.Handle(btl.KindOSC, tap) })
		close(watching)
		for round := range byte(rounds) {
			if must(t, r.win.Fence()); r.part.inside()[round] != round+1 {
				t.Errorf("after round %d the window holds %v", round, r.part.inside()[round])
			}
		}
		r.locked(func() {
			if tap.frames != rounds+2 { // the first flush has its own, and so has the type of the sums
				t.Errorf("%d rounds took %d frames", rounds, tap.frames)
			}
		})
	}, func(r *rank) {
		<-watching
		for round := range byte(rounds) {
			data, at := mpi.Ptr(new(round+1)), mpi.Target{Disp: int(round)}
			if round%2 == 0 {
				must(t, cmp.Or(r.win.Put(data, at), r.win.Fence()))
			} else {
				must(t, cmp.Or(r.win.Accumulate(data, at, mpi.Sum), r.win.Fence()))
			}
		}
	})
}
