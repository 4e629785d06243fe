package mpi_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// The point-to-point suite: every scenario runs on suiteRanks ranks, over every
// transport, both inside this process and as real processes.
const suiteRanks = 4

// transports holds the parameters, as names and values in turn, that pick each BTL.
var transports = map[string][]string{
	"shm": {"btl", "shm"},
	"shm with the smallest rings": {
		"btl", "shm", "btl_shm_ring_size", "16k", "btl_shm_eager_limit", "100", "btl_shm_max_send_size", "300",
	},
	"tcp":                {"btl", "tcp"},
	"tcp with TLS":       {"btl", "tcp", "btl_tcp_tls", "true"},
	"tcp with recovery":  {"btl", "tcp", "mpi_ft_enable", "true"},
	"shm and tcp":        {"topo_virtual_nodes", "2"},
	"shm with no credit": {"btl", "shm", "pml_ob1_unexpected_memory", "0"},
	"portals4":           {"btl", "portals4"},
	"portals4, physical": {"btl", "portals4", "btl_portals4_use_logical", "false"},
}

type scenario struct {
	name string
	run  func(t testing.TB, world *mpi.Comm)
}

var scenarios = []scenario{
	{"every size", everySize},
	{"wildcards and order", wildcardsAndOrder},
	{"truncation", truncation},
	{"strided", stridedMessages},
	{"synchronous", synchronousSend},
	{"buffered", bufferedSend},
	{"probes", probes},
	{"cancel", cancel},
	{"persistent", persistent},
	{"partitions", partitions},
	{"last first", lastFirst},
	{"receiver away", receiverAway},
	{"goroutines", manyGoroutines},
	{"random patterns", randomPatterns},
}

func needsLinux(t *testing.T, settings []string) {
	if settings[1] == "shm" && runtime.GOOS != "linux" {
		t.Skip("real shared memory needs Linux")
	}
}

func TestSuiteInProcess(t *testing.T) {
	for name, settings := range transports {
		for _, s := range scenarios {
			t.Run(name+"/"+s.name, func(t *testing.T) {
				defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
				mpitest.Run(t, suiteRanks, s.run, shortWays(settings...)...)
			})
		}
	}
}

func TestSuiteAsProcesses(t *testing.T) {
	if os.Getenv("PMI_RANK") != "" {
		runSuiteAsRank(t)
		return
	}
	for name, settings := range transports {
		t.Run(name, func(t *testing.T) {
			needsLinux(t, settings)
			args := append(mcaFlags(settings), "-n", "4", os.Args[0], "-test.run=^TestSuiteAsProcesses$")
			if out := mpirun(t, args...).Run().OK().Stdout; strings.Count(out, suiteDone) != suiteRanks {
				t.Errorf("not every rank ran the suite:\n%s", out)
			}
		})
	}
}

const suiteDone = "the suite has run"

func runSuiteAsRank(t *testing.T) {
	session, err := mpi.Init()
	must(t, err)
	defer session.Finalize() //nolint:errcheck // checked below, unless a scenario has failed
	for _, s := range scenarios {
		t.Log(s.name)
		s.run(t, session.World())
		must(t, session.World().Barrier())
	}
	must(t, session.Finalize())
	fmt.Println(suiteDone)
}
