// Package standin builds a library that stands in for libfabric and three cards. It
// carries all over the real library's tcp provider, asks for what verbs, efa and cxi ask
// for, and aborts on any breach. See testdata/standin.c.
package standin

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// Cards returns the names of its providers.
func Cards() []string { return []string{"verbs", "efa", "cxi"} }

// Library returns its path, for btl_ofi_library. It needs a C compiler and libfabric's headers.
func Library(t testing.TB) string {
	t.Helper()
	source := filepath.Join(e2e.Root(t), "internal", "testing", "standin", "testdata", "standin.c")
	text, err := os.ReadFile(source)
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(e2e.Root(t), ".cache", "e2e")
	path := filepath.Join(dir, fmt.Sprintf("standin-%.8x.so", sha256.Sum256(text)))
	if _, err := os.Stat(path); err == nil {
		return path
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		t.Fatal(err)
	}
	staged := fmt.Sprint(path, ".", os.Getpid()) // another package's tests may be building it too
	e2e.Command(t, e2e.Need(t, "cc"), "-O1", "-g", "-Wall", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-o", staged, source, "-pthread", "-ldl").Run().OK()
	if err := os.Rename(staged, path); err != nil {
		t.Fatal(err)
	}
	return path
}
