package conf_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/ompi-go/ompi-go/conf"
	"github.com/ompi-go/ompi-go/conf/internal/paramdoc"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/params/mca"
)

func generated(t *testing.T) map[string]string {
	t.Helper()
	files, err := paramdoc.Files()
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestGeneratedFilesAreFresh(t *testing.T) {
	for path, want := range generated(t) {
		if got, err := os.ReadFile(filepath.Join("..", path)); err != nil || string(got) != want {
			t.Errorf("%s is stale: run %q", path, paramdoc.Command)
		}
	}
}

// tuned loads one tune file, all of which must take effect.
func tuned(t *testing.T, file string) *mca.Set {
	t.Helper()
	config, err := core.Configure(mca.Sources{TuneFiles: []string{file}, Environ: []string{"OMPI_MCA_mca_base_param_files=none"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, u := range config.Params.Unused() {
		t.Errorf("%v: %s", u.Assignment, u.Reason)
	}
	return config.Params
}

func TestUncommentedFileSetsEveryDefault(t *testing.T) {
	text := regexp.MustCompile(`(?m)^#([a-z])`).ReplaceAllString(generated(t)["conf/openmpi-mca-params.conf"], "$1")
	path := filepath.Join(t.TempDir(), "all.conf")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, p := range tuned(t, path).Parameters() {
		namesFiles := p.Name == "mca_base_param_files" || p.Name == "mca_base_envar_file_prefix"
		if !namesFiles && (p.Origin.File != path || p.Value != p.Default) {
			t.Errorf("%s = %q from %v, want %q from the file", p.Name, p.Value, p.Origin, p.Default)
		}
	}
}

func TestProfilesChangeSomething(t *testing.T) {
	for _, name := range conf.Profiles() {
		set, changed := tuned(t, name), false
		for _, p := range set.Parameters() {
			changed = changed || p.Origin.File == name && p.Value != p.Default
		}
		if warnings := set.Warnings(); !changed || warnings != nil {
			t.Errorf("%s: changes a value: %v; warnings: %q", name, changed, warnings)
		}
	}
}
