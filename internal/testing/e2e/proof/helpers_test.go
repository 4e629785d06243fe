package proof

import (
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/race"
)

// heavy skips a test that is too large for the race detector, or whose work is
// done in other processes, which it does not see.
func heavy(t *testing.T) {
	t.Helper()
	if testing.Short() || race.Enabled {
		t.Skip("it takes seconds of CPU time, or much memory")
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
