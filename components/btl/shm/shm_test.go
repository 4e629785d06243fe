package shm

import (
	"io"
	"log/slog"
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/base/routing"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/internal/shmem/initshm"
	"github.com/ompi-go/ompi-go/params/mca"
)

// rank is a router over shm alone. The test holds its lock, so nothing moves unless the test polls.
type rank struct {
	*component
	router *routing.Router
	tags   []int32 // of the frames that it has received
	reply  func()  // may be nil
}

func (r *rank) Deliver(_ int, h *btl.Header, _ []byte) {
	if r.tags = append(r.tags, h.Tag); r.reply != nil {
		r.reply()
	}
}

func (*rank) Place(int, *btl.Header, int) []byte { return nil }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newPair() (a, b *rank, stop func()) {
	hosts := []int{0, 0}
	world, started := inproc.NewWorld(hosts), []chan *rank{make(chan *rank), make(chan *rank)}
	for i := range hosts {
		go func() {
			launcher, topology := world.Launcher(i), node.NewTopology(i, hosts, node.Cut{})
			engine := progress.New(progress.Options{InProcess: true})
			engine.Lock()
			memory := initshm.New(i, topology, engine, world.Carrier(i), func(int, error) {})
			stack := must(registry.Register(btl.Framework, []framework.Factory{Factory()}, must(mca.Load(mca.Sources{NoFiles: true})), io.Discard))
			host := framework.Host{Rank: i, Size: 2, Topology: topology, Progress: engine, Memory: memory, Log: slog.New(slog.DiscardHandler)}
			r := &rank{router: must(routing.Open(stack, host, launcher))}
			r.component = stack.Usable()[0].Component.(*component)
			r.router.Handle(btl.KindPML, r)
			must(0, memory.Announce(launcher))
			must(0, launcher.Fence())
			must(0, memory.Join(launcher))
			must(0, launcher.Fence())
			must(0, memory.Start())
			must(0, r.Start())
			started[i] <- r
		}()
	}
	a, b = <-started[0], <-started[1]
	return a, b, func() {
		for _, r := range []*rank{a, b} {
			r.host.Progress.Unlock()
			r.host.Progress.Close()
		}
	}
}

func TestAForgottenPeerIsHeardOutOnceAndNeverAgain(t *testing.T) {
	a, b, stop := newPair()
	defer stop()
	for tag := range int32(2) {
		if !a.router.Link(1).TrySend(&btl.Header{Tag: tag}, datatype.Data{}) {
			t.Fatal("the ring is full")
		}
	}
	if b.DelProcs([]int{0}); !slices.Equal(b.tags, []int32{0, 1}) {
		t.Errorf("of the frames in a ring that was not mapped yet, %v have arrived", b.tags)
	}
	a.outbound[1].Knock()
	b.Poll()
	if b.Poll(); len(b.tags) > 2 {
		t.Errorf("after a further knock, %v have arrived", b.tags)
	}
}

func TestAnAnswerIsTakenAloneAndTheRestByTheNextPoll(t *testing.T) {
	a, b, stop := newPair()
	defer stop()
	send := func(from *rank, tags ...int32) {
		for _, tag := range tags {
			if !from.router.Link(1-from.host.Rank).TrySend(&btl.Header{Tag: tag}, datatype.Bytes(make([]byte, 100))) {
				t.Fatal("the ring is full")
			}
		}
	}
	send(b, 0, 1)
	a.Poll()
	send(a, 0)
	send(b, 2, 3, 4)
	a.reply = func() { send(a, 0) }
	for _, want := range [][]int32{{0, 1, 2}, {0, 1, 2, 3, 4}} {
		if !a.Poll() || !slices.Equal(a.tags, want) {
			t.Errorf("%v have arrived, want %v", a.tags, want)
		}
	}
}
