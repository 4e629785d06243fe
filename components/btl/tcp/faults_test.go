package tcp_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// These faults are tcp's above all, but the other transports are held to the same results.

func pair(t *testing.T, options string, args ...string) *e2e.Cmd {
	if runtime.GOOS != "linux" && strings.Contains(options, "shm") {
		t.Skip("only Linux has shared memory")
	}
	program := e2e.Build(t, "./components/btl/tcp/testdata/pair")
	return e2e.Mpirun(t, slices.Concat([]string{"-n", "2"}, strings.Fields(options), []string{program}, args)...)
}

func TestWhatWasSentOutlivesItsSender(t *testing.T) {
	for _, transport := range []string{"tcp", "tcp --mca btl_tcp_tls true", "portals4", "shm"} {
		for _, size := range []string{"8", "30000", "300000"} {
			t.Run(transport+"/"+size, func(t *testing.T) {
				t.Parallel()
				pair(t, "--enable-recovery --mca btl "+transport, "lastwords", size).Run().OK().Prints("received 100", "done")
			})
		}
	}
}

func TestABadBufferIsBlamedOnItsOwner(t *testing.T) {
	const send, receive = "a send buffer cannot be read", "a receive buffer cannot be written"
	const crash = "unexpected fault address" // where the library copies, and not the system
	for _, c := range []struct{ transport, side, cause string }{
		{"tcp", "send", send},
		{"tcp --mca btl_tcp_zero_copy_min 0", "send", send},
		{"tcp", "receive", receive},
		{"tcp --mca btl_tcp_tls true", "send", crash},
		{"portals4", "receive", crash},
		{"shm", "send", crash},
	} {
		t.Run(c.transport+"/"+c.side, func(t *testing.T) {
			t.Parallel()
			ended := pair(t, "--mca btl "+c.transport, "badbuffer", c.side).Run()
			if ended.Code == 0 || !strings.Contains(ended.Stderr, c.cause) || strings.Contains(ended.Stdout+ended.Stderr, "rank 1 is gone") {
				t.Error(ended)
			}
			recovered := pair(t, "--enable-recovery --mca btl "+c.transport, "badbuffer", c.side).Run()
			if !strings.Contains(recovered.Stderr, c.cause) || strings.Contains(recovered.Stdout+recovered.Stderr, "rank 1 is gone") ||
				!strings.Contains(recovered.Stdout, "process failed: rank 0 is gone") {
				t.Error(recovered)
			}
		})
	}
}
