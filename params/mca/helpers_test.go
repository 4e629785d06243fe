package mca_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/params/mca"
)

// site is a folder that is both a user's home and the system's configuration.
type site struct {
	t   *testing.T
	dir string
}

const (
	systemFile   = "openmpi-mca-params.conf"
	overrideFile = "openmpi-mca-params-override.conf"
	userFile     = ".openmpi/mca-params.conf"
)

func newSite(t *testing.T) site { return site{t, t.TempDir()} }

func (s site) write(name, text string) string {
	s.t.Helper()
	path := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		s.t.Fatal(err)
	}
	return path
}

func (s site) environ(more ...string) []string {
	return append([]string{"HOME=" + s.dir, "OPAL_SYSCONFDIR=" + s.dir}, more...)
}

func load(t testing.TB, src mca.Sources) *mca.Set {
	t.Helper()
	set, err := mca.Load(src)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// settings pairs up names and values.
func settings(words ...string) []mca.Setting {
	var all []mca.Setting
	for i := 0; i < len(words); i += 2 {
		all = append(all, mca.Setting{Name: words[i], Value: words[i+1]})
	}
	return all
}

// declare gives set a small btl framework, and returns its list.
func declare(set *mca.Set) mca.Selection {
	set.Scope("btl", "base").Verbosity("verbose", "")
	set.Scope("btl", "tcp").List("if_include", nil, "")
	set.Scope("btl", "shm", "sm", "vader").Int("priority", 50, "", mca.Synonyms("exclusivity"))
	known := []mca.KnownComponent{{Name: "self"}, {Name: "tcp"}, {Name: "shm", Aliases: []string{"sm", "vader"}}}
	return set.Scope("btl", "").Components("", known, "")
}

func lookup(t *testing.T, set *mca.Set, name string) mca.Parameter {
	t.Helper()
	p, err := set.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// wantLines checks that there is one line for each text, which holds it.
func wantLines(t *testing.T, lines []string, texts ...string) {
	t.Helper()
	if len(lines) != len(texts) {
		t.Fatalf("got %q, want %q", lines, texts)
	}
	for i, text := range texts {
		if !strings.Contains(lines[i], text) {
			t.Errorf("got %q, want %q in it", lines[i], text)
		}
	}
}

func errorLines(err error) []string {
	if err == nil {
		return nil
	}
	return strings.Split(err.Error(), "\n")
}
