package mpi_test

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/mpi"
)

// inTwoProcesses runs the test again as two ranks, once with each osc component.
// Only processes have shared memory outside the heap.
func inTwoProcesses(t *testing.T, run func(world *mpi.Comm)) {
	if os.Getenv("PMI_RANK") == "" {
		for _, priority := range []string{"0", "200"} {
			e2e.Mpirun(t, "-n", "2", "--mca", "osc_am_priority", priority, os.Args[0], "-test.run=^"+t.Name()+"$").Run().OK()
		}
		return
	}
	session, err := mpi.Init(mpi.WithParam("coll_shm_max_segments", "0")) // so that only windows come and go
	must(t, err)
	run(session.World())
	must(t, session.Finalize())
}

// mappings counts those of this process whose line has the given text.
func mappings(text string) int {
	return strings.Count(string(surely(os.ReadFile("/proc/self/maps"))), text)
}

const segmentMapping = "memfd:ompi-go"

// memoryStatus returns a size from /proc/self/status, in bytes.
func memoryStatus(t testing.TB, name string) (bytes int) {
	_, rest, _ := strings.Cut(string(surely(os.ReadFile("/proc/self/status"))), name+":")
	must(t, second(fmt.Sscan(rest, &bytes)))
	return bytes << 10
}

// awaitSegments waits until no more than n are mapped.
func awaitSegments(t testing.TB, n int, meanwhile func()) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); mappings(segmentMapping) > n; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d segments stay mapped, want %d", mappings(segmentMapping), n)
		}
		meanwhile()
	}
}

// churn would overwrite a window's memory that the heap had taken back.
func churn() {
	for range 3 {
		runtime.GC()
		for size := 1 << 10; size < 1<<20; size *= 2 {
			runtime.KeepAlive(slices.Repeat([]int{-1}, size))
		}
	}
}

func TestSlicesOutliveTheirWindow(t *testing.T) {
	inTwoProcesses(t, func(world *mpi.Comm) {
		rank, other := world.Rank(), 1-world.Rank()
		var checks []func()
		for _, flavor := range []string{"allocated", "shared", "detected"} {
			for _, n := range []int{3, 100_000} {
				// Each window is held in one way only.
				filled := func(free bool) (mine, theirs []int) {
					w := openWin[int](opener{t, world, flavor}, n)
					copy(w.mine, slices.Repeat([]int{42 + rank}, n))
					must(t, cmp.Or(w.Fence(), w.Put(mpi.Ptr(new(7)), w.at(other, 0)), w.Fence(mpi.ModeNoSucceed)))
					if theirs = sharedPart[int](t, w.Win, other); free {
						w.free(t)
					}
					return w.mine, theirs
				}
				whole, _ := filled(true)
				tail, _ := filled(true)
				tail = tail[n-2:]
				_, theirs := filled(true)
				last := &theirs[n-1]
				_, unfreed := filled(false)
				checks = append(checks, func() {
					wantElements(t, flavor, whole, append([]int{7}, slices.Repeat([]int{42 + rank}, n-1)...))
					wantElements(t, flavor, append(tail, *last, unfreed[0], unfreed[n-1]), []int{42 + rank, 42 + rank, 42 + other, 7, 42 + other})
				})
			}
		}
		must(t, world.Session().Finalize())
		churn()
		for _, check := range checks {
			check()
		}
		awaitSegments(t, 0, runtime.GC)
	})
}

func TestSharedPartsFollowOneAnotherInTheHeap(t *testing.T) {
	inTwoProcesses(t, func(world *mpi.Comm) {
		w, mine, err := mpi.WinAllocateShared[byte](world, 5000, nil)
		must(t, err)
		first := addressOf(sharedPart[byte](t, w, 0))
		wantEqual(t, []int{addressOf(mine), addressOf(sharedPart[byte](t, w, 1))}, []int{first + 5000*world.Rank(), first + 5000})
		must(t, w.Free())
	})
}

func TestFreedWindowsGiveTheirMemoryBack(t *testing.T) {
	inTwoProcesses(t, func(world *mpi.Comm) {
		const large, page = 32 << 20, 4 << 10
		cycle := func(flavor string, size, rounds int) {
			for range rounds {
				w := openWin[byte](opener{t, world, flavor}, size)
				for i := 0; i < size; i += 16 * page {
					if w.mine[i]++; w.mine[i] != 1 {
						t.Fatal("a new window is not zeroed")
					}
				}
				must(t, cmp.Or(w.Fence(), w.Get(mpi.Ptr(new(byte)), w.at(1-world.Rank(), 0)), w.Fence()))
				w.free(t)
			}
		}
		cycle("shared", large, 6)
		for _, c := range []struct {
			flavor       string
			size, rounds int
			mappings     int // that may be added
		}{
			{"allocated", large, 30, 25},
			{"shared", large, 30, 25},
			{"allocated", []int{large, 1}[world.Rank()], 30, 25}, // a small part keeps the large one in memory too
			{"allocated", 8, 1200, 1100},
		} {
			size, resident, count := memoryStatus(t, "VmSize"), memoryStatus(t, "VmRSS"), mappings("\n")
			cycle(c.flavor, c.size, c.rounds)
			size, resident, count = memoryStatus(t, "VmSize")-size, memoryStatus(t, "VmRSS")-resident, mappings("\n")-count
			if size > 24*large || resident > large || count > c.mappings {
				t.Errorf("%d %s windows of %d bytes added %d MiB of addresses, %d MiB of memory and %d mappings",
					c.rounds, c.flavor, c.size, size>>20, resident>>20, count)
			}
		}
	})
}

func TestTheLastWindowGoesWithoutGarbageToPromptIt(t *testing.T) {
	inTwoProcesses(t, func(world *mpi.Comm) {
		openWin[byte](opener{t, world, "allocated"}, 32<<20).free(t)
		must(t, world.Session().Finalize())
		awaitSegments(t, 0, func() {})
	})
}

func TestAWindowTakesOneSegment(t *testing.T) {
	inTwoProcesses(t, func(world *mpi.Comm) {
		const windows = 50
		must(t, world.Barrier())
		before := mappings(segmentMapping)
		for range windows {
			win, _, err := mpi.WinAllocate[byte](world, 8, nil)
			must(t, err)
			defer func() { must(t, win.Free()) }()
		}
		// The second mapping is the program's view of its part.
		if n := mappings(segmentMapping) - before; n > 2*windows {
			t.Errorf("%d windows take %d mappings", windows, n)
		}
	})
}
