//go:build cluster && linux

package tcp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/internal/testing/e2e/cluster"
)

// hosts are two, with docker0 at one address in both. The launcher's ssh runs
// over eth0. Tests break only the second link, data, at 10.88.0.1 and 10.88.0.2.
type hosts struct {
	t    *testing.T
	a, b *cluster.Host
}

func newHosts(t *testing.T) hosts {
	c := cluster.New(t, "a", "b")
	c.StartSSH()
	h := hosts{t, c.Hosts[0], c.Hosts[1]}
	h.both(`ip link add data link eth0 type macvlan mode bridge; ip addr add 10.88.0.$N/24 dev data; ip link set data up`)
	return h
}

// both runs a script on each host, with N its number and PEER the other's.
func (h hosts) both(script string) {
	h.a.Shell(h.t, "N=1 PEER=2; "+script)
	h.b.Shell(h.t, "N=2 PEER=1; "+script)
}

// mute makes a host drop all that arrives by the data link, in silence.
func (h hosts) mute(host *cluster.Host) { host.Shell(h.t, "ip link set data down") }

// job prepares a run of testdata/pair. The settings are name=value, without btl_tcp_.
func (h hosts) job(settings string, args ...string) *e2e.Cmd {
	line := []string{"--host", "a,b", "--mca", "btl_base_verbose", "1"}
	for setting := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(setting, "=")
		line = append(line, "--mca", "btl_tcp_"+name, value)
	}
	line = append(line, e2e.Build(h.t, "./components/btl/tcp/testdata/pair"))
	return h.a.Command(h.t, e2e.Build(h.t, "./cmd/mpirun-go"), append(line, args...)...)
}

// pinNeighbours leaves a dead link with nothing to say, not even that the host is unreachable.
const pinNeighbours = "ip neigh replace 10.88.0.$PEER lladdr 02:00:00:00:00:99 dev data nud permanent"

func TestRoutes(t *testing.T) {
	h := newHosts(t)
	h.both("ip addr add fd77::$N/64 dev eth0 nodad")
	connects := func(settings, via string) {
		t.Helper()
		h.job(settings, "exchange").Run().Exits(0, via).Prints("done", "done")
	}
	connects("", "remote=10.77.0.")
	connects("tls=true", "tls=true")
	connects("if_exclude=eth0", "remote=10.88.0.")
	connects("if_include=10.88.0.0/24 port_min_v4=4000 port_range_v4=1", ":4000 tls=false")
	connects("disable_family=4 port_min_v6=6000 port_range_v6=1", "]:6000 tls=false")
	connects("if_include=eth9,data", `eth9`)
	h.job("if_include=eth9", "exchange").Run().Exits(1, "btl_tcp_if_include leaves no address", "eth0 10.77.0.")

	h.both(pinNeighbours)
	connects("if_include=docker0,data,eth0 connect_timeout=1h", "remote=10.77.0.")
	h.job("if_include=docker0,data connect_timeout=300ms", "exchange").Run().
		Exits(1, "cannot connect to rank", "no reply within btl_tcp_connect_timeout", "172.17.0.1:", "this host has the same address")
}

func TestHostsThatAreOneMachineMeetOnLoopback(t *testing.T) {
	h := newHosts(t)
	h.a.Command(t, e2e.Build(t, "./cmd/mpirun-go"), "--host", "a,b", "--mca", "plm_rsh_args", "-o HostName="+h.a.Address, "--mca", "btl_base_verbose", "1",
		e2e.Build(t, "./components/btl/tcp/testdata/pair"), "exchange").Run().Exits(0, "10.77.0.1:", "remote=127.0.0.1:")
}

func TestVanishedHost(t *testing.T) {
	for name, c := range map[string]struct {
		mode      string
		stopFirst bool
	}{
		"while idle":              {mode: "idle"},
		"with data on its way":    {mode: "flood"},
		"after it ceased to read": {mode: "flood", stopFirst: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, signal := newHosts(t), filepath.Join(t.TempDir(), "go")
			job := h.job("if_include=data peer_timeout=2s", c.mode, signal).Start()
			job.Await("ready", 2)
			h.b.Signal(t, "STOP", "pair") // so that rank 0 is the one to report
			if c.stopFirst {
				touch(t, signal)
				time.Sleep(time.Second)
			}
			h.mute(h.b)
			touch(t, signal)
			job.Wait().Exits(1, "rank 1 is gone", "its host has stopped answering (btl_tcp_peer_timeout is 2s)")
		})
	}
}

func TestStoppedPeerIsWaitedFor(t *testing.T) {
	for _, mode := range []string{"idle", "flood"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			h, signal := newHosts(t), filepath.Join(t.TempDir(), "go")
			job := h.job("if_include=data peer_timeout=2s", mode, signal).Start()
			job.Await("ready", 2)
			h.b.Signal(t, "STOP", "pair")
			touch(t, signal)
			time.Sleep(8 * time.Second) // until probes of a closed window are further apart than the timeout
			h.b.Signal(t, "CONT", "pair")
			job.Wait().OK().Prints("ready", "ready", "done", "done")
		})
	}
}

func touch(t *testing.T, path string) {
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
}
