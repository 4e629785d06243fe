package mca_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/params/mca"
)

// Every subset of the layers sets one parameter, each under another of its names.
func TestStrongestLayerWins(t *testing.T) {
	layers := []mca.Layer{
		mca.SystemFile, mca.UserFile, mca.TuneFile, mca.Environment,
		mca.CommandLine, mca.Program, mca.OverrideFile,
	}
	for subset := range 1 << len(layers) {
		s := newSite(t)
		src := mca.Sources{Environ: s.environ()}
		want, value := mca.Origin{}, 50
		for i, layer := range layers {
			if subset&(1<<i) == 0 {
				continue
			}
			want, value = mca.Origin{Layer: layer}, i
			switch text := fmt.Sprint(i); layer {
			case mca.SystemFile:
				want.File, want.Line = s.write(systemFile, "btl_shm_priority="+text), 1
			case mca.UserFile:
				want.File, want.Line = s.write(userFile, "\nbtl_vader_exclusivity="+text), 2
			case mca.TuneFile:
				want.File, want.Line = s.write("t.yaml", "btl:\n  sm:\n    priority: "+text), 3
				src.TuneFiles = []string{want.File}
			case mca.Environment:
				src.Environ = append(src.Environ, "OMPI_MCA_opal_btl_sm_exclusivity="+text)
			case mca.CommandLine:
				src.CommandLine = settings("btl_vader_priority", text)
			case mca.Program:
				src.Program = settings("btl_shm_priority", "99", "BTL_SHM_EXCLUSIVITY", text)
			default:
				want.File, want.Line = s.write(overrideFile, "--mca btl_sm_priority "+text), 1
			}
		}
		set := load(t, src)
		got := set.Scope("btl", "shm", "sm", "vader").Int("priority", 50, "", mca.Synonyms("exclusivity"))
		if origin := lookup(t, set, "btl_shm_priority").Origin; got != value || origin != want {
			t.Errorf("layers %07b: got %d from %v, want %d from %v", subset, got, origin, value, want)
		}
	}
}

func TestListsOfFiles(t *testing.T) {
	s := newSite(t)
	s.write(userFile, "x=user\nmca_base_param_files=none")
	s.write(overrideFile, "y=override")
	a, b, comma := s.write("a", "x=a"), s.write("b", "x=b"), s.write("c,d", "x=c")
	for _, c := range []struct {
		env      string
		tune     []string
		want     string
		warnings []string
	}{
		{"", nil, "user override", []string{"mca-params.conf:2: mca_base_param_files = none: this has no effect in a file"}},
		{"param_files=" + a + ", missing," + b, nil, "a override", nil},
		{"param_files=" + a + ":" + b, nil, " override", []string{"no such file"}},
		{"param_files=", nil, " override", nil},
		{"param_files=none", nil, " ", nil},
		{"param_files=none", []string{comma, a}, "c ", nil},
		{"param_files=" + a, []string{b + "," + a}, "b override", nil},
		{"envar_file_prefix=" + b + "," + a, nil, "b override", []string{"no effect"}},
		{"envar_file_prefix=" + b, []string{a}, "a override", []string{"no effect"}},
	} {
		env := s.environ()
		if c.env != "" {
			env = s.environ("OMPI_MCA_mca_base_" + c.env)
		}
		set := load(t, mca.Sources{Environ: env, TuneFiles: c.tune})
		if got := set.Scope("", "").String("x", "", "") + " " + set.Scope("", "").String("y", "", ""); got != c.want {
			t.Errorf("%s, --tune %v: got %q, want %q", c.env, c.tune, got, c.want)
		}
		wantLines(t, set.Warnings(), c.warnings...)
	}
}

func TestOnlySourcesAreRead(t *testing.T) {
	s := newSite(t)
	s.write(userFile, "broken")
	s.write(overrideFile, "broken")
	t.Setenv("OMPI_MCA_btl", "tcp")
	if got := declare(load(t, mca.Sources{Environ: s.environ(), NoFiles: true})); got.String() != "" {
		t.Errorf("btl = %v", got)
	}
}

func TestLoadReportsEveryBadSource(t *testing.T) {
	s := newSite(t)
	s.write(userFile, "ok=1\nbroken")
	_, err := mca.Load(mca.Sources{
		Environ: s.environ(), CommandLine: settings("btl=tcp", "./app"), TuneFiles: []string{s.dir, "laptpo"},
	})
	wantLines(t, errorLines(err), `"btl=tcp" is not a parameter's name`, "mca-params.conf:2: cannot read",
		"tune file laptpo does not exist; name a file, or one of the profiles debug", "is a directory")
	_, err = mca.Load(mca.Sources{Environ: []string{"OMPI_GO_MCA={"}})
	wantLines(t, errorLines(err), "OMPI_GO_MCA is for mpirun-go to set")
}

func TestFileBeatsProfileOfItsName(t *testing.T) {
	s := newSite(t)
	t.Chdir(s.dir)
	for _, want := range []string{"info", "max"} {
		set := load(t, mca.Sources{Environ: s.environ(), TuneFiles: []string{"debug"}})
		declare(set)
		if got := lookup(t, set, "btl_base_verbose").Value; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		s.write("debug", "btl_base_verbose = max")
	}
}

func TestDisagreements(t *testing.T) {
	s := newSite(t)
	check := func(src mca.Sources, errs []string, warnings ...string) {
		t.Helper()
		set := load(t, src)
		declare(set)
		wantLines(t, errorLines(set.Err()), errs...)
		wantLines(t, set.Warnings(), warnings...)
	}
	check(mca.Sources{Environ: s.environ(), CommandLine: settings("btl_sm_priority", "1", "btl_shm_priority", "2")},
		[]string{"--mca btl_sm_priority 1: --mca btl_shm_priority 2 sets the same parameter"})
	check(mca.Sources{Environ: s.environ(), CommandLine: settings("btl_sm_priority", "1k", "btl_sm_priority", "1024")}, nil)
	check(mca.Sources{Environ: s.environ("OMPI_MCA_opal_btl=tcp", "OMPI_MCA_btl=shm")}, nil,
		"OMPI_MCA_btl=shm (in the environment): ignored, because OMPI_MCA_opal_btl=tcp")
	check(mca.Sources{Environ: s.environ("OMPI_MCA_btl=nonsense", "OMPI_MCA_btl=\"tcp\"\r")}, nil)

	s.write(overrideFile, "btl = shm\nbtl = tcp")
	check(mca.Sources{Environ: s.environ("OMPI_MCA_btl=tcp")}, nil)
	check(mca.Sources{Environ: s.environ("OMPI_MCA_btl=shm")}, nil, "ignored, because the override file says otherwise")
	check(mca.Sources{Environ: s.environ("OMPI_MCA_btl=shm", "OMPI_MCA_mca_base_suppress_override_warning=1")}, nil)
}

// A rank in another folder, without the tune file, sees what the launcher saw.
func TestExport(t *testing.T) {
	s := newSite(t)
	t.Chdir(s.dir)
	s.write("listed", "-x A=weak -x B=listed\nbtl_base_verbose = 5")
	s.write("tune", "-x A=strong -x KEPT -x UNSET\n-x OMPI_MCA_btl_tcp_if_include=eth0\nbtl_tcp_if_inclde=1")
	launcher := load(t, mca.Sources{
		Environ:     s.environ("KEPT=yes", "OTHER=no", "OMPI_MCA_btl_sm_priority=7", "OMPI_MCA_btl=shm"),
		CommandLine: settings("btl", "tcp", "mca_base_param_files", "listed", "mca_base_env_list", "C=1;KEPT"),
		TuneFiles:   []string{"tune"}, Launcher: true,
	})
	declare(launcher)
	wantLines(t, launcher.Warnings(), "tune:3: btl_tcp_if_inclde")
	exported := launcher.Export()
	wantLines(t, exported, "A=strong", "B=listed", "C=1", "KEPT=yes", "OMPI_GO_MCA=", "OMPI_MCA_btl=tcp", "OMPI_MCA_btl_sm_priority=7",
		"OMPI_MCA_mca_base_env_list=C=1;KEPT", "OMPI_MCA_mca_base_param_files=listed")

	elsewhere := newSite(t)
	t.Chdir(elsewhere.dir)
	rank := load(t, mca.Sources{Environ: elsewhere.environ(exported...), Program: settings("btl_base_verbos", "1")})
	declare(rank)
	wantLines(t, rank.Warnings(), `WithParam("btl_base_verbos", "1"): there is no such parameter (did you mean "btl_base_verbose"?)`)
	for name, want := range map[string]string{
		"btl": "tcp command line", "btl_shm_priority": "7 environment",
		"btl_tcp_if_include": "eth0 file (tune:2)", "btl_base_verbose": "5 file (" + s.dir + "/listed:2)",
	} {
		if p := lookup(t, rank, name); p.Value+" "+p.Origin.String() != want {
			t.Errorf("%s = %s from %v, want %s", name, p.Value, p.Origin, want)
		}
	}

	nested := load(t, mca.Sources{Environ: elsewhere.environ(exported...), CommandLine: settings("btl", "self")})
	if got := declare(nested); got.String() != "self" || nested.Err() != nil {
		t.Errorf("a command under the launcher: btl = %v, %v", got, nested.Err())
	}
}

func TestExportKeepsBytes(t *testing.T) {
	const latin1 = "/home/ren\xe9/rules"
	launcher := load(t, mca.Sources{NoFiles: true, Launcher: true, CommandLine: settings("x_v", latin1)})
	if got := load(t, mca.Sources{NoFiles: true, Environ: launcher.Export()}).Scope("x", "").String("v", "", ""); got != latin1 {
		t.Errorf("got %q", got)
	}
}

func TestTooMuchToExport(t *testing.T) {
	s := newSite(t)
	tune := s.write("tune", strings.Repeat("mtl = ofi\n", 20000))
	set := load(t, mca.Sources{Environ: s.environ(), TuneFiles: []string{tune}, Launcher: true})
	wantLines(t, errorLines(set.Err()), "name the files in mca_base_param_files instead")
}

func TestShow(t *testing.T) {
	s := newSite(t)
	path := s.write(userFile, "btl = sm")
	for what, want := range map[string][]string{
		"":          nil,
		"0":         nil,
		"file, API": {"btl=shm (file (" + path + ":1))\n", "btl_shm_priority=1024 (program)\n"},
		"enviro":    {"mpi_show_mca_params=enviro (environment)\n"},
	} {
		set := load(t, mca.Sources{Environ: s.environ("OMPI_MCA_mpi_show_mca_params=" + what), Program: settings("btl_sm_priority", "1k")})
		declare(set)
		var out strings.Builder
		set.Show(&out)
		if got := slices.Collect(strings.Lines(out.String())); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", what, got, want)
		}
	}
	set := load(t, mca.Sources{NoFiles: true, Program: settings("mpi_show_mca_params", "1")})
	var out strings.Builder
	if set.Show(&out); strings.Count(out.String(), "\n") != len(set.Parameters()) {
		t.Errorf("1 must show all, got\n%s", &out)
	}
	set = load(t, mca.Sources{NoFiles: true, Program: settings("mpi_show_mca_params", "files")})
	wantLines(t, errorLines(set.Err()), `"files" is not a source; allowed: all, default`)
}

func BenchmarkDeclare200(b *testing.B) {
	names := make([]string, 200)
	for i := range names {
		names[i] = fmt.Sprint("parameter_", i)
	}
	for b.Loop() {
		set := load(b, mca.Sources{NoFiles: true, Program: settings("btl_sm_parameter_7", "1")})
		scope := set.Scope("btl", "shm", "sm", "vader")
		for _, name := range names {
			scope.Int(name, 1, "Help.", mca.Level(5), mca.Range(0, 9))
		}
		if set.Err() != nil || set.Warnings() != nil {
			b.Fatal(set.Err(), set.Warnings())
		}
	}
}
