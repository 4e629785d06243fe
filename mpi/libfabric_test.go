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
	providers := []string{"tcp", "shm", "sockets"}
	if *withStandIn {
		providers = append(providers, standin.Cards()...)
	}
	for _, provider := range providers {
		t.Run(provider, func(t *testing.T) {
			settings := useProvider(t, provider)
			t.Cleanup(removeSegmentsOfTheDead)
			suitesAsProcesses(t, settings)
			t.Run("in process", func(t *testing.T) {
				t.Run("messages", TestSuiteInProcess)
				t.Run("collectives", func(t *testing.T) {
					runUnchecked(t, "AAAA", agreesWithModel, settings...)
					runUnchecked(t, "AAA", longCollectives, settings...)
				})
				t.Run("windows", TestWindowsInProcess)
				t.Run("failures", failureSuite)
			})
		})
	}
}

// useProvider makes a provider the one transport of the suites, and returns its settings.
func useProvider(t *testing.T, provider string) []string {
	t.Setenv("FI_SOCKETS_PE_WAITTIME", "0") // or a thread of each rank spins
	settings := []string{"btl", "ofi", "btl_ofi_provider_include", provider, "coll", "^shm"}
	if slices.Contains(standin.Cards(), provider) {
		settings = append(settings, "btl_ofi_library", standin.Library(t))
	}
	replace(t, &transports, map[string][]string{"ofi": settings})
	replace(t, &winLayouts, map[string]winLayout{"ofi": {settings, []string{"created"}}})
	replace(t, &mortalTransports, []string{"ofi"})
	replace(t, &mortalWindows, []string{strings.Join(settings, " ")})
	replace(t, kills, max(*kills/6, 1))
	return settings
}

func suitesAsProcesses(t *testing.T, settings []string) {
	t.Run("messages", TestSuiteAsProcesses)
	t.Run("collectives", func(t *testing.T) { collectivesAsProcesses(t, settings) })
	t.Run("windows", TestWindowsAsProcesses)
	t.Run("deaths", TestADeathIsNoticedWithNoLauncherAndNoTraffic)
	t.Run("kills", TestRandomKills)
}

func failureSuite(t *testing.T) {
	t.Run("every operation", TestEveryOperationThatNeedsTheDeadFails)
	t.Run("the watch", TestTheWatchOutlivesDeaths)
	t.Run("last words", TestLastWordsArrive)
	t.Run("the first to die", TestErrorsNameTheFirstToDie)
	t.Run("survivors", TestSurvivorsStayForEachOther)
	t.Run("leaving", TestLeavingIsNoDeath)
	t.Run("revoke", TestRevokeEndsWhatIsPending)
	t.Run("a dead rank's lock", TestADeadRanksLockEndsThoseWhoWaitForIt)
	t.Run("accesses", TestAccessesToADeadRankFail)
	t.Run("active epochs", TestActiveEpochsEndWhenAPartnerDies)
	t.Run("revoke in a window", TestRevokeEndsEveryWaitInAWindow)
}

func collectivesAsProcesses(t *testing.T, settings []string) {
	job := mpirun(t, slices.Concat(mcaFlags(settings), []string{"-n", "3", os.Args[0], "-test.run=^TestCollectivesAsProcesses$"})...)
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
