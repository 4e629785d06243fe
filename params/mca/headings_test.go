package mca_test

import (
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/params/mca"
)

func TestHeadingsHideNothing(t *testing.T) {
	const name = "btl_tcp_if_include"
	for _, c := range []struct {
		file, text, name, want string
		warnings               []string
	}{
		{"a.toml", "[mca]\nbtl_tcp_if_include = 'x'", name, "x", nil},
		{"a.toml", "[site.ompi.mca]\nbtl_tcp_if_include = 'x'", name, "x", nil},
		{"a.toml", "[mca.btl.tcp]\nif_include = 'x'", name, "x", nil},
		{"a.toml", "[btl_tcp]\nbtl_tcp_if_include = 'x'", name, "x", nil},
		{"a.toml", "[orte]\nbtl_tcp_if_include = 'x'", name, "x", nil},
		{"a.toml", "mca = { btl_vader.priority = 7 }", "btl_shm_priority", "7", nil},
		{"a.toml", "[mpi.mca]\nbtl = ['self', 'tcp']", "btl", "self,tcp", nil},
		{"a.toml", "[btl]\nbtl = 'tcp'", "btl", "tcp", nil},
		{"a.yaml", "Our cluster:\n  btl:\n    tcp:\n      if_include: x", name, "x", nil},
		{"a.yaml", "env:\n  OMPI_MCA_btl: tcp", "btl", "tcp", nil},
		{"a.yaml", "base: &b\n  btl: tcp\n<<: *b", "btl", "tcp", nil},
		{"a.toml", "[mca]\nbtl_openib_if_include = 'x'\nother = 1", name, "", nil},

		{"a.toml", "btl = 'tcp'\n[old]\nbtl = 'shm'", "btl", "tcp", []string{"a.toml:3: btl = shm: ignored, because"}},
		{"a.toml", "[a]\nbtl = 'shm'\n[b]\nbtl = 'tcp'", "btl", "tcp", []string{"a.toml:2: btl = shm: ignored, because"}},
		{"a.toml", "[mca]\nbtl_tcp_if_inclde = 'x'", name, "", []string{`did you mean "btl_tcp_if_include"`}},
		{"a.toml", "[btl.tcp]\nbtl = 'tcp'", "btl", "", []string{"to set btl, move it out"}},
		{"a.toml", "[pml.relay]\nbtl = 'tcp'", "btl", "", nil},
		{"a.toml", "[mca]\nmca_base_param_files = 'x'", "mca_base_param_files", "", []string{"no effect in a file"}},
	} {
		t.Run(c.text, func(t *testing.T) {
			s := newSite(t)
			launcher := load(t, mca.Sources{TuneFiles: []string{s.write(c.file, c.text)}, Environ: s.environ()})
			rank := load(t, mca.Sources{Environ: s.environ(launcher.Export()...)})
			for _, set := range []*mca.Set{launcher, rank} {
				declare(set)
				set.Scope("pml", "relay").String("btl", "", "")
				if got := lookup(t, set, c.name).Value; got != c.want || set.Err() != nil {
					t.Errorf("%s is %q, %v; want %q", c.name, got, set.Err(), c.want)
				}
			}
			wantLines(t, launcher.Warnings(), c.warnings...)
		})
	}
}

func TestSettingUnderAHeadingIsUnusedOnceOrNever(t *testing.T) {
	s := newSite(t)
	file := s.write("a.toml", "[a.b]\nbtl = 'tcp'\nbtl_base_verbose = 1\nother = 1")
	set := load(t, mca.Sources{TuneFiles: []string{file}, Environ: s.environ("OMPI_MCA_btl_base_verbose=2")})
	declare(set)
	var lines []string
	for _, u := range set.Unused() {
		lines = append(lines, u.Assignment.Name+": "+u.Reason)
	}
	wantLines(t, lines, "btl_base_verbose: replaced by", "a_b_other: there is no such parameter")
}

// However a built-in name is split into headings, it must set that parameter and no other.
func TestNoBuiltInNameEndsInAnother(t *testing.T) {
	config, err := core.Configure(mca.Sources{NoFiles: true})
	if err != nil {
		t.Fatal(err)
	}
	all := config.Params.Parameters()
	for _, long := range all {
		for _, short := range all {
			if strings.HasSuffix(long.Name, "_"+short.Name) {
				t.Errorf("%s ends in %s", long.Name, short.Name)
			}
		}
	}
}
