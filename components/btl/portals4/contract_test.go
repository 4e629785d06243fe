package portals4

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/soft"
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/btl/btltest"
	"github.com/ompi-go/ompi-go/params"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// parse takes settings of the form name=value, without the component's prefix.
func parse(text string) (settings []params.Setting) {
	for field := range strings.FieldsSeq(text) {
		name, value, _ := strings.Cut(field, "=")
		settings = append(settings, params.Setting{Name: "btl_portals4_" + name, Value: value})
	}
	return settings
}

// through returns the component over a software interface that wrap has seen to.
func through(wrap func(*soft.NI) ptl.NI) framework.Factory {
	return factory(func(host *btl.Host, s *settings) (*provider, error) {
		p, err := openSoftware(host, s)
		if err == nil {
			p.ni = wrap(p.ni.(*soft.NI))
		}
		return p, err
	})
}

// counted counts the puts that flow control refuses. If it is silent, it keeps
// the target from hearing of that, as the reference library sometimes does.
type counted struct {
	*soft.NI
	refusals *atomic.Int64
	silent   bool
}

func (c counted) EQGet(eq ptl.EQ, e *ptl.Event) error {
	err := c.NI.EQGet(eq, e)
	if err == nil && e.Kind == ptl.EventPTDisabled && c.silent {
		return c.EQGet(eq, e)
	}
	if err == nil && e.Status == ptl.PTDisabled {
		c.refusals.Add(1)
	}
	return err
}

// The test of package btltest covers the defaults.
func TestContractUnderOverload(t *testing.T) {
	for name, settings := range map[string]string{
		"physical":         "use_logical=false recv_md_num=2 recv_md_size=96k max_msg_size=256k",
		"one silent block": "recv_md_num=1 recv_md_size=8k eager_limit=0 max_send_size=1k max_msg_size=64k max_pending_ops=24",
		"a short queue":    "eq_recv_size=32 max_msg_size=0",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var refusals atomic.Int64
			count := func(ni *soft.NI) ptl.NI { return counted{ni, &refusals, strings.Contains(name, "silent")} }
			if err := btltest.Check(through(count), parse(settings)...); err != nil {
				t.Fatal(err)
			}
			if refusals.Load() == 0 {
				t.Error("no put was refused, so flow control was not tried")
			}
		})
	}
}

type collector chan []byte

func (c collector) Deliver(_ int, _ *btl.Header, payload []byte) { c <- bytes.Clone(payload) }
func (c collector) Place(int, *btl.Header, int) []byte           { return nil }

func TestABlockIsNotPostedWhileAnEarlierPutIsLanding(t *testing.T) {
	const size = 32 << 10
	settings := fmt.Sprint("recv_md_num=1 recv_md_size=", 2*(btl.HeaderSize+size))
	ranks, got := startRanks(t, settings, settings), make(collector, 2)
	ranks[1].locked(func() { ranks[1].Handle(btl.KindPML, got) })

	// Both wait for the connection, so the small one overtakes, and it is the one that fills the block.
	payloads := [][]byte{bytes.Repeat([]byte("L"), size), []byte("small")}
	ranks[0].locked(func() {
		for _, payload := range payloads {
			ranks[0].Link(1).TrySend(new(btl.Header), datatype.Bytes(payload))
		}
	})
	wantError(t, ranks[0].close())
	ranks[1].locked(func() {
		ranks[1].engine.Poll()
		want := "GetPhysID SetMap EQAlloc PTAlloc MDBind MEAppend put-1 unlink put-0 MEAppend"
		if calls := strings.Join(ranks[1].ni.calls, " "); calls != want {
			t.Errorf("got %s, want %s", calls, want)
		}
	})
	if len(got) != 2 || !bytes.Equal(<-got, payloads[0]) || !bytes.Equal(<-got, payloads[1]) {
		t.Error("the frames were not delivered whole and in order")
	}
}

// scarce has few entries, and often lacks the resources for a call.
type scarce struct {
	*soft.NI
	calls   int
	running bool
}

func (s *scarce) Limits() ptl.Limits {
	limits := s.NI.Limits()
	limits.Entries, limits.MessageSize = 9, 100_000
	return limits
}

func (s *scarce) lacks() bool {
	s.calls++
	return s.running && s.calls%29 < 2
}

func (s *scarce) Put(op ptl.Operation) error {
	if s.running = true; s.lacks() {
		return ptl.ErrNoSpace
	}
	return s.NI.Put(op)
}

func (s *scarce) Get(op ptl.Operation) error {
	if s.lacks() {
		return ptl.ErrNoSpace
	}
	if op.Length > s.Limits().MessageSize {
		return errors.New("the get is too long")
	}
	return s.NI.Get(op)
}

func (s *scarce) MDBind(memory []byte, eq ptl.EQ) (ptl.MD, error) {
	if s.lacks() {
		return 0, ptl.ErrNoSpace
	}
	return s.NI.MDBind(memory, eq)
}

func (s *scarce) MEAppend(pt ptl.PT, entry ptl.Entry) (ptl.ME, error) {
	if pt == getPortal && s.lacks() {
		return 0, ptl.ErrListLong
	}
	return s.NI.MEAppend(pt, entry)
}

func TestALackOfResourcesLosesNothing(t *testing.T) {
	t.Parallel()
	if err := btltest.Check(through(func(ni *soft.NI) ptl.NI { return &scarce{NI: ni} })); err != nil {
		t.Error(err)
	}
}
