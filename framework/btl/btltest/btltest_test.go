package btltest_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl/btltest"
	"github.com/ompi-go/ompi-go/params"
)

func checkToy(fault string, settings ...params.Setting) error {
	world := &toyWorld{fault: fault, release: make(chan struct{})}
	defer close(world.release)
	return btltest.Check(world.factory(), settings...)
}

func wantFinding(t *testing.T, subject string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: want a finding with %q, got: %v", subject, want, err)
	}
}

func TestSoundToysPass(t *testing.T) {
	for _, habit := range []string{"", "shuns its node"} {
		if err := checkToy(habit, params.Setting{Name: "btl_toy_knob", Value: "1"}); err != nil {
			t.Errorf("%q: %v", habit, err)
		}
	}
}

func TestFaultsAreFound(t *testing.T) {
	var all sync.WaitGroup // most of the time goes in waiting, so all run at once
	for fault, want := range map[string]string{
		"drops":                   "got frame 38 before frame 37, which was dropped or overtaken",
		"reorders":                "which was dropped or overtaken",
		"repeats":                 "got frame 37 a second time",
		"corrupts":                "sizes: from rank 0 to rank 1, frame 37, of 37 bytes, is corrupt from byte 36",
		"corrupts a header":       "a header that was never sent, when frame 37 was due",
		"truncates":               "got 36 bytes for frame 37, which has 37",
		"ignores strides":         "strided payloads: from rank 0 to rank 1, frame 5, of 5 bytes, is corrupt",
		"keeps the payload":       "the payload was kept after Send",
		"keeps the header":        "kept after Send",
		"never calls Ready":       "was refused, and Ready has not been called",
		"never wakes":             "was not woken with Wake",
		"never calls Lost":        "rank 0 has not called Lost for rank 1",
		"returns loans early":     "read after its loan was returned",
		"returns loans twice":     "was returned twice",
		"never returns loans":     "1 loans have not been returned",
		"keeps loans at DelProcs": "DelProcs has not returned",
		"overruns Place":          "written outside the memory that Place gave",
		"writes after DelProcs":   "was written after DelProcs had returned",
		"delivers inside Send":    "Deliver was called from inside Send",
		"forgets frames at Close": "closing with frames under way: stalled: from rank 0 to rank 1, frame 1,",
		"leaks a goroutine":       "(*toy).Open.func1",
		"blocks":                  "(*toyEndpoint).Send",
		"has tiny frames":         "break the contract",
		"ends the job":            "called Fatal: beyond repair",
		"declines":                "no device",
	} {
		all.Go(func() {
			wantFinding(t, fault, checkToy(fault, params.Setting{Name: "btltest_patience", Value: "2s"}), want)
		})
	}
	all.Wait()
}

func TestBadArguments(t *testing.T) {
	wantFinding(t, "no factory", btltest.Check(framework.Factory{}), "not made by btl.Framework.Factory")
	wantFinding(t, "a bad value", checkToy("", params.Setting{Name: "btl_toy_knob", Value: "high"}), "btl_toy_knob")
	wantFinding(t, "a misspelt name", checkToy("", params.Setting{Name: "btl_toy_nob", Value: "1"}), "it has no parameter btl_toy_nob")
}
