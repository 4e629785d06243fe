//go:build cluster && linux

package cluster_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/internal/testing/e2e/cluster"
)

func alltoall(t *testing.T) string {
	return e2e.Build(t, "./internal/testing/e2e/cluster/testdata/alltoall")
}

var btlTaken = regexp.MustCompile(`msg=taken framework=btl component=(\w+) rank=(\d+) peer=(\d+)`)

// checkMPI runs real programs, with no parameter for routes, through a launcher that puts
// two ranks on each host. Every host has the same address on docker0.
func checkMPI(t *testing.T, ranks int, launch func(t *testing.T, args ...string) *e2e.Cmd) {
	t.Run("shm inside hosts and tcp between", func(t *testing.T) {
		r := launch(t, alltoall(t)).Setenv("OMPI_MCA_btl_base_verbose=info").Run().OK().Prints(slices.Repeat([]string{"ok"}, ranks)...)
		taken := map[string]string{}
		for _, m := range btlTaken.FindAllStringSubmatch(r.Stderr, -1) {
			taken[m[2]+" "+m[3]] = m[1]
		}
		for rank := range ranks {
			for peer := range ranks {
				want := "tcp"
				if rank == peer {
					want = "self"
				} else if rank/2 == peer/2 {
					want = "shm"
				}
				if got := taken[fmt.Sprint(rank, peer)]; got != want {
					t.Errorf("rank %d reaches rank %d by %q, want %s", rank, peer, got, want)
				}
			}
		}
	})
	t.Run("the software Portals provider", func(t *testing.T) {
		launch(t, alltoall(t)).Setenv("OMPI_MCA_btl=portals4", "OMPI_MCA_btl_base_verbose=info").Run().
			Exits(0, "msg=taken framework=btl component=portals4").Prints(slices.Repeat([]string{"ok"}, ranks)...)
	})
	t.Run("heat", func(t *testing.T) {
		heat := []string{e2e.Build(t, "./examples/heat"), "-size", "61", "-steps", "200", "-png="}
		alone := regexp.MustCompile(`checksum \w+`).FindString(e2e.Command(t, heat[0], heat[1:]...).Run().OK().Stdout)
		r := launch(t, heat...).Run().OK()
		if alone == "" || strings.Count(r.Stdout, alone) != 1 || !strings.Contains(r.Stdout, fmt.Sprintf("on %d×2 ranks", ranks/2)) {
			t.Errorf("want one job of %d ranks, and %q as in a job of one\n%s", ranks, alone, r)
		}
	})
}

func TestRoutes(t *testing.T) {
	program, launcher := alltoall(t), e2e.Build(t, "./cmd/mpirun-go")
	c := cluster.New(t, "a", "b", "c")
	c.StartSSH()
	for i, h := range c.Hosts {
		// One subnet on all hosts, with its cable going nowhere; and an IPv6 network that works.
		h.Shell(t, fmt.Sprintf(`ip link add dead0 type veth peer name nowhere; ip addr add 10.1.0.%d/24 dev dead0
			ip link set dead0 up; ip link set nowhere up; ip addr add fd77::%[1]d/64 dev eth0 nodad`, i+1))
	}
	run := func(t *testing.T, options ...string) e2e.Result {
		return c.Hosts[0].Command(t, launcher, slices.Concat([]string{"--host", "a,b,c"}, options, []string{program})...).Run()
	}
	t.Run("a dead interface is passed over", func(t *testing.T) {
		run(t, "--mca", "btl_tcp_if_include", "dead0,docker0,eth0").OK().Prints("ok", "ok", "ok")
	})
	t.Run("IPv6", func(t *testing.T) {
		run(t, "--mca", "btl_tcp_if_include", "fd77::/64", "--mca", "btl_base_verbose", "info").Exits(0, "remote=[fd77::")
	})
	t.Run("with no route each address is listed", func(t *testing.T) {
		run(t, "--mca", "btl_tcp_if_exclude", "eth0", "--mca", "btl_tcp_connect_timeout", "200ms").
			Exits(1, "cannot connect to rank", "172.17.0.1:", "this host has the same address", "10.1.0.")
	})
}
