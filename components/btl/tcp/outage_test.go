//go:build cluster && linux

package tcp_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// outage is how long a link stays down: far longer than a rank takes to act on an error.
const outage = 1500 * time.Millisecond

func eachTransport(t *testing.T, test func(t *testing.T, btl string)) {
	for _, btl := range []string{"tcp", "portals4"} {
		t.Run(btl, func(t *testing.T) {
			t.Parallel()
			test(t, btl)
		})
	}
}

// over prepares a run of testdata/pair over a BTL, on the data link.
func (h hosts) over(btl string, args ...string) *e2e.Cmd {
	return h.job("", args...).Setenv("OMPI_MCA_btl="+btl, "OMPI_MCA_btl_"+btl+"_if_include=data")
}

// cutOff keeps the ranks from connecting, as they would soon after Init, and leaves the link up for them to listen on.
const cutOff = "ip route del 10.88.0.0/24"

func TestFirstSendOutlastsAnOutage(t *testing.T) {
	for name, c := range map[string]struct{ before, during, after string }{
		"link down":        {cutOff, "ip link set data down", "ip link set data up"},
		"host unreachable": {"ip route add unreachable 10.88.0.$PEER", "true", "ip route del 10.88.0.$PEER"},
	} {
		t.Run(name, func(t *testing.T) {
			eachTransport(t, func(t *testing.T, btl string) {
				h, signal := newHosts(t), filepath.Join(t.TempDir(), "go")
				h.both(c.before)
				job := h.over(btl, "first", signal).Start()
				job.Await("ready", 2)
				h.both(c.during)
				touch(t, signal)
				time.Sleep(outage)
				h.both(c.after)
				job.Wait().OK().Prints("ready", "ready", "done", "done")
			})
		})
	}
}

func TestAnOutageEndsAtTheConnectTimeout(t *testing.T) {
	h := newHosts(t)
	h.both(cutOff)
	h.job("if_include=data connect_timeout=300ms", "exchange").Run().
		Exits(1, "network is unreachable, and no reply within btl_tcp_connect_timeout (300ms)")
}

func TestADeadRankIsNotWaitedForAtItsOtherAddresses(t *testing.T) {
	h, signal := newHosts(t), filepath.Join(t.TempDir(), "go")
	h.both(cutOff + "; ip addr add 10.99.0.$N/24 dev data noprefixroute")
	job := h.job("if_include=data connect_timeout=1h", "vanish", signal).Start()
	e2e.Eventually(t, "rank 1 has closed its sockets", func() bool { return len(h.b.Processes("sleep")) > 0 })
	h.both("ip route add 10.99.0.0/24 dev data src 10.99.0.$N")
	touch(t, signal)
	job.Wait().Exits(1, "rank 1 is gone", "connection refused", "network is unreachable")
}

func TestMessagesAreNotOvertakenByTheNewsOfADeath(t *testing.T) {
	eachTransport(t, func(t *testing.T, btl string) {
		h, signal := newHosts(t), filepath.Join(t.TempDir(), "go")
		job := h.over(btl, "lastwords", "8", signal).Setenv("OMPI_MCA_mpi_ft_enable=true").Start()
		job.Await("ready", 2)
		h.mute(h.a)
		touch(t, signal)
		time.Sleep(outage)
		h.a.Shell(t, "ip link set data up")
		job.Wait().OK().Prints("ready", "ready", "received 100", "done")
	})
}

func TestStallReportNamesASilentLink(t *testing.T) {
	for name, c := range map[string]struct {
		mode, before string
		down         func(h hosts)
	}{
		"before it connects":    {"first", cutOff, func(h hosts) { h.mute(h.a) }},
		"down at the sender":    {"meet", "true", func(h hosts) { h.mute(h.a) }},
		"down at the receiver":  {"meet", "true", func(h hosts) { h.mute(h.b) }},
		"with no word from one": {"meet", "true", func(h hosts) { h.mute(h.a); h.b.Signal(h.t, "STOP", "pair") }},
		"down one way only":     {"cross", "true", func(h hosts) { h.a.Shell(h.t, cutOff) }},
	} {
		t.Run(name, func(t *testing.T) {
			eachTransport(t, func(t *testing.T, btl string) {
				h, signal := newHosts(t), filepath.Join(t.TempDir(), "go")
				h.both(c.before)
				job := h.over(btl, c.mode, signal).Setenv("OMPI_MCA_mpi_stall_report=1500ms").Start()
				job.Await("ready", 2)
				c.down(h)
				touch(t, signal)
				job.Await("with nothing moving", 1)
				h.b.Signal(t, "CONT", "pair") // while the job cannot end yet
				h.both("ip link set data down; ip link set data up")
				r := job.Wait().Exits(0, "links that are silent:\n    rank 0: "+btl+" to rank 1")
				if strings.Contains(r.Stderr, "cycle") {
					t.Error(r)
				}
			})
		})
	}
}
