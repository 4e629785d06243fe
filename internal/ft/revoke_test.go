package ft

import (
	"errors"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/internal/testing/frametest"
)

func TestOldRevocationsAreKnownAndToldToANewNeighbour(t *testing.T) {
	const size, revocations = 8, 3 * maxRecent
	host, router := frametest.Rank(t, 0, size)
	procs, _ := proc.NewTable(0, size)
	w := New(Host{Size: size, Procs: procs, Topology: host.Topology, Engine: host.Progress, Router: router})
	defer w.Close()
	w.Start()
	frames := func() (sent uint64) {
		host.Progress.Poll()
		for _, traffic := range router.Traffic() {
			sent += traffic.FramesSent
		}
		return sent
	}
	for i := range uint64(revocations) {
		w.Revoke((1 + i) * ContextStep)
		w.Revoke((1 + i) * ContextStep)
	}
	before := frames()
	if before != 4*revocations { // to ranks 1, 2, 4 and 7
		t.Errorf("%d revocations took %d frames", revocations, before)
	}
	for context, words := range map[uint64]string{ContextStep: "a rank called", revocations * ContextStep: "rank 0 of the job called"} {
		if err := w.Revoked(context); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("context %d has the error %v", context, err)
		}
	}
	w.Died(1, errors.New("it has crashed"))
	if sent := frames() - before; sent != 4+2*revocations { // ranks 3 and 5 are new
		t.Errorf("after a death it sent %d frames", sent)
	}
}
