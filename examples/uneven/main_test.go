package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func TestProfileAndPicture(t *testing.T) {
	picture := filepath.Join(t.TempDir(), "uneven.svg")
	r := e2e.Mpirun(t, "-n", "4", "--profile", "--trace", picture, e2e.Build(t, "./examples/uneven")).Run().OK()
	for _, row := range []string{`Sendrecv +uneven/main.go:\d+ +12 +48 KiB +4 `, `AllreduceOne +uneven/main.go:\d+ +12 +96 B +4 `, `step +12 +4 `} {
		if !regexp.MustCompile(row).MatchString(r.Stderr) {
			t.Errorf("no row is %s in\n%s", row, r)
		}
	}
	if text, err := os.ReadFile(picture); strings.Count(string(text), "marker-end") != 12 {
		t.Errorf("the picture is %s, %v", text, err)
	}
}
