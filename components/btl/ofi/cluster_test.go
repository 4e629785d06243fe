//go:build cluster && libfabric && cgo && linux

package ofi_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/internal/testing/e2e/cluster"
)

// hosts are two. The launcher's ssh runs over eth0, and tests break only the second link, data.
type hosts struct{ a, b *cluster.Host }

func newHosts(t *testing.T) hosts {
	c := cluster.New(t, "a", "b")
	c.StartSSH()
	for i, h := range c.Hosts {
		h.Shell(t, "ip link add data link eth0 type macvlan mode bridge; ip addr add 10.88.0."+"12"[i:i+1]+"/24 dev data; ip link set data up")
	}
	return hosts{c.Hosts[0], c.Hosts[1]}
}

func (h hosts) job(t *testing.T, settings string, program ...string) *e2e.Cmd {
	args := append([]string{"--host", "a,b"}, arguments("btl=ofi btl_base_verbose=1 "+settings, program...)...)
	if os.Getenv("LD_LIBRARY_PATH") != "" { // for another release of libfabric
		args = append([]string{"-x", "LD_LIBRARY_PATH"}, args...)
	}
	return h.a.Command(t, e2e.Build(t, "./cmd/mpirun-go"), args...)
}

func TestBetweenHosts(t *testing.T) {
	h := newHosts(t)
	for _, provider := range []string{"tcp", "sockets"} {
		for _, program := range []string{"exchange", "window"} {
			h.job(t, "_provider_include="+provider, program).Run().Exits(0, "taken framework=btl component=ofi", "on eth0").Prints("done", "done")
		}
	}
	h.job(t, "_if_include=10.88.0.0/24", "exchange").Run().Exits(0, "on data").Prints("done", "done")
	h.job(t, "_provider_include=shm", "exchange").Run().Exits(1, "the provider shm reaches no other host")
}

func TestALinkThatFailsBetweenHosts(t *testing.T) {
	for name, c := range map[string]struct{ settings, want string }{
		"the fabric alone": {"_domain_include=data _if_include=eth0 _completion_timeout=1s", "it is running, but the provider tcp"},
		"the lifeline too": {"_if_include=data _peer_timeout=2s _connect_timeout=2s", " is gone: ofi: "},
	} {
		inParallel(t, name, func(t *testing.T) {
			h, signal := newHosts(t), filepath.Join(t.TempDir(), "go")
			job := h.job(t, c.settings, "later", signal).Start()
			job.Await("ready", 2)
			h.b.Shell(t, "ip link set data down")
			if err := os.WriteFile(signal, nil, 0o600); err != nil {
				t.Fatal(err)
			}
			job.Wait().Exits(1, c.want)
		})
	}
}
