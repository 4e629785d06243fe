//go:build cluster && libfabric && cgo && linux

package mpi_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/internal/testing/e2e/cluster"
	"github.com/ompi-go/ompi-go/mpi"
)

// TestOverLibfabricBetweenHosts runs the suites with neighbouring ranks in different network namespaces.
func TestOverLibfabricBetweenHosts(t *testing.T) {
	for _, provider := range []string{"tcp", "sockets"} {
		t.Run(provider, func(t *testing.T) {
			settings := useProvider(t, provider)
			if rank, err := strconv.Atoi(os.Getenv("PMI_RANK")); err == nil {
				replace(t, &eachRank, asRank(rank))
			} else {
				useHosts(t, "a", "b", "c")
				suitesAsProcesses(t, settings)
				replace(t, &eachRank, eachProcess)
			}
			t.Run("failures", failureSuite)
		})
	}
}

// useHosts has the suites' jobs deal their ranks out to new hosts in turn.
func useHosts(t *testing.T, names ...string) {
	c := cluster.New(t, names...)
	c.StartSSH()
	flags := []string{"--host", strings.Join(names, ":4,") + ":4", "--map-by", "node", "--bind-to", "none", "-x", "FI_SOCKETS_PE_WAITTIME"}
	if os.Getenv("LD_LIBRARY_PATH") != "" { // for another release of libfabric
		flags = append(flags, "-x", "LD_LIBRARY_PATH")
	}
	replace(t, &mpirun, func(t testing.TB, args ...string) *e2e.Cmd {
		return c.Hosts[0].Command(t, e2e.Build(t, "./cmd/mpirun-go"), slices.Concat(flags, args)...)
	})
	replace(t, &awaitDeaths, func(e2e.Result) {}) // its pids are those of other namespaces
	t.Cleanup(func() {
		for _, h := range c.Hosts {
			e2e.Eventually(t, "no rank is left on "+h.Name, func() bool { return len(h.Processes("mortal")) == 0 })
		}
	})
}

// eachProcess starts the test t again as each rank of a job. As with goroutines,
// the launcher neither tells the ranks of a death nor turns recovery on for them.
func eachProcess(t *testing.T, ranks int, _ func(int, mpi.Option)) {
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	r := mpirun(t, "--enable-recovery", "-n", strconv.Itoa(ranks),
		"env", "-u", "OMPI_GO_CONTROL", "-u", "OMPI_GO_MCA", "-u", "OMPI_MCA_mpi_ft_enable", os.Args[0], "-test.run="+pattern).Run()
	if strings.Count(r.Stdout, suiteDone) != ranks || strings.Count(r.Stdout, "PASS\n") != ranks {
		t.Error(r)
	}
}

// asRank returns the other side of eachProcess.
func asRank(rank int) func(*testing.T, int, func(int, mpi.Option)) {
	return func(_ *testing.T, _ int, body func(int, mpi.Option)) {
		var done sync.WaitGroup
		done.Go(func() { body(rank, func(*core.Options) {}) }) // which may call runtime.Goexit
		done.Wait()
		fmt.Println(suiteDone)
	}
}
