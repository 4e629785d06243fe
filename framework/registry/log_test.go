package registry_test

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/framework/registry"
)

func TestWarningsAreNoLogLines(t *testing.T) {
	var out strings.Builder
	log := registry.NewLogger(&out, slog.LevelInfo).With("framework", "btl", "component", "tcp").With("rank", 1)
	log.Warn("peers must wait", "reason", "too many files", "peer", 2)
	log.Error("gave up")
	log.Info("taken")
	const want = "ompi-go: warning: rank 1: btl tcp: peers must wait (reason: too many files; peer: 2)\nompi-go: error: rank 1: btl tcp: gave up\ntime="
	if got := out.String(); !strings.HasPrefix(got, want) || !strings.HasSuffix(got, " level=INFO msg=taken framework=btl component=tcp rank=1\n") {
		t.Errorf("got %s", got)
	}
}
