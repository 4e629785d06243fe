package mpi_test

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// The one-sided suite: every scenario runs on suiteRanks ranks, on every flavor
// of window, in every layout, both inside this process and as real processes.
var winLayouts = map[string]winLayout{
	"osc shm": {[]string{"btl", "shm", "osc", "sm"}, []string{"allocated", "shared", "detected"}},
	"osc am over shm": {
		[]string{"btl", "shm", "osc", "am", "btl_shm_ring_size", "16k", "btl_shm_max_send_size", "1003", "btl_shm_eager_limit", "100"},
		[]string{"allocated", "dynamic"},
	},
	"osc rdma over shm":       {[]string{"btl", "shm"}, []string{"created"}},
	"osc rdma over tcp":       {[]string{"btl", "tcp", "osc_am_backlog_limit", "128k"}, []string{"allocated", "dynamic"}},
	"two nodes over tcp":      {[]string{"btl", "shm,tcp", "topo_virtual_nodes", "2"}, []string{"allocated", "detected", "created"}},
	"osc rdma over portals4":  {[]string{"btl", "portals4"}, []string{"created", "dynamic"}},
	"two nodes over portals4": {[]string{"btl", "shm,portals4", "topo_virtual_nodes", "2"}, []string{"allocated"}},
	"three nodes dealt in turn": {
		[]string{"btl", "shm,tcp", "topo_virtual_nodes", "3", "topo_virtual_mapping", "cyclic"}, []string{"allocated"},
	},
}

type winLayout struct {
	settings []string // names and values in turn
	flavors  []string
}

// opener makes a window of one flavor, in which this rank has n elements.
type opener struct {
	testing.TB
	world  *mpi.Comm
	flavor string
}

var winScenarios = map[string]func(o opener){
	"fence":                fenceRing,
	"post and start":       postAndStart,
	"exclusive locks":      exclusiveLocks,
	"shared locks":         sharedLocks,
	"target away":          targetAway,
	"requests":             accessRequests,
	"long and strided":     longAndStrided,
	"goroutines":           accessingGoroutines,
	"out of range":         outOfRange,
	"recorded types":       accumulateRecordedTypes,
	"random types":         transferRandomTypes,
	"every operator":       everyOperator,
	"one atomicity rule":   oneAtomicityRule,
	"other elements":       wideAndNarrowElements,
	"types beyond Go's":    typesBeyondGo,
	"order":                accumulateOrder,
	"compare and swap":     compareAndSwap,
	"refused accumulation": refusedAccumulations,
}

// testWin hides the differences between the flavors.
type testWin[T any] struct {
	*mpi.Win
	mine   []T
	bases  []int // of a dynamic window
	unit   int
	parent *mpi.Win
}

func openWin[T any](o opener, n int) *testWin[T] {
	o.Helper()
	w := &testWin[T]{bases: make([]int, o.world.Size()), unit: 1}
	var err error
	switch o.flavor {
	case "allocated":
		w.Win, w.mine, err = mpi.WinAllocate[T](o.world, n, nil)
	case "shared":
		w.Win, w.mine, err = mpi.WinAllocateShared[T](o.world, n, nil)
	case "created":
		w.mine = make([]T, n)
		w.Win, err = mpi.WinCreate(o.world, mpi.Slice(w.mine), nil)
	case "detected":
		w.parent, w.mine, err = mpi.WinAllocate[T](o.world, n+16, nil)
		must(o, err)
		w.mine = w.mine[8 : 8+n]
		w.Win, err = mpi.WinCreate(o.world, mpi.Slice(w.mine), nil)
	case "dynamic":
		w.Win, err = mpi.WinCreateDynamic(o.world, nil)
		must(o, err)
		w.mine, w.unit = make([]T, n), sizeOf[T]()
		address, err := w.Attach(mpi.Slice(w.mine))
		must(o, err)
		must(o, o.world.Allgather(mpi.Ptr(&address), mpi.Slice(w.bases)))
	}
	must(o, err)
	return w
}

func (w *testWin[T]) at(rank, index int) mpi.Target {
	return mpi.Target{Rank: rank, Disp: w.bases[rank] + index*w.unit}
}

func (w *testWin[T]) free(t testing.TB) {
	t.Helper()
	must(t, w.Free())
	must(t, w.parent.Free())
}

// neighbours returns the ranks before and after this one, in a ring.
func (o opener) neighbours() (left, right int) {
	n := o.world.Size()
	return (o.world.Rank() + n - 1) % n, (o.world.Rank() + 1) % n
}

func wantElements[T comparable](t testing.TB, what string, got, want []T) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d elements, want %d", what, len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			t.Fatalf("%s: element %d of %d is %v, want %v", what, i, len(got), got[i], want[i])
		}
	}
}

func (l winLayout) runInProcess(t *testing.T) {
	for _, flavor := range l.flavors {
		for name, run := range winScenarios {
			t.Run(flavor+"/"+name, func(t *testing.T) {
				defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
				mpitest.Run(t, suiteRanks, func(t testing.TB, world *mpi.Comm) { run(opener{t, world, flavor}) }, shortWays(l.settings...)...)
			})
		}
	}
}

func TestWindowsInProcess(t *testing.T) {
	for name, layout := range winLayouts {
		t.Run(name, layout.runInProcess)
	}
}

const flavorsVariable = "WINDOW_FLAVORS"

func (l winLayout) runAsProcesses(t *testing.T) {
	needsLinux(t, l.settings)
	job := mpirun(t, append(mcaFlags(l.settings), "-n", "4", "-x", flavorsVariable+"="+strings.Join(l.flavors, ","),
		os.Args[0], "-test.run=^TestWindowsAsProcesses$")...)
	if out := job.Run().OK().Stdout; strings.Count(out, suiteDone) != suiteRanks {
		t.Errorf("not every rank ran the suite:\n%s", out)
	}
}

func TestWindowsAsProcesses(t *testing.T) {
	flavors := os.Getenv(flavorsVariable)
	if flavors == "" {
		for name, layout := range winLayouts {
			t.Run(name, layout.runAsProcesses)
		}
		return
	}
	session, err := mpi.Init()
	must(t, err)
	defer session.Finalize() //nolint:errcheck // checked below, unless a scenario has failed
	for flavor := range strings.SplitSeq(flavors, ",") {
		for _, name := range slices.Sorted(maps.Keys(winScenarios)) {
			t.Log(flavor, name)
			winScenarios[name](opener{t, session.World(), flavor})
		}
	}
	must(t, session.Finalize())
	fmt.Println(suiteDone)
}

func sizeOf[T any]() int { return int(reflect.TypeFor[T]().Size()) }
