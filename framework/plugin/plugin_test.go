package plugin_test

import (
	"encoding/json"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func privateFolder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	check(t, os.Chmod(filepath.Dir(dir), 0o700))
	check(t, os.Chmod(dir, 0o700))
	return dir
}

// install returns a folder that holds both examples.
func install(t *testing.T) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the unix BTL needs Linux")
	}
	dir := privateFolder(t)
	for _, name := range []string{"mca_btl_unix", "mca_coll_chain"} {
		program, err := os.ReadFile(e2e.Build(t, "./examples/plugins/"+name))
		check(t, err)
		check(t, os.WriteFile(filepath.Join(dir, name), program, 0o700))
	}
	return dir
}

// running returns the live processes of the programs in a folder.
func running(dir string) (pids []int) {
	links, _ := filepath.Glob("/proc/[0-9]*/exe")
	for _, link := range links {
		if program, _ := os.Readlink(link); filepath.Dir(program) == dir {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(link)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestHeatRunsOverPluginsThatItWasNotBuiltWith(t *testing.T) {
	heat := []string{e2e.Build(t, "./examples/heat"), "-size", "301", "-steps", "30", "-png", ""}
	checksum := regexp.MustCompile(`checksum \w+\nevery cell equals`)
	before := checksum.FindString(e2e.Mpirun(t, append([]string{"-n", "3"}, heat...)...).Run().OK().Stdout)

	dir := install(t)
	options := "-n 3 --mca btl unix --mca btl_base_verbose 1 --mca coll_base_verbose 10 --mca coll_chain_segment_size 5 --mca mca_base_component_path " + dir
	after := e2e.Mpirun(t, append(strings.Fields(options), heat...)...).Run().OK()
	if before == "" || checksum.FindString(after.Stdout) != before || strings.Contains(after.Stderr, "warning") {
		t.Errorf("without plugins it printed %q; with them:\n%s", before, after)
	}
	for rank := range 3 {
		for _, want := range []string{
			fmt.Sprintf(`(?m)^time=\S+ level=INFO msg=taken framework=btl component=unix rank=%d peer=%d`, rank, 1-rank%2),
			fmt.Sprintf(`msg=planned framework=coll component=chain rank=%d .* op=bcast .* algorithm=chain`, rank),
		} {
			if !regexp.MustCompile(want).MatchString(after.Stderr) {
				t.Errorf("no %s in:\n%s", want, after.Stderr)
			}
		}
	}
	if left := running(dir); left != nil {
		t.Errorf("plugins %v outlive the job", left)
	}
}

func TestABadValueIsReportedOnceWithItsSource(t *testing.T) {
	result := e2e.Mpirun(t, "-n", "3", "--mca", "mca_base_component_path", install(t), "--mca", "btl", "^unix",
		"--mca", "coll_chain_segment_size", "0", e2e.Build(t, "./examples/heat")).Run().Exits(1)
	if strings.Count(result.Stderr, "--mca coll_chain_segment_size 0: ") != 1 {
		t.Error(result)
	}
}

func TestNoPluginOutlivesAKilledRank(t *testing.T) {
	dir, scratch := install(t), t.TempDir()
	rank := e2e.Command(t, e2e.Build(t, "./examples/heat"), "-steps", "1000000000").
		Setenv("OMPI_MCA_mca_base_component_path="+dir, "TMPDIR="+scratch).Start()
	rank.Await("heat:", 1)
	plugins := running(dir)
	if len(plugins) != 2 {
		t.Fatalf("the plugins are %v", plugins)
	}
	check(t, syscall.Kill(plugins[0], syscall.SIGSTOP)) // so that it cannot see its lifeline
	rank.Signal(syscall.SIGKILL)
	e2e.Eventually(t, "the plugins end", func() bool { return running(dir) == nil })
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("%v are left behind", left)
	}
}

// A wrapper that forks keeps the kernel's signal from the plugin.
func TestTheLifelineAloneEndsAPlugin(t *testing.T) {
	dir, wrappers := install(t), privateFolder(t)
	check(t, os.WriteFile(filepath.Join(wrappers, "mca_coll_chain"), []byte("#!/bin/sh\n"+dir+"/mca_coll_chain\nexit\n"), 0o700))
	rank := e2e.Command(t, e2e.Build(t, "./examples/heat"), "-steps", "1000000000").Setenv("OMPI_MCA_mca_base_component_path=" + wrappers).Start()
	if rank.Await("heat:", 1); len(running(dir)) != 1 {
		t.Fatalf("the plugins are %v", running(dir))
	}
	rank.Signal(syscall.SIGKILL)
	e2e.Eventually(t, "the plugin ends", func() bool { return running(dir) == nil })
}

func TestKillingATransportEndsTheJob(t *testing.T) {
	dir := install(t)
	job := e2e.Mpirun(t, "-n", "3", "--mca", "mca_base_component_path", dir, "--mca", "btl", "unix", "--mca", "coll", "^chain",
		e2e.Build(t, "./examples/heat"), "-size", "30", "-steps", "1000000000").Start()
	job.Await("heat:", 1)
	check(t, syscall.Kill(running(dir)[1], syscall.SIGKILL))
	if result := job.Wait(); result.Code == 0 || !strings.Contains(result.Stderr, "mca_btl_unix ended (signal: killed)") {
		t.Error(result)
	}
	e2e.Eventually(t, "the other plugins end", func() bool { return running(dir) == nil })
}

func TestOmpiInfoShowsPlugins(t *testing.T) {
	dir := install(t)
	check(t, os.WriteFile(filepath.Join(dir, "mca_btl_broken"), []byte("#!/bin/sh\nexit 3\n"), 0o700))
	out := e2e.Command(t, e2e.Build(t, "./cmd/ompi-info-go"), "--json", "--mca", "mca_base_component_path", dir, "--mca", "coll", "^chain").Run().OK().Stdout
	var listing struct {
		Components []struct{ Name, Version, Path, Reason string }
	}
	check(t, json.Unmarshal([]byte(out), &listing))
	var got []string
	for _, c := range listing.Components {
		if c.Path != "" {
			got = append(got, strings.ReplaceAll(fmt.Sprint(c), dir, ""))
		}
	}
	const want = `{unix 1.0.0 /mca_btl_unix }
{broken ? /mca_btl_broken plugin /mca_btl_broken ended (exit status 3)}
{chain ? /mca_coll_chain excluded by coll = ^chain}`
	if strings.Join(got, "\n") != want {
		t.Errorf("got %q", got)
	}
}

func TestTheExamplesUsePublicPackagesOnly(t *testing.T) {
	for _, name := range []string{"chain", "unix", "mca_coll_chain", "mca_btl_unix"} {
		example, err := build.ImportDir(filepath.Join(e2e.Root(t), "examples", "plugins", name), 0)
		check(t, err)
		for _, path := range slices.Concat(example.Imports, example.TestImports, example.XTestImports) {
			if strings.Contains(path, "/internal/") {
				t.Errorf("%s imports %s", name, path)
			}
		}
	}
}

func TestAPluginRunByHandSaysWhatItIs(t *testing.T) {
	e2e.Command(t, e2e.Build(t, "./examples/plugins/mca_coll_chain")).Run().Exits(1, "name it mca_coll_chain", "mca_base_component_path")
}

// The lists are read twice, but a pipe can be read only once.
func TestAPipedTuneFileKeepsAPluginFromStarting(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "mca_btl_unwanted"), []byte("#!/bin/sh\ntouch \"$0.started\"\n"), 0o700))
	info := e2e.Command(t, e2e.Build(t, "./cmd/ompi-info-go"), "--mca", "mca_base_component_path", dir, "--tune", "/dev/stdin")
	info.Stdin = strings.NewReader("btl = ^unwanted\n")
	info.Run().OK()
	if started, _ := filepath.Glob(filepath.Join(dir, "*.started")); len(started) > 0 {
		t.Error("the plugin was started")
	}
}
