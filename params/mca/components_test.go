package mca_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/params/mca"
)

func TestComponentLists(t *testing.T) {
	const all = "self shm tcp"
	for _, c := range []struct{ text, shown, allowed, warning, err string }{
		{text: "", allowed: all},
		{text: "^", allowed: all},
		{text: " Self, VADER sm,", shown: "self,shm", allowed: "self shm"},
		{text: "^^ sm, tcp", shown: "^shm,tcp", allowed: "self"},
		{text: "^uct,openib,ofi,smcuda,unheard_of", shown: "^uct,openib,ofi,smcuda,unheard_of", allowed: all},
		{text: "self,openib,uct,tcp", shown: "self,tcp", allowed: "self tcp", warning: "lacks Open MPI's openib, uct; using self,tcp"},
		{text: "uct", allowed: all, warning: "lacks Open MPI's uct; choosing among all"},
		{text: "self,openib", allowed: all, warning: "choosing among all"},
		{text: "self,^tcp", allowed: all, err: "^ may only start the list"},
		{text: "^sm,^tcp", allowed: all, err: "^ may only start the list"},
		{text: "self,tpc", allowed: all, err: `there is no btl component "tpc" (did you mean "tcp"?); allowed: a comma list of self, shm, tcp`},
		{text: "^vadre", allowed: all, err: `did you mean "vader"?`},
		{text: "udp", allowed: all, err: `there is no btl component "udp"; allowed`},
	} {
		t.Run(c.text, func(t *testing.T) {
			set := load(t, mca.Sources{NoFiles: true, CommandLine: settings("btl", c.text)})
			list := declare(set)
			allowed := slices.DeleteFunc(strings.Fields(all), func(name string) bool { return !list.Allows(name) })
			if list.String() != c.shown || strings.Join(allowed, " ") != c.allowed {
				t.Errorf("got %q, which allows %v", list, allowed)
			}
			if want := strings.HasPrefix(c.shown, "self"); list.Names("self") != want {
				t.Errorf("Names(self) is not %v", want)
			}
			wantLines(t, set.Warnings(), slices.Collect(strings.Lines(c.warning))...)
			wantLines(t, errorLines(set.Err()), slices.Collect(strings.Lines(c.err))...)
		})
	}
}

func TestLauncherLeavesUnknownNamesToRanks(t *testing.T) {
	launcher := load(t, mca.Sources{NoFiles: true, Launcher: true, CommandLine: settings("btl", "self,tcp2", "btl_tcp2_if_include", "lo")})
	declare(launcher)
	wantLines(t, append(launcher.Warnings(), errorLines(launcher.Err())...))

	rank := load(t, mca.Sources{NoFiles: true, Environ: launcher.Export()})
	declare(rank)
	wantLines(t, errorLines(rank.Err()), `--mca btl self,tcp2: there is no btl component "tcp2"`)
	wantLines(t, rank.Warnings(), `did you mean "btl_tcp_if_include"?`)
}

func TestUnusedLines(t *testing.T) {
	s := newSite(t)
	s.write(systemFile, `btl_base_warn_component_unused = 0
mtl = ^ofi
opal_warn_on_missing_libcuda = 0
btl_vader_single_copy_mechanism = none
btl_tcp_bandwidth_eth0 = 100
btl_openib_if_include = mlx5_0
btl_tcp_if_exclude = lo
btl_acme_lanes = 4
btl_tcp_if_inclde = eth0
btl-tcp-if-include = eth0
btl_tcp_interface = eth0
btl_sm_priority = high
btl_shm_priority = 3
`)
	set := load(t, mca.Sources{Environ: s.environ(), CommandLine: settings("nonsense", "1", "mpi_leave_pinned", "1")})
	declare(set)
	wantLines(t, errorLines(set.Err()))
	const meant, theirs, none = `no such parameter (did you mean "btl_tcp_if_include"?)`, "of Open MPI", "no such parameter"
	wantLines(t, set.Warnings(), ":9: btl_tcp_if_inclde = eth0: there is "+meant, meant, ":11: btl_tcp_interface", "--mca nonsense 1", "--mca mpi_leave_pinned 1")
	var reasons []string
	for _, u := range set.Unused() {
		reasons = append(reasons, u.Reason)
	}
	wantLines(t, reasons, theirs, theirs, theirs, theirs, theirs, theirs, theirs, none, meant, meant, none, ":13: btl_shm_priority = 3", none, theirs)
	if _, err := set.Lookup("btl_tcp_ifinclude"); err == nil || !strings.Contains(err.Error(), meant) {
		t.Errorf("Lookup: got %v", err)
	}
}

// Open MPI's own mpirun hands its ranks many settings that were meant for itself.
func TestOnlyALauncherChecksItsOwnSettings(t *testing.T) {
	environ := newSite(t).environ("OMPI_MCA_orte_xml_output=1", "PRTE_MCA_rmaps_dist_device=mlx5", "OMPI_MCA_opal_cuda_support=1", "PRTE_MCA_mca_base_param_files=none")
	for launcher, want := range map[bool][]string{
		false: {"OMPI_MCA_opal_cuda_support=1 (in the environment): this has no effect"},
		true:  {"OMPI_MCA_orte_xml_output=1", "OMPI_MCA_opal_cuda_support=1", "PRTE_MCA_rmaps_dist_device=mlx5"},
	} {
		set := load(t, mca.Sources{Environ: environ, Launcher: launcher})
		declare(set)
		wantLines(t, set.Warnings(), want...)
		if files := lookup(t, set, "mca_param_files"); files.Value != "" {
			t.Errorf("the run time's list of files counts: %+v", files)
		}
	}
}
