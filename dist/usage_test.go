package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/cabi"
)

func TestUsageIsTakenApart(t *testing.T) {
	u, err := parseUsage("Usage: x [OPTION]...\n\n.Do it.\n\nPlacing:\n  -n, --np N     start N\n  --mca NAME VALUE set one\n  --all     list all\n" +
		"flags:\n  -o file\n    \tthe file\n  -v\tsay more\n  -tune\n    \ttime them\n\nExamples:\n  x -n 4\n")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for p := range u.options {
		got = append(got, fmt.Sprint(p.names, p.values, p.text))
	}
	want := "[-n --np] [N]start N; [--mca] [NAME VALUE]set one; [--all] []list all; [-o] [FILE]the file; [-v] []say more; [--tune] []time them"
	if strings.Join(got, "; ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if page := manPage(commands[0], u, "1"); strings.Contains(page, "\n.Do") || !strings.Contains(page, ".SH \\&PLACING\n.TP\n") {
		t.Error(page)
	}
	if _, err := parseUsage("Usage: x\n\n  --bare\n"); err == nil {
		t.Error("an option with no help was dropped in silence")
	}
}

func TestInstallingKeepsWhatIsNotOurs(t *testing.T) {
	built, root := &tree{root: t.TempDir()}, t.TempDir()
	built.write(parameterFile, "fresh")
	built.write("lib/"+cabi.Core, "core")
	built.write("bin/mpirun-go", "launcher")
	built.link("bin", "mpirun-go", "mpirun")
	site := &tree{root: root}
	site.write(parameterFile, "the site's")
	for range 2 {
		if err := checkPrefix(root); err != nil {
			t.Fatal(err)
		}
		if err := built.install(root); err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]string{parameterFile: "the site's", parameterFile + ".new": "fresh", "bin/mpirun": "launcher"} {
		if got, err := os.ReadFile(site.path(name)); string(got) != want {
			t.Errorf("%s has %q (%v), want %q", name, got, err, want)
		}
	}

	other := &tree{root: t.TempDir()}
	other.write("include/mpi.h", "")
	for root, want := range map[string]string{other.root: "belongs to another MPI", filepath.Join(root, "a b"): "has a space"} {
		if err := checkPrefix(root); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", root, err, want)
		}
	}
}
