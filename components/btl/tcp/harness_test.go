package tcp

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/ompi-go/ompi-go/components/btl/tcp/internal/socket"
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/base/routing"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/params"
	"github.com/ompi-go/ompi-go/params/mca"
)

const patience = 60 * time.Second

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// variant is a way to set the component up.
type variant struct {
	settings []string // name=value, without btl_tcp_
	usePoll  bool
}

func eachVariant(t *testing.T, test func(*testing.T, variant)) {
	for name, v := range map[string]variant{
		"plain":         {},
		"tls":           {settings: []string{"tls=true"}},
		"copying":       {settings: []string{"zero_copy_min=0"}},
		"poll":          {usePoll: true},
		"small buffers": {settings: []string{"sndbuf=48k", "rcvbuf=128k"}},
	} {
		t.Run(name, func(t *testing.T) { test(t, v) })
	}
}

func with(settings ...string) variant { return variant{settings: settings} }

func (v variant) params() (settings []params.Setting) {
	for _, s := range v.settings {
		name, value, _ := strings.Cut(s, "=")
		settings = append(settings, params.Setting{Name: "btl_tcp_" + name, Value: value})
	}
	return settings
}

func (v variant) factory() framework.Factory {
	return factory(func(s *params.Scope) btl.Component {
		c := newComponent(s)
		if v.usePoll {
			c.newSet = socket.NewPollSet
		}
		return c
	})
}

func (v variant) register() (*registry.Stack[btl.Component], error) {
	set := must(mca.Load(mca.Sources{NoFiles: true, Program: v.params()}))
	return must(registry.Register(btl.Framework, []framework.Factory{v.factory()}, set, io.Discard)), set.Err()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// rank is a router over tcp alone, which checks and counts what it receives.
// The engine's lock guards its fields.
type rank struct {
	t      *testing.T
	number int
	engine *progress.Engine
	router *routing.Router
	c      *component

	sent, received map[int]int // frames, by peer
	unfinished     int
	sendErr        error
	place          []byte
	placed         int
}

// newJob starts one rank for each variant, all on one host.
func newJob(t *testing.T, variants ...variant) []*rank {
	hosts := make([]int, len(variants))
	world := inproc.NewWorld(hosts)
	ranks := make([]*rank, len(variants))
	fenced := make(chan error)
	for i, v := range variants {
		r := &rank{t: t, number: i, engine: progress.New(progress.Options{InProcess: true}), sent: map[int]int{}, received: map[int]int{}}
		stack := must(v.register())
		host := framework.Host{Rank: i, Size: len(hosts), Topology: node.NewTopology(i, hosts, node.Cut{}), Progress: r.engine}
		r.do(func() {
			r.router = must(routing.Open(stack, host, world.Launcher(i)))
			r.router.Handle(btl.KindPML, r)
			r.c = stack.Usable()[0].Component.(*component)
		})
		ranks[i] = r
		t.Cleanup(func() {
			if err := r.close(); err != nil {
				t.Error(err)
			}
			r.engine.Close()
		})
		go func() { fenced <- world.Launcher(i).Fence() }()
	}
	for _, r := range ranks {
		must(0, <-fenced)
		r.do(r.router.AddFirstProcs)
	}
	return ranks
}

func newPair(t *testing.T, v variant) (a, b *rank) {
	ranks := newJob(t, v, v)
	return ranks[0], ranks[1]
}

// connectedPair has had one frame each way.
func connectedPair(t *testing.T, v variant) (a, b *rank) {
	a, b = newPair(t, v)
	a.send(b, 0)
	b.awaitAllFrom(a)
	b.send(a, 0)
	a.awaitAllFrom(b)
	return a, b
}

func (r *rank) do(f func()) {
	r.engine.Lock()
	defer r.engine.Unlock()
	f()
}

func (r *rank) close() (err error) {
	r.do(func() { err = r.router.Close() })
	return err
}

// await does not poll, so only the background goroutine can make the condition hold.
func (r *rank) await(what string, condition func() bool) {
	r.t.Helper()
	for deadline, holds := time.Now().Add(patience), false; ; time.Sleep(200 * time.Microsecond) {
		if r.do(func() { holds = condition() }); holds {
			return
		}
		if time.Now().After(deadline) {
			r.t.Fatalf("rank %d waited in vain for %s", r.number, what)
		}
	}
}

func (r *rank) awaitAllFrom(peer *rank) {
	r.t.Helper()
	r.await(fmt.Sprint("the frames of rank ", peer.number), func() bool { return r.received[peer.number] == peer.sent[r.number] })
}

func (r *rank) awaitLoss(peer *rank, reason string) {
	r.t.Helper()
	var err error
	r.await("a loss", func() bool {
		err = r.router.Lost(peer.number)
		return err != nil
	})
	wantError(r.t, err, reason)
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

var noise = func() []byte {
	b := make([]byte, loanSize+256)
	_, _ = rand.NewChaCha8([32]byte{}).Read(b)
	return b
}()

// content is the payload of the frame with a given number.
func content(number, size int) []byte { return noise[number%256:][:size] }

// send posts one frame of each size.
func (r *rank) send(to *rank, sizes ...int) {
	r.do(func() {
		for _, size := range sizes {
			r.post(to, size)
		}
	})
}

func (r *rank) post(to *rank, size int) {
	number := r.sent[to.number]
	r.sent[to.number]++
	r.unfinished++
	r.router.Link(to.number).Post(&btl.Transfer{
		Header: btl.Header{ID: uint32(number), Aux: uint32(size)}, Data: datatype.Bytes(content(number, size)), Owner: r,
	})
}

// fill posts frames until the peer's endpoint refuses one.
func (r *rank) fill(to *rank, size int) {
	r.do(func() {
		for r.unfinished == 0 {
			r.post(to, size)
		}
	})
}

func (r *rank) Sent(_ *btl.Transfer, err error) {
	r.unfinished--
	if err != nil {
		r.sendErr = err
	}
}

// Place has room for every other frame of rank 0.
func (r *rank) Place(peer int, h *btl.Header, n int) []byte {
	if peer != 0 || h.ID%2 == 0 {
		return nil
	}
	r.place = make([]byte, n)
	return r.place
}

func (r *rank) Deliver(peer int, h *btl.Header, payload []byte) {
	number := r.received[peer]
	r.received[peer]++
	if int(h.ID) != number || !bytes.Equal(payload, content(number, int(h.Aux))) {
		r.t.Errorf("rank %d wanted frame %d of rank %d, and got frame %d with %d of %d bytes, or the wrong ones",
			r.number, number, peer, h.ID, len(payload), h.Aux)
	}
	if len(payload) > 0 && len(r.place) > 0 && &payload[0] == &r.place[0] {
		r.placed++
	}
}

func openDescriptors() int {
	dir := must(os.Open("/dev/fd"))
	defer dir.Close()
	return len(must(dir.Readdirnames(0)))
}
