package proof

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/internal/testing/e2e/proof/usage"
)

var (
	soakMessages = flag.Int("soak.messages", 120_000, "least number of point-to-point messages in the soak, over all its jobs")
	soakSeed     = flag.Uint64("soak.seed", 1, "what decides the soak's traffic")
	soakProfiles = flag.String("soak.profiles", "", "folder for the ranks' heap profiles")
)

const (
	soak      = "./internal/testing/e2e/proof/testdata/soak"
	soakRanks = 4
)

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
				"-n", strconv.Itoa(soakRanks), e2e.Build(t, soak), "-profiles=" + profileFolder(t, j.name),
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
			if grown := growth(t, out, epochs); len(grown) > 0 {
				t.Error("these have grown:", grown)
			}
		})
	}
}

func TestTheSoakNoticesLeaks(t *testing.T) {
	heavy(t)
	const epochs = 2
	r := e2e.Mpirun(t, "-n", strconv.Itoa(soakRanks), e2e.Build(t, soak), fmt.Sprint("-epochs=", epochs), "-leak").Run().OK()
	want := []string{"heap of rank 0", "shared memory of rank 0", "resident memory of rank 0", "descriptors of rank 0", "goroutines of rank 0"}
	if got := growth(t, r.Stdout, epochs); !slices.Equal(got, want) {
		t.Errorf("%q have grown, want %q", got, want)
	}
}

func profileFolder(t *testing.T, job string) string {
	if *soakProfiles == "" {
		return ""
	}
	folder := filepath.Join(*soakProfiles, job)
	must(t, os.MkdirAll(folder, 0o750))
	return folder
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

// gauges are what a rank holds. The slack is for bounded pools that are still
// filling, and for segments and connections that are made late. It is the same
// however long the soak, so a longer one finds a smaller leak.
var gauges = []struct {
	name  string
	read  func(usage.Sample) int
	slack int
}{
	{"heap", func(s usage.Sample) int { return s.Heap }, 6 << 20},
	{"shared memory", func(s usage.Sample) int { return s.Shared }, 48 << 20},
	{"resident memory", func(s usage.Sample) int { return s.Resident }, 32 << 20},
	{"descriptors", func(s usage.Sample) int { return s.Descriptors }, 2 * soakRanks},
	{"goroutines", func(s usage.Sample) int { return s.Goroutines }, 4 * soakRanks},
}

// growth names what is higher all through the last quarter of the epochs than
// it ever was in the first half. Caches that fill and are emptied are not.
func growth(t *testing.T, output string, epochs int) (grown []string) {
	var stages [][]usage.Sample
	for epoch := range epochs {
		stages = append(stages, samples(t, output, epoch, soakRanks))
	}
	for rank := range soakRanks {
		for _, g := range gauges {
			var series []int
			for _, stage := range stages {
				series = append(series, g.read(stage[rank]))
			}
			name := fmt.Sprintf("%s of rank %d", g.name, rank)
			t.Logf("%s: %v", name, slices.Compact(slices.Clone(series)))
			if slices.Min(series[epochs*3/4:]) > slices.Max(series[:epochs/2])+g.slack {
				grown = append(grown, name)
			}
		}
	}
	return grown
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
