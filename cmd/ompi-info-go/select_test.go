package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func TestSelect(t *testing.T) {
	layout := []string{"-n", "4", "--mca", "topo_virtual_nodes", "2"}
	alone := info(t, nil, append(layout, "--select")...).Run().OK()
	shows(t, alone,
		"(ranks 4, nodes 2, hosts 1)", "pml for all ranks: ob1\n", "btl for itself (rank 0): self\n",
		"btl for a rank on its node (rank 1): shm\n", "    not tcp: its priority is below shm's (100 < 65536)\n",
		"btl for a rank on another virtual node (rank 2): tcp\n", "    not shm: the peer is on another node\n",
		"\n  allreduce ")
	launched := e2e.Mpirun(t, append(layout, e2e.Build(t, "./cmd/ompi-info-go"), "--select")...).Run().OK()
	const joining = "rte for joining the job: pmi\n    not pmix: no launcher has set PMIX_RANK\n\n"
	if before, after, found := strings.Cut(launched.Stdout, joining); !found || before+after != alone.Stdout {
		t.Errorf("under the launcher:\n%s\nalone:\n%s", launched, alone)
	}
}

func TestSelectManyRanksWithFewDescriptors(t *testing.T) {
	script := `ulimit -n 1024 && exec "$0" --select -n 128 --mca topo_virtual_nodes 2`
	r := e2e.Command(t, "sh", "-c", script, e2e.Build(t, "./cmd/ompi-info-go")).Run().OK()
	shows(t, r, "(rank 1): shm\n", "(rank 64): tcp\n")
}

func TestSelectFollowsTheParameters(t *testing.T) {
	args := strings.Fields("--select --json --mca btl_tcp_exclusivity 70000 --mca coll_basic_priority 1000")
	s := decode[selection](t, info(t, nil, args...).Run().OK())
	if d := s.BTL[1]; d.Chosen != "tcp" || !slices.Contains(d.Lost, loser{"shm", "its priority is below tcp's (65536 < 70000)"}) {
		t.Errorf("got %+v", d)
	}
	if len(s.Coll) != 2*int(coll.NumOps) {
		t.Errorf("got %d choices for %d operations", len(s.Coll), coll.NumOps)
	}
	for _, d := range s.Coll {
		if d.Chosen != "basic" || d.Algorithm == "" || !slices.Contains(d.Lost, loser{"self", "its priority is below basic's (75 < 1000)"}) {
			t.Errorf("got %+v", d)
		}
	}
}

func TestSelectFailsWhereAJobWould(t *testing.T) {
	cut := strings.Fields("-n 4 --mca btl ^tcp --mca topo_virtual_nodes 2")
	for _, cmd := range []*e2e.Cmd{
		info(t, nil, append(cut, "--select")...),
		e2e.Mpirun(t, append(cut, e2e.Build(t, "./cmd/ompi-info-go"), "--select")...),
	} {
		cmd.Run().Exits(1, "no transport is left between the job's 2 nodes", "tcp: excluded by btl = ^tcp")
	}
	info(t, nil, "--select", "--mca", "coll", "self").Run().Exits(1, "no coll component serves")
	info(t, nil, "--select", "--mca", "pml", "^ob1").Run().Exits(1, "no PML").Prints()
}

// With one port for two ranks, tcp fails, and the components after it are still surveyed.
func TestListingSaysWhyAComponentCannotRun(t *testing.T) {
	args := "--json --mca btl tcp --mca btl_tcp_disable_family 6 --mca btl_tcp_port_min_v4 47311 --mca btl_tcp_port_range_v4 1"
	found := map[string]component{}
	for _, c := range decode[listing](t, info(t, nil, strings.Fields(args)...).Run().OK()).Components {
		found[c.Name] = c
	}
	if tcp := found["tcp"]; tcp.Usable || tcp.Excluded || tcp.Priority != 100 || !strings.Contains(tcp.Reason, "47311") || !found["ob1"].Usable {
		t.Errorf("got %+v", found)
	}
}

// A pipe can be read only once, and the ranks that the command starts need what it held too.
func TestATuneFileMayBeAPipe(t *testing.T) {
	piped := func(text string, args ...string) e2e.Result {
		cmd := info(t, nil, append(args, "/dev/stdin")...)
		cmd.Stdin = strings.NewReader(text)
		return cmd.Run()
	}
	shows(t, piped("btl = self,tcp", "--select", "--tune").OK(), "(rank 1): tcp\n")
	shows(t, piped("btl = self,tcp", "--tune").OK(), "not usable: excluded by btl = self,tcp")
	shows(t, piped("btl = self", "--check"), "error: no transport is left")
}
