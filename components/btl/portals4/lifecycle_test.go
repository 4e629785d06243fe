package portals4

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/soft"
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/base/routing"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/params/mca"
)

// recorded notes the calls of set-up and what arrives, and can lose an event.
type recorded struct {
	*soft.NI
	calls    []string
	overflow bool
}

func (r *recorded) note(call string) { r.calls = slices.Compact(append(r.calls, call)) }

func (r *recorded) GetPhysID() (ptl.Process, error) { r.note("GetPhysID"); return r.NI.GetPhysID() }
func (r *recorded) SetMap(ids []ptl.Process) error  { r.note("SetMap"); return r.NI.SetMap(ids) }
func (r *recorded) EQAlloc(n int) (ptl.EQ, error)   { r.note("EQAlloc"); return r.NI.EQAlloc(n) }
func (r *recorded) Fini() error                     { r.note("Fini"); return r.NI.Fini() }

func (r *recorded) PTAlloc(pt ptl.PT, eq ptl.EQ, flowControl bool) error {
	r.note("PTAlloc")
	return r.NI.PTAlloc(pt, eq, flowControl)
}

func (r *recorded) MDBind(memory []byte, eq ptl.EQ) (ptl.MD, error) {
	r.note("MDBind")
	return r.NI.MDBind(memory, eq)
}

func (r *recorded) MEAppend(pt ptl.PT, entry ptl.Entry) (ptl.ME, error) {
	r.note("MEAppend")
	return r.NI.MEAppend(pt, entry)
}

func (r *recorded) EQGet(eq ptl.EQ, e *ptl.Event) error {
	if r.overflow {
		r.overflow = false
		return ptl.ErrEQDropped
	}
	err := r.NI.EQGet(eq, e)
	if err == nil && e.Kind == ptl.EventPut {
		r.note(fmt.Sprint("put-", e.HeaderData))
	} else if err == nil && e.Kind == ptl.EventAutoUnlink {
		r.note("unlink")
	}
	return err
}

// testRank has the BTL open, and no more.
type testRank struct {
	*routing.Router
	engine    *progress.Engine
	component *component
	ni        *recorded
	losses    chan error
}

func (r *testRank) locked(f func()) {
	r.engine.Lock()
	defer r.engine.Unlock()
	f()
}

func (r *testRank) close() (err error) {
	r.locked(func() { err = r.Close() })
	return err
}

// openRanks opens a rank for each text of settings.
func openRanks(t *testing.T, settings ...string) []*testRank {
	hosts := make([]int, len(settings))
	world, ranks := inproc.NewWorld(hosts), make([]*testRank, len(settings))
	var fence sync.WaitGroup
	defer fence.Wait()
	for i := range ranks {
		r := &testRank{engine: progress.New(progress.Options{InProcess: true}), losses: make(chan error, len(ranks))}
		set, err := mca.Load(mca.Sources{NoFiles: true, Program: parse(settings[i])})
		wantError(t, err)
		record := through(func(ni *soft.NI) ptl.NI { r.ni = &recorded{NI: ni}; return r.ni })
		stack, err := registry.Register(btl.Framework, []framework.Factory{record}, set, io.Discard)
		wantError(t, errors.Join(err, set.Err()))
		host := framework.Host{Rank: i, Size: len(ranks), Topology: node.NewTopology(i, hosts, node.Cut{}), Progress: r.engine}
		r.locked(func() { r.Router, err = routing.Open(stack, host, world.Launcher(i)) })
		wantError(t, err)
		r.OnLost(func(_ int, err error) { r.losses <- err })
		ranks[i], r.component = r, stack.Usable()[0].Component.(*component)
		t.Cleanup(func() {
			_ = r.close()
			r.engine.Close()
		})
		fence.Go(func() { _ = world.Launcher(i).Fence() })
	}
	return ranks
}

func startRanks(t *testing.T, settings ...string) []*testRank {
	ranks := openRanks(t, settings...)
	for _, r := range ranks {
		r.locked(r.AddFirstProcs)
	}
	return ranks
}

// wantError wants no error if there are no parts.
func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if (err == nil) != (len(parts) == 0) || slices.ContainsFunc(parts, func(p string) bool { return !strings.Contains(err.Error(), p) }) {
		t.Fatalf("got the error %v, want %q", err, parts)
	}
}

func (r *testRank) wantLoss(t *testing.T, parts ...string) {
	t.Helper()
	select {
	case err := <-r.losses:
		wantError(t, err, parts...)
	case <-time.After(30 * time.Second):
		t.Fatal("no peer was lost")
	}
}

func TestSetUpFollowsSetMap(t *testing.T) {
	for settings, setUp := range map[string]string{
		"":                  "GetPhysID SetMap EQAlloc PTAlloc MDBind MEAppend",
		"use_logical=false": "GetPhysID EQAlloc PTAlloc MDBind MEAppend",
	} {
		ranks := openRanks(t, settings, settings)
		r := ranks[0]
		after := func(step, want string, do func()) {
			t.Helper()
			if r.locked(do); strings.Join(r.ni.calls, " ") != want {
				t.Errorf("with %q, after %s the calls are %v, want %s", settings, step, r.ni.calls, want)
			}
		}
		after("Open", "GetPhysID", func() { r.engine.Poll() })
		after("an early DelProcs", "GetPhysID", func() { r.component.DelProcs([]int{1}) })
		after("the first AddProcs", setUp, r.AddFirstProcs)
		after("a later AddProcs", setUp, func() { wantError(t, r.component.AddProcs([]int{1})[0].Err) })
		after("DelProcs", setUp, func() { r.component.DelProcs([]int{0, 1, 1}) })
		after("adding again", setUp, func() { wantError(t, r.component.AddProcs([]int{1})[0].Err, "dropped") })
		after("Close", setUp+" Fini", func() { wantError(t, r.Close()) })

		r = ranks[1]
		after("Close with no AddProcs", "GetPhysID Fini", func() { wantError(t, r.Close()) })
	}
}

func TestUnusableSettingsGiveTheReason(t *testing.T) {
	for _, c := range []struct{ mine, theirs, want string }{
		{"", "use_logical=false", "needs the whole job: rank 1 has provider=software, use_logical=false"},
		{"use_logical=false", "use_logical=false eager_limit=64k", "max_send_size=65536"},
		{"recv_md_num=1024", "", "btl_portals4_recv_md_num is 1024, but the interface has entries for only 1023 blocks"},
	} {
		r := startRanks(t, c.mine, c.theirs)[0]
		r.locked(func() { wantError(t, r.Link(1).Err(), c.want) })
	}
}

func TestAPeerThatHasNotSetUpIsAnError(t *testing.T) {
	r := openRanks(t, "", "")[0]
	r.locked(func() {
		r.AddFirstProcs()
		r.Link(1).TrySend(new(btl.Header), datatype.Data{})
	})
	r.wantLoss(t, "rank 1", "PTL_NI_DROPPED")
}

func TestLostEventsAreAnError(t *testing.T) {
	r := startRanks(t, "", "")[0]
	r.locked(func() {
		r.ni.overflow = true
		r.engine.Poll()
	})
	r.wantLoss(t, "the interface of rank 0 has failed", "PTL_EQ_DROPPED")
}

func TestCloseGivesUpOnAPeerThatTakesNothing(t *testing.T) {
	ranks := startRanks(t, "completion_timeout=50ms", "")
	ranks[1].locked(func() {
		ranks[0].locked(func() { ranks[0].Link(1).TrySend(new(btl.Header), datatype.Data{}) })
		wantError(t, ranks[0].close(), "rank 1 has not taken its last messages within btl_portals4_completion_timeout")
	})
}

func TestMalformedFramesLoseThePeer(t *testing.T) {
	tooLong := make([]byte, btl.HeaderSize+offerSize)
	offer{length: 1 << 60}.encode(tooLong[btl.HeaderSize:])
	unoffered := make([]byte, btl.HeaderSize+offerSize)
	for _, c := range []struct {
		message
		want string
	}{
		{message{tooLong[:btl.HeaderSize-1], false}, "malformed"},
		{message{tooLong[:btl.HeaderSize], true}, "malformed"},
		{message{tooLong, true}, "more than btl_portals4_max_msg_size"},
		{message{unoffered, true}, "a get failed with PTL_NI_DROPPED"},
	} {
		ranks := startRanks(t, "", "")
		ranks[0].locked(func() {
			op := ptl.Operation{Length: len(c.data), Target: ptl.Rank(1), PT: putPortal}
			if c.long {
				op.MatchBits = longBit
			}
			op.MD, _ = ranks[0].ni.MDBind(c.data, 0)
			wantError(t, ranks[0].ni.Put(op))
		})
		ranks[1].wantLoss(t, "rank 0", c.want)
	}
}

// One that finalizes is no loss, and one that does not is, with nothing sent to either.
func TestDepartureOfAnIdlePeer(t *testing.T) {
	ranks := startRanks(t, "", "", "")
	watcher := ranks[0]
	watcher.locked(func() { watcher.Handle(btl.KindPML, ignore{}) })
	for _, r := range ranks[1:] {
		r.locked(func() { r.Link(0).TrySend(new(btl.Header), datatype.Data{}) })
	}
	wantError(t, ranks[1].close())
	ranks[2].locked(ranks[2].Abandon)
	wantError(t, ranks[2].close())
	watcher.wantLoss(t, "rank 2", "without finalizing")

	watcher.locked(func() { watcher.Link(1).TrySend(new(btl.Header), datatype.Data{}) })
	watcher.wantLoss(t, "rank 1", "PTL_NI_UNDELIVERABLE", "closed its interface")
}

func TestAStrangerIsDroppedAndHarmsNothing(t *testing.T) {
	ranks := startRanks(t, "", "")
	var target address
	var err error
	ranks[0].locked(func() { target, err = addressOf(ranks[0].component.host, 0) })
	wantError(t, err)

	// Rank 1 of another job has read the address, but has not the key of this job's rank 1.
	stranger := startRanks(t, "", "")[1].component.network.listener
	peer, err := stranger.Peer(0, target.contact)
	wantError(t, err)
	_, err = stranger.Dial(t.Context(), peer)
	wantError(t, err, "cannot connect to rank 0", "btl_portals4_if_include")

	ranks[0].locked(func() { ranks[0].Handle(btl.KindPML, ignore{}) })
	ranks[1].locked(func() { ranks[1].Link(0).TrySend(new(btl.Header), datatype.Data{}) })
	wantError(t, ranks[1].close())
	ranks[0].locked(func() {
		for ranks[0].engine.Poll() {
		}
		wantError(t, ranks[0].Lost(1))
		for _, traffic := range ranks[0].Traffic() {
			if traffic.FramesReceived != 1 {
				t.Errorf("%d frames came from the real rank 1", traffic.FramesReceived)
			}
		}
	})
}

type ignore struct{}

func (ignore) Deliver(int, *btl.Header, []byte)   {}
func (ignore) Place(int, *btl.Header, int) []byte { return nil }

func FuzzAddress(f *testing.F) {
	whole := (&address{fixed{ptl.Process{NID: 1, PID: 2}, profile{true, true, 3, 4}}, []byte("contact")}).encode()
	f.Add(whole)
	f.Add(whole[:5])
	f.Fuzz(func(t *testing.T, b []byte) {
		if a, err := decodeAddress(b); err == nil {
			if again, err := decodeAddress(a.encode()); err != nil || again.fixed != a.fixed || !slices.Equal(again.contact, a.contact) {
				t.Errorf("%+v came back as %+v, %v", a, again, err)
			}
		}
	})
}
