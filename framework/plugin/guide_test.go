package plugin_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// TestTheGuide saves the guide's files, runs its commands, and looks for the output that it shows.
func TestTheGuide(t *testing.T) {
	root := e2e.Root(t)
	page, err := os.ReadFile(filepath.Join(root, "docs", "components.md"))
	check(t, err)
	_, guide, _ := strings.Cut(string(page), "## From an empty folder")
	guide, _, _ = strings.Cut(guide, "\n## ")

	dir, home := t.TempDir(), privateFolder(t)
	path := os.Getenv("PATH")
	for _, command := range []string{"./cmd/mpirun-go", "./cmd/ompi-info-go"} {
		path = filepath.Dir(e2e.Build(t, command)) + ":" + path
	}
	// A new module needs the go.mod of each module in the graph, which a build does not fetch.
	graph := e2e.Command(t, "go", "mod", "graph")
	graph.Dir = root
	graph.Run().OK()

	var exports, output string
	shown := 0
	for _, block := range regexp.MustCompile("(?s)(?:as `([\\w/.]+)`:\n\n)?```(\\w+)\n(.*?)```").FindAllStringSubmatch(guide, -1) {
		switch file, language, text := filepath.Join(dir, block[1]), block[2], block[3]; language {
		case "go":
			check(t, os.MkdirAll(filepath.Dir(file), 0o700))
			check(t, os.WriteFile(file, []byte(text), 0o600))
		case "sh":
			shell := e2e.Command(t, "sh", "-ec", "exec 2>&1\n"+exports+strings.ReplaceAll(text, "/path/to/ompi-go", root))
			shell.Dir = dir
			output = shell.Setenv("PATH="+path, "HOME="+home, "GOPROXY=off", "GOSUMDB=off", "GOWORK=off", "CGO_ENABLED=0").Run().OK().Stdout
			exports += strings.Join(regexp.MustCompile(`(?m)^export .*\n`).FindAllString(text, -1), "")
		default:
			for line := range strings.Lines(text) {
				shown++
				if pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(line)), `\.\.\.`, ".*"); !regexp.MustCompile(pattern).MatchString(output) {
					t.Errorf("the guide shows %q, but the output is:\n%s", line, output)
				}
			}
		}
	}
	if shown < 3 {
		t.Errorf("only %d lines of output were found in the guide", shown)
	}
}
