//go:build libfabric && cgo

package mpi_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/internal/testing/standin"
)

var withStandIn = flag.Bool("stand-in", false, "have TestOverLibfabric run over the stand-in for cards too")

// TestOverLibfabric runs the suites with btl ofi in place of their own transports.
func TestOverLibfabric(t *testing.T) {
	t.Setenv("FI_SOCKETS_PE_WAITTIME", "0") // or a thread of each rank spins
	providers := []string{"tcp", "shm", "sockets"}
	if *withStandIn {
		providers = append(providers, standin.Cards()...)
	}
	for _, provider := range providers {
		t.Run(provider, func(t *testing.T) {
			settings := []string{"btl", "ofi", "btl_ofi_provider_include", provider, "coll", "^shm"}
			if slices.Contains(standin.Cards(), provider) {
				settings = append(settings, "btl_ofi_library", standin.Library(t))
			}
			t.Cleanup(removeSegmentsOfTheDead)
			replace(t, &transports, map[string][]string{"ofi": settings})
			replace(t, &winLayouts, map[string]winLayout{"ofi": {settings, []string{"created"}}})
			replace(t, &mortalTransports, []string{"ofi"})
			replace(t, &mortalWindows, []string{strings.Join(settings, " ")})
			replace(t, kills, max(*kills/6, 1))

			t.Run("messages", TestSuiteAsProcesses)
			t.Run("collectives", func(t *testing.T) { collectivesAsProcesses(t, settings) })
			t.Run("windows", TestWindowsAsProcesses)
			t.Run("deaths", TestADeathIsNoticedWithNoLauncherAndNoTraffic)
			t.Run("kills", TestRandomKills)
			t.Run("in process", func(t *testing.T) { suitesInProcess(t, settings) })
		})
	}
}

func suitesInProcess(t *testing.T, settings []string) {
	t.Run("messages", TestSuiteInProcess)
	t.Run("collectives", func(t *testing.T) {
		runUnchecked(t, "AAAA", agreesWithModel, settings...)
		runUnchecked(t, "AAA", longCollectives, settings...)
	})
	t.Run("windows", TestWindowsInProcess)
	for _, test := range []func(*testing.T){
		TestEveryOperationThatNeedsTheDeadFails, TestTheWatchOutlivesDeaths, TestLastWordsArrive, TestErrorsNameTheFirstToDie,
		TestSurvivorsStayForEachOther, TestLeavingIsNoDeath, TestRevokeEndsWhatIsPending,
		TestADeadRanksLockEndsThoseWhoWaitForIt, TestAccessesToADeadRankFail, TestActiveEpochsEndWhenAPartnerDies,
		TestRevokeEndsEveryWaitInAWindow,
	} {
		t.Run("failures", test)
	}
}

func collectivesAsProcesses(t *testing.T, settings []string) {
	job := e2e.Mpirun(t, "-n", "3", os.Args[0], "-test.run=^TestCollectivesAsProcesses$")
	for pair := range slices.Chunk(settings, 2) {
		job.Setenv("OMPI_MCA_" + pair[0] + "=" + pair[1])
	}
	if out := job.Run().OK().Stdout; strings.Count(out, suiteDone) != 3 {
		t.Errorf("not every rank ran the suite:\n%s", out)
	}
}

// removeSegmentsOfTheDead removes the files that the shm provider leaves when a rank is killed.
func removeSegmentsOfTheDead() {
	paths, _ := filepath.Glob(fmt.Sprintf("/dev/shm/*:%d:0", os.Getuid())) // the pattern is well formed
	for _, path := range paths {
		if pid, err := strconv.Atoi(strings.Split(filepath.Base(path), ":")[0]); err == nil && !e2e.Alive(pid) {
			_ = os.Remove(path)
		}
	}
}

// replace changes a variable for the time of a test.
func replace[T any](t *testing.T, variable *T, value T) {
	old := *variable
	*variable = value
	t.Cleanup(func() { *variable = old })
}
