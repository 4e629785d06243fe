package proof

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/internal/e2e"
	"github.com/ompi-go/ompi-go/internal/e2e/proof/usage"
)

var (
	soakMessages = flag.Int("soak.messages", 120_000, "least number of point-to-point messages in the soak, over all its jobs")
	soakSeed     = flag.Uint64("soak.seed", 1, "what decides the soak's traffic")
)

const soakRanks = 4

func TestSoak(t *testing.T) {
	heavy(t)
	jobs := []struct {
		name, procs string
		options     []string
	}{
		{"shm on one thread", "1", nil},
		{"shm and tcp on four threads", "4", []string{"--mca", "topo_virtual_nodes", "2"}},
		{"portals4 on two threads", "2", []string{"--mca", "btl", "portals4", "--mca", "topo_virtual_nodes", "4"}},
	}
	// An epoch is short enough that to wait for one in vain is a hang.
	share := *soakMessages/len(jobs) + 1
	epochs := max(4, share/50_000)
	for _, j := range jobs {
		t.Run(j.name, func(t *testing.T) {
			job := e2e.Mpirun(t, slices.Concat(j.options, []string{
				"-n", strconv.Itoa(soakRanks), e2e.Build(t, "./internal/e2e/proof/testdata/soak"),
				fmt.Sprint("-seed=", *soakSeed), fmt.Sprint("-epochs=", epochs), fmt.Sprint("-messages=", share/epochs+1),
			})...).Setenv("GOMAXPROCS=" + j.procs).Start()
			stops := keepStopping(t, pids(job.Await("pid ", soakRanks).Stdout))
			for epoch := range epochs {
				job.Await(usage.Prefix, (epoch+1)*soakRanks)
			}
			stopped := stops()
			out := job.Wait().OK().Stdout

			received := numbers(out, "received")
			if len(received) != 1 || received[0] < share {
				t.Errorf("%v messages were received, want %d", received, share)
			}
			t.Logf("seed %d: %v messages, %d stops", *soakSeed, received, stopped)
			checkGrowth(t, samples(t, out, epochs/4, soakRanks), samples(t, out, epochs-1, soakRanks))
		})
	}
}

// keepStopping stops and continues random ranks, until the function that it
// returns is called. That says how often.
func keepStopping(t *testing.T, pids []int) func() int {
	ranks := make([]*os.Process, len(pids))
	for i, pid := range pids {
		var err error
		ranks[i], err = os.FindProcess(pid) // a handle, which no later process can inherit
		must(t, err)
	}
	stops, enough, done := 0, make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for random := rand.New(rand.NewPCG(*soakSeed, 0)); ; {
			if rank := ranks[random.IntN(len(ranks))]; rank.Signal(syscall.SIGSTOP) == nil {
				time.Sleep(time.Duration(random.IntN(20)) * time.Millisecond)
				_ = rank.Signal(syscall.SIGCONT) // if it has died, the job fails
				stops++
			}
			select {
			case <-time.After(time.Duration(random.IntN(100)) * time.Millisecond):
			case <-enough:
				return
			case <-t.Context().Done():
				return
			}
		}
	}()
	t.Cleanup(func() { <-done })
	return func() int {
		close(enough)
		<-done
		return stops
	}
}

// checkGrowth allows for pools and segments that are still filling, and for
// connections that are made late. None of that grows with the messages.
func checkGrowth(t *testing.T, early, late []usage.Sample) {
	for rank, a := range early {
		b := late[rank]
		t.Logf("from %+v\n  to %+v", a, b)
		if b.Heap > a.Heap+16<<20 || b.Shared > a.Shared+32<<20 || b.Resident > a.Resident+64<<20 ||
			b.Descriptors > a.Descriptors+2*soakRanks || b.Goroutines > a.Goroutines+4*soakRanks {
			t.Errorf("rank %d has grown", rank)
		}
	}
}

// samples returns those of one stage, by rank.
func samples(t *testing.T, output string, stage, ranks int) []usage.Sample {
	t.Helper()
	all, err := usage.Parse(output, stage)
	if err != nil || len(all) != ranks {
		t.Fatalf("stage %d has %d samples for %d ranks: %v", stage, len(all), ranks, err)
	}
	slices.SortFunc(all, func(a, b usage.Sample) int { return a.Rank - b.Rank })
	return all
}

func pids(output string) []int { return numbers(output, "pid") }

// numbers returns N of each line "label N".
func numbers(output, label string) (all []int) {
	for _, match := range regexp.MustCompile(`(?m)^`+label+` (\d+)$`).FindAllStringSubmatch(output, -1) {
		n, _ := strconv.Atoi(match[1])
		all = append(all, n)
	}
	return all
}
