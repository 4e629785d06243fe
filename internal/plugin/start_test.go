package plugin_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/params/mca"
)

func TestAPluginThatCannotStartIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"exit 3":                                "ended (exit status 3)",
		"kill -9 $$":                            "ended (signal: killed)",
		"echo 'panic: early' >&2; exit 2":       "after panic: early",
		"exec sleep 60":                         "did not start in 1s",
		"echo hello; exec sleep 60":             `printed "hello" where the handshake belongs`,
		"exec sleep 60 >&-":                     "closed its standard output",
		"echo '1|2|unix|x|grpc'; exec cat":      "speaks version 2 of the plugin protocol, and this program version 1",
		"echo '1|1|unix|x|grpc'; exec sleep 60": "not in the folder made for it",
		`echo "1|1|unix|$PLUGIN_UNIX_SOCKET_DIR/none|grpc"; exec sleep 60`: "mca_coll_bad",
	} {
		dir := folder(t)
		path := script(t, dir, "mca_coll_bad", text)
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			timeout := "20s"
			if strings.Contains(want, "1s") {
				timeout = "1s"
			}
			_, err := start(settings(dir, "mca_base_component_timeout", timeout))
			wantError(t, err, "plugin "+path, want)
		})
	}
}

func TestAFileMustBeWhatItsNameSays(t *testing.T) {
	dir := folder(t, "mca_coll_other")
	_, err := start(settings(dir))
	wantError(t, err, "holds the coll component chain; name the file mca_coll_chain")

	check(t, os.WriteFile(filepath.Join(dir, "mca_coll_other"), []byte("no program"), 0o700))
	_, err = start(settings(dir))
	wantError(t, err, "mca_coll_other could not be started", "exec format error")
}

func TestOnlyWhatTheListsAllowIsStarted(t *testing.T) {
	dir, second := folder(t), folder(t)
	mark := filepath.Join(dir, "started")
	for _, name := range []string{"mca_btl_spy", "mca_btl_tcp", "mca_btl_vader", "mca_pml_spy", "mca_btl_old.so", "mca_btl_spy~"} {
		script(t, dir, name, "echo $0 >>"+mark)
	}
	script(t, second, "mca_btl_spy", "echo $0 >>"+mark)
	path := dir + ":" + second
	for _, words := range [][]string{{"btl", "^spy"}, {"btl", "shm,self"}, {"btl_spy_priority", "-1"}} {
		logs, err := start(settings(path, append(words, "btl_spy_knob", "1")...))
		check(t, err)
		if strings.Count(logs, "warning") != 3 || !strings.Contains(logs, "mca_btl_tcp: the program has its own btl tcp") ||
			!strings.Contains(logs, "mca_pml_spy: only btl and coll") {
			t.Errorf("%v logged:\n%s", words, logs)
		}
	}
	_, err := start(settings(path, "btl", "spyy"))
	wantError(t, err, `did you mean "spy"`)
	launcher, err := core.Configure(mca.Sources{NoFiles: true, Launcher: true, CommandLine: settings(second, "btl", "spy", "btl_spy_knob", "1")})
	if check(t, err); launcher.Params.Warnings() != nil {
		t.Errorf("the launcher warns: %q", launcher.Params.Warnings())
	}
	if started, err := os.ReadFile(mark); err == nil {
		t.Fatalf("started:\n%s", started)
	}

	_, err = start(settings(path))
	wantError(t, err, "ended (exit status 0)")
	if started, _ := os.ReadFile(mark); string(started) != dir+"/mca_btl_spy\n" {
		t.Errorf("started:\n%s", started)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	_, err := start(settings("plugins"))
	wantError(t, err, `"plugins" would depend on where each rank runs`)
	_, err = start(settings("", "mca_base_component_checksums", "mca_coll_chain=abc"))
	wantError(t, err, "64 digits")
	if logs, err := start(settings(filepath.Join(folder(t), "missing"))); err != nil || !strings.Contains(logs, "missing: no such file") {
		t.Errorf("a missing folder gave %v, and logged %q", err, logs)
	}
}

func TestWhatOthersCanChangeIsRefused(t *testing.T) {
	for _, c := range []struct {
		entry string
		mode  os.FileMode // 0 gives it to another user
		want  string
	}{
		{"real/sub/program", 0o702, "others can write to %s;"},
		{"real/sub/program", 0o720, "others can write to %s;"},
		{"real/sub", 0o777 | os.ModeSticky, "others can write to %s;"},
		{"real", 0o770, "others can write to %s;"},
		{"hop", 0o777, "others can write to %s;"},
		{"found", 0o777 | os.ModeSticky, "others can write to %s;"},
		{"real/sub/program", 0o600, "it is not an executable file%.0s"},
		{"real/sub/program", 0, "%s belongs to user 4321"},
		{"real", 0, "%s belongs to user 4321"},
		{"real", 0o777 | os.ModeSticky, "ended (exit status 9)%.0s"},
	} {
		if c.mode == 0 && os.Geteuid() != 0 {
			continue
		}
		dir := folder(t)
		for _, sub := range []string{"found", "hop", "real/sub"} {
			check(t, os.MkdirAll(filepath.Join(dir, sub), 0o700))
		}
		check(t, os.Symlink(script(t, dir, "real/sub/program", "exit 9"), filepath.Join(dir, "hop/link")))
		check(t, os.Symlink("../hop/link", filepath.Join(dir, "found/mca_btl_x")))
		entry := filepath.Join(dir, c.entry)
		if c.mode == 0 {
			check(t, os.Chown(entry, 4321, -1))
		} else {
			check(t, os.Chmod(entry, c.mode))
		}
		_, err := start(settings(filepath.Join(dir, "found")))
		wantError(t, err, "found/mca_btl_x", fmt.Sprintf(c.want, entry))
	}
}

func TestPinnedChecksums(t *testing.T) {
	dir := folder(t)
	text, err := os.ReadFile(script(t, dir, "mca_btl_x", "exit 9"))
	check(t, err)
	right, wrong := fmt.Sprintf("%x", sha256.Sum256(text)), strings.Repeat("0", 64)
	refusal := "is refused: mca_base_component_checksums does not list mca_btl_x=" + right
	for pins, want := range map[string]string{
		"mca_btl_x=" + wrong: refusal,
		"mca_btl_y=" + right: refusal,
		"mca_btl_x=" + wrong + ",mca_btl_x=" + strings.ToUpper(right): "ended (exit status 9)",
	} {
		_, err := start(settings(dir, "mca_base_component_checksums", pins))
		wantError(t, err, want)
	}
}

func TestParametersGoThroughTheRanksLoader(t *testing.T) {
	dir := folder(t, "mca_coll_odd")
	for want, words := range map[string][]string{
		`saw 3 1024 1s 2 [\"a\" \"b\"] 0 true"`: nil,
		`saw -1 2048 1m30s 1 [] 40 false \"\\xff\""`: {
			"coll_odd_number", "-1", "coll_odd_size", "2k", "coll_odd_time", "90", "coll_odd_colour", "RED",
			"coll_odd_list", "", "coll_odd_verbose", "info", "coll_odd_more", "yes", "coll_odd_extra", "\xff",
		},
		`warning: WithParam("coll_odd_number", "5"): five is slow`: {"coll_odd_number", "5"},
		`(did you mean "coll_odd_count"?)`:                         {"coll_odd_cuont", "1"},
		`component=odd rank=0 reason="not today"`:                  {"coll_odd_fault", "decline"},
	} {
		if logs, err := start(settings(dir, append(words, "coll_base_verbose", "1")...)); err != nil || !strings.Contains(logs, want) {
			t.Errorf("%q gave %v, and no %s in:\n%s", words, err, want, logs)
		}
	}
	for value, want := range map[string]string{"10": "allowed: an integer from -1 to 9", "4": "--mca coll_odd_count 4: four is unlucky"} {
		config, err := core.Configure(mca.Sources{NoFiles: true, CommandLine: settings(dir, "coll_odd_count", value)})
		wantError(t, err, want)
		p, err := config.Params.Lookup("coll_odd_count")
		if err != nil || p.Default != "3" || p.Level != 2 || !p.Uniform || p.Help != "A number" || !slices.Equal(p.Synonyms, []string{"coll_odd_number"}) {
			t.Errorf("declared as %+v, %v", p, err)
		}
	}
}

func TestRanksMustHaveTheSameCollPlugins(t *testing.T) {
	dir, rebuilt := folder(t, "mca_coll_chain"), folder(t, "mca_coll_chain")
	file, err := os.OpenFile(filepath.Join(rebuilt, "mca_coll_chain"), os.O_APPEND|os.O_WRONLY, 0)
	check(t, err)
	_, err = file.WriteString("another build")
	check(t, err)
	check(t, file.Close())
	for want, other := range map[string][]mca.Setting{
		"the list of coll components":              settings(""),
		"the SHA-256 of the plugin mca_coll_chain": settings(rebuilt),
		"chain=1":                 settings(dir, "coll_chain_priority", "1"),
		"coll_chain_segment_size": settings(dir, "coll_chain_segment_size", "7"),
	} {
		errs, _ := run(nil, settings(dir), other)
		for _, err := range errs {
			wantError(t, err, want, "chain")
		}
	}
}
