//go:build libfabric && cgo

package ofi

import (
	"bytes"
	"errors"
	"io"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/components/btl/ofi/internal/fi"
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/base/routing"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/params/mca"
)

// testRank has the BTL open, and no more. It keeps the payloads that arrive.
type testRank struct {
	*routing.Router
	*component
	arrived chan string
	losses  chan error
}

func (r *testRank) Deliver(_ int, _ *btl.Header, payload []byte) { r.arrived <- string(payload) }
func (*testRank) Place(int, *btl.Header, int) []byte             { return nil }

func (r *testRank) locked(f func()) {
	r.engine.Lock()
	defer r.engine.Unlock()
	f()
}

func (r *testRank) send(to int, text string) {
	r.locked(func() { r.Link(to).TrySend(new(btl.Header), datatype.Bytes([]byte(text))) })
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startPair(t *testing.T, settings string) (a, b *testRank) {
	hosts := make([]int, 2)
	world, ranks := inproc.NewWorld(hosts), make([]*testRank, len(hosts))
	var fence sync.WaitGroup
	for i := range ranks {
		r, engine := &testRank{arrived: make(chan string, 8), losses: make(chan error, 1)}, progress.New(progress.Options{InProcess: true})
		set, err := mca.Load(mca.Sources{NoFiles: true, Program: parse(settings)})
		must(t, err)
		stack, err := registry.Register(btl.Framework, []framework.Factory{Factory()}, set, io.Discard)
		must(t, errors.Join(err, set.Err()))
		engine.Lock()
		r.Router, err = routing.Open(stack, framework.Host{Rank: i, Size: 2, Topology: node.NewTopology(i, hosts, node.Cut{}), Progress: engine}, world.Launcher(i))
		engine.Unlock()
		must(t, err)
		ranks[i], r.component = r, stack.Usable()[0].Component.(*component)
		r.Handle(btl.KindPML, r)
		r.OnLost(func(_ int, err error) { r.losses <- err })
		t.Cleanup(func() {
			r.locked(func() { _ = r.Router.Close() })
			engine.Close()
		})
		fence.Go(func() { _ = world.Launcher(i).Fence() })
	}
	fence.Wait()
	for _, r := range ranks {
		r.locked(r.AddFirstProcs)
	}
	ranks[0].send(1, "hello")
	<-ranks[1].arrived
	return ranks[0], ranks[1]
}

// So the polls of a rank that talks through shared memory cost no call of the provider.
func TestAQuietComponentSeldomAsksTheProvider(t *testing.T) {
	t.Parallel()
	a, b := startPair(t, "provider_include=shm") // whose sends have arrived when they return
	e2e.Eventually(t, "no timer runs", func() (quiet bool) {
		a.locked(func() { quiet = len(a.monitored) == 0 })
		return quiet
	})
	b.locked(func() {
		for b.busy > 0 || b.polls%quietPolls != 0 || b.look || b.rung.Load() {
			b.Poll()
		}
		b.endpoint.Unnotify()
		a.send(1, "news")
		for polls := 1; len(b.arrived) == 0; polls++ {
			if b.Poll() != (polls == quietPolls) {
				t.Fatalf("poll %d is not the one that should find the frame, or that one has not", polls)
			}
		}
	})
}

func message(m prefix, payload string) []byte {
	b := make([]byte, frameStart)
	m.encode(b)
	return append(b, payload...)
}

func TestFramesAreDeliveredInOrderAndStraysAreDropped(t *testing.T) {
	t.Parallel()
	_, b := startPair(t, "provider_include=tcp")
	own := b.own.Cookie
	b.locked(func() {
		for _, m := range [][]byte{
			message(prefix{cookie: own, position: 2}, "second"),
			message(prefix{cookie: own ^ 1, position: 1}, "of another job"),
			message(prefix{cookie: own, from: 2, position: 1}, "of no rank"),
			message(prefix{cookie: own, from: 1, position: 1}, "of this rank"),
			message(prefix{cookie: own, position: 1}, "")[:frameStart-1],
			message(prefix{kind: kinds, cookie: own}, "")[:controlSize],
			message(prefix{cookie: own, position: 1}, "first"),
		} {
			b.receive(m)
		}
	})
	if len(b.arrived) != 2 || <-b.arrived != "first" || <-b.arrived != "second" {
		t.Error("other frames were delivered, or in another order")
	}
	b.locked(func() { b.receive(message(prefix{cookie: own, position: 1}, "again")) })
	if err := <-b.losses; !strings.Contains(err.Error(), "repeated or outside the window") {
		t.Error(err)
	}
}

type ending chan error

func (e ending) Accessed(_ *btl.Access, err error) { e <- err }

// The shm provider never ends an operation with a peer that has gone.
func TestAnAccessEndsWithItsTarget(t *testing.T) {
	t.Parallel()
	a, b := startPair(t, "provider_include=shm completion_timeout=1h")
	memory, ended := make([]byte, 1<<20), make(ending, 1)
	var key []byte
	b.locked(func() {
		region, err := b.Register(memory)
		must(t, err)
		key = region.Key()
	})
	put := func() {
		a.locked(func() {
			link, err := a.Link(1).Remote()
			must(t, err)
			link.Start(&btl.Access{Op: btl.AccessPut, Data: bytes.Clone(memory), At: btl.Address{Key: key}, Owner: ended})
		})
	}
	put()
	must(t, <-ended)
	b.locked(func() {
		b.Abandon()
		must(t, b.Router.Close())
	})
	put()
	select {
	case err := <-ended:
		if err == nil || !strings.Contains(err.Error(), "rank 1 is gone") {
			t.Errorf("the put has ended with %v", err)
		}
	case <-time.After(e2e.Patience):
		t.Error("the put has not ended")
	}
}

func TestTheChoiceAmongOffers(t *testing.T) {
	loopback, outside := netip.MustParseAddr("127.0.0.1"), netip.MustParseAddr("10.0.0.1")
	software := []fi.Offer{
		{Provider: "psm3", Domain: "eth0"},
		{Provider: "tcp;ofi_rxm", Domain: "lo", Source: loopback},
		{Provider: "tcp", Domain: "eth0", Source: outside},
		{Provider: "tcp", Domain: "lo", Source: loopback},
	}
	cards := append([]fi.Offer{
		{Provider: "efa", Fabric: "efa-direct", Domain: "direct"},
		{Provider: "efa", Fabric: "efa", Domain: "efa0"},
		{Provider: "efa", Fabric: "efa", Domain: "efa1"},
		{Provider: "verbs;ofi_rxm", Domain: "mlx5_0", Source: outside},
		{Provider: "verbs;ofi_rxd", Domain: "mlx5_0-dgram"},
	}, software...)
	for want, c := range map[string]struct {
		offers []fi.Offer
		settings
		alone bool
	}{
		"efa efa0":             {offers: cards, alone: true},
		"efa efa1":             {offers: cards, settings: settings{domains: []string{"efa0", "efa1"}}},
		"verbs;ofi_rxm mlx5_0": {offers: cards, settings: settings{exclude: []string{"efa"}}},
		"tcp lo":               {offers: software, alone: true},
		"tcp eth0":             {offers: software, settings: settings{include: []string{"tcp"}, domains: []string{"eth0"}}},
		"tcp;ofi_rxm lo":       {offers: cards, settings: settings{include: []string{"cxi", "tcp;ofi_rxm", "efa"}}},
		" ":                    {offers: software},
	} {
		got, err := (&chooser{settings: &c.settings, alone: c.alone, localRank: 3, addresses: []netip.Addr{loopback}}).choose(c.offers)
		if got.Provider+" "+got.Domain != want || (err != nil) != (want == " ") {
			t.Errorf("got %+v, %v; want %s", got, err, want)
		}
	}
}

func FuzzAddress(f *testing.F) {
	whole := (&address{fixed{1, 2, 3, 4, true}, "tcp", []byte("name"), []byte("contact")}).encode()
	for n := range len(whole) + 1 {
		f.Add(whole[:n])
	}
	f.Fuzz(func(t *testing.T, published []byte) {
		a, err := decodeAddress(1, published)
		if err != nil {
			return
		}
		if again, err := decodeAddress(1, a.encode()); err != nil || !bytes.Equal(again.encode(), a.encode()) {
			t.Errorf("%+v comes back as %+v, %v", a, again, err)
		}
	})
}
