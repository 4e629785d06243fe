//go:build libfabric && cgo && linux

package ofi_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/internal/testing/standin"
)

func job(t *testing.T, settings string, program ...string) *e2e.Cmd {
	return e2e.Mpirun(t, arguments(settings, program...)...)
}

func onCard(t *testing.T, card string) string {
	return "btl=ofi _provider_include=" + card + " _library=" + standin.Library(t)
}

func inParallel(t *testing.T, name string, test func(t *testing.T)) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		test(t)
	})
}

func TestWhenItIsTaken(t *testing.T) {
	t.Parallel()
	const twoNodes, ofi, tcp = "topo_virtual_nodes=2 ", "taken framework=btl component=ofi", "taken framework=btl component=tcp"
	cards := " _library=" + standin.Library(t)
	for name, c := range map[string]struct {
		settings string
		logs     []string
	}{
		"a card outranks tcp":       {twoNodes + cards, []string{ofi, "the provider cxi"}},
		"but not shm":               {"btl=shm,ofi" + cards, []string{"taken framework=btl component=shm", "the provider cxi"}},
		"a card may be excluded":    {twoNodes + "_provider_exclude=cxi,efa" + cards, []string{ofi, "the provider verbs;ofi_rxm"}},
		"software does not":         {twoNodes, []string{tcp, "libfabric finds no card here"}},
		"though the list has both":  {"btl=ofi,tcp", []string{tcp, "libfabric finds no card here"}},
		"unless it is named":        {twoNodes + "_provider_include=psm9,sockets", []string{ofi, "the provider sockets"}},
		"or alone":                  {twoNodes + "btl=self,sm,ofi", []string{ofi, "the provider tcp", "on lo"}},
		"one node does not load it": {"_library=/dev/null", []string{"the job is on one node, so libfabric was not loaded"}},
		"there is no library":       {twoNodes + "_library=libnone.so", []string{tcp, "libfabric cannot be loaded: libnone.so"}},
		"it is another library":     {twoNodes + "_library=libm.so.6", []string{tcp, "undefined symbol: fi_version"}},
	} {
		inParallel(t, name, func(t *testing.T) {
			job(t, "btl_base_verbose=1 "+c.settings, "exchange").Run().Exits(0, c.logs...).Prints("done", "done")
		})
	}
}

func TestOnlyACardThatCannotBeUsedIsWorthAWarning(t *testing.T) {
	t.Parallel()
	const settings = "topo_virtual_nodes=2 _domain_include=mlx5_9"
	job(t, settings+" _library="+standin.Library(t), "exchange").Run().
		Exits(0, "warning: rank 1: btl ofi: this rank cannot use the host's card", "has no domain mlx5_9").Prints("done", "done")
	if r := job(t, settings, "exchange").Run().OK(); r.Stderr != "" {
		t.Error(r)
	}
}

func TestWhatWasAskedForAndIsNotThereStopsTheJob(t *testing.T) {
	t.Parallel()
	for settings, want := range map[string]string{
		"_provider_include=psm9":                       "no provider of btl_ofi_provider_include (psm9) here; it has ",
		"_provider_include=tcp _library=libnone.so":    "libfabric cannot be loaded: libnone.so",
		"_provider_include=tcp _domain_include=mlx5_9": "has no domain mlx5_9, which btl_ofi_domain_include names; it has ",
		"btl=ofi _library=libnone.so":                  "ofi: libfabric cannot be loaded: libnone.so",
	} {
		inParallel(t, settings, func(t *testing.T) { job(t, settings, "exchange").Run().Exits(1, want) })
	}
}

func TestRanksWithDifferentProvidersSaySo(t *testing.T) {
	t.Parallel()
	e2e.Mpirun(t, "--mca", "btl", "ofi", "-n", "1", os.Args[0], "exchange",
		":", "-n", "1", "env", "OMPI_MCA_btl_ofi_provider_include=sockets", os.Args[0], "exchange").
		Run().Exits(1, "has the provider", "sockets", "see btl_ofi_provider_include")
}

func TestAWaitingRankSleeps(t *testing.T) {
	t.Parallel()
	for _, provider := range []string{"tcp", "shm"} { // with a descriptor to sleep on, and without
		inParallel(t, provider, func(t *testing.T) {
			out := job(t, "btl=ofi _provider_include="+provider, "wait").Run().OK().Lines()[0]
			// CPU time, which a busy machine does not stretch.
			if used, err := time.ParseDuration(out); err != nil || used > time.Second/10 {
				t.Errorf("a wait of a second used the CPU for %s", out)
			}
		})
	}
}

func TestSignalsStayGos(t *testing.T) {
	t.Parallel()
	job(t, "btl=ofi _provider_include=shm", "signals").Run().OK().Prints("done", "done")
}

func TestAStoppedPeerIsNotDead(t *testing.T) {
	t.Parallel()
	job(t, "btl=ofi _completion_timeout=2s", "stop").Run().OK().Prints("done", "done")
}

func TestNewPagesAtAnOldAddressAreSent(t *testing.T) {
	t.Parallel()
	for _, memory := range []string{"go", "c"} {
		inParallel(t, memory, func(t *testing.T) {
			run := func(environment string) e2e.Result {
				return job(t, onCard(t, "verbs"), "reuse", memory).Setenv(environment).Run()
			}
			run("FI_MR_CACHE_MONITOR=memhooks").OK().Prints("done", "done")
			run("STANDIN_CONCEAL=cache").Exits(1, "has the stale data of message")
		})
	}
}

func TestALibraryThatWasLoadedBeforeIsNotTrusted(t *testing.T) {
	t.Parallel()
	run := func(environment ...string) e2e.Result {
		args := arguments(onCard(t, "verbs"))
		args = append(args[:len(args)-1], "env", "LD_PRELOAD="+standin.Library(t), args[len(args)-1], "reuse", "c")
		return e2e.Mpirun(t, args...).Setenv(environment...).Run().OK().Prints("done", "done")
	}
	run("STANDIN_CONCEAL=cache").Exits(0, "long messages will be copied", "FI_MR_CACHE_MONITOR=userfaultfd")
	if r := run("FI_MR_CACHE_MONITOR=userfaultfd"); strings.Contains(r.Stderr, "copied") {
		t.Error(r)
	}
}

// These breaches also show that ob1 and osc rdma do use remote memory.
func TestTheStandInNoticesBreaches(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ card, demand, settings, program, want string }{
		{"verbs", "local", "", "exchange", "local memory is not registered"},
		{"verbs", "address", "", "exchange", "the remote address is an offset"},
		{"efa", "address", " mpi_ft_enable=true", "exchange", "the remote address is an offset"},
		{"efa", "address", " pml_ob1_remote_min=0", "window", "the remote address is an offset"},
		{"efa", "inject", "", "exchange", "too long to inject"},
		{"cxi", "endpoint", "", "exchange", "never bound to the endpoint"},
	} {
		inParallel(t, c.card+" "+c.demand+c.settings, func(t *testing.T) {
			r := job(t, onCard(t, c.card)+c.settings, c.program).Setenv("STANDIN_CONCEAL=" + c.demand).Run()
			if r.Code == 0 || !strings.Contains(r.Stderr, c.want) {
				t.Error(r)
			}
		})
	}
}

func TestEachWayOfMovingLongData(t *testing.T) {
	t.Parallel()
	for _, settings := range []string{"_remote_memory=false", "pml_ob1_remote_protocol=get_and_put", "mpi_ft_enable=true"} {
		inParallel(t, settings, func(t *testing.T) {
			job(t, onCard(t, "efa")+" "+settings, "exchange").Run().OK().Prints("done", "done")
		})
	}
}
