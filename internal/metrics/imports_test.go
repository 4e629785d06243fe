package metrics_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// With this tag, gRPC does without the two pages of golang.org/x/net/trace.
const noTrace = "-tags=grpcnotrace"

func TestImportsPublishNothing(t *testing.T) {
	const module = "github.com/ompi-go/ompi-go/"
	listing := e2e.Command(t, "go", "list", "-deps", noTrace,
		module+"mpi", module+"mpi/mpitest", module+"framework/...", module+"components/...", module+"cmd/...").Run().OK()
	imported := strings.Fields(listing.Stdout)
	if !slices.Contains(imported, "net/http") {
		t.Fatalf("go list printed %q", imported)
	}
	for _, publisher := range []string{"expvar", "net/http/pprof", "golang.org/x/net/trace"} {
		if slices.Contains(imported, publisher) {
			t.Errorf("%s is imported, and registers on http.DefaultServeMux", publisher)
		}
	}
}
