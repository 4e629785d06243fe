package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func rankProgram(t *testing.T) string { return e2e.Build(t, "./cmd/mpirun-go/testdata/rank") }

// shell runs a script as each rank.
func shell(t *testing.T, script string, options ...string) *e2e.Cmd {
	t.Helper()
	return e2e.Mpirun(t, append(options, "sh", "-c", script)...)
}

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func expectEmpty(t *testing.T, dir string) {
	t.Helper()
	e2e.Eventually(t, dir+" is empty", func() bool {
		entries, err := os.ReadDir(dir)
		return err == nil && len(entries) == 0
	})
}

func TestRanksExchangeValues(t *testing.T) {
	e2e.Mpirun(t, "-n", "3", rankProgram(t), "exchange").Run().OK().Prints("0 [0 0 0]", "1 [0 0 0]", "2 [0 0 0]")
	if got := len(e2e.Mpirun(t, "-n", "40", rankProgram(t), "exchange").Run().OK().Lines()); got != 40 {
		t.Errorf("%d of 40 ranks finished", got)
	}
}

func TestWrapperMayRunProgramsInTurnAndUseLowDescriptors(t *testing.T) {
	shell(t, `exec 3>&1 4>&1 9>&1; "$RANK" exchange && "$RANK" exchange`, "-n", "2", "-x", "RANK="+rankProgram(t)).
		Run().OK().Prints("0 [0 0]", "0 [0 0]", "1 [0 0]", "1 [0 0]")
}

func TestChildOfARankDoesNotJoin(t *testing.T) {
	lines := strings.Split(e2e.Mpirun(t, "-n", "1", rankProgram(t), "child").Run().OK().Stdout, "\n")
	if lines[0] != "alone; control channel: false" {
		t.Errorf("a child with the rank's environment said %q", lines[0])
	}
	if !strings.Contains(lines[1], "unset PMI_FD") {
		t.Errorf("a child with the environment from before Connect said %q", lines[1])
	}
}

func TestRankJoinsOnce(t *testing.T) {
	if r := e2e.Mpirun(t, "-n", "1", rankProgram(t), "again").Run().OK(); !strings.Contains(r.Stdout, "already joined") {
		t.Error(r)
	}
}

func TestSeveralProgramsShareOneWorld(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	const show = `echo $0 $OMPI_COMM_WORLD_RANK/$OMPI_COMM_WORLD_SIZE $OMPI_COMM_WORLD_LOCAL_RANK/$OMPI_COMM_WORLD_LOCAL_SIZE $A$B$KEPT $(pwd)`
	e2e.Mpirun(t, "-n", "1", "-x", "A=a", "--wdir", "/", "sh", "-c", show, "first", ":",
		"-np", "2", "-x", "B=b", "--wdir", dir, "sh", "-c", show, "second").Setenv("KEPT=k").
		Run().OK().Prints("first 0/3 0/3 ak /", "second 1/3 1/3 abk "+dir, "second 2/3 2/3 abk "+dir)
}

func TestCPUsAreSharedOut(t *testing.T) {
	if os.Getenv("GOMAXPROCS") != "" {
		t.Skip("GOMAXPROCS hides this host's CPU quota")
	}
	cpus := node.CPUs()
	shell(t, "echo $GOMAXPROCS", "-n", "1").Run().OK().Prints(strconv.Itoa(cpus + 1))
	shell(t, "echo $GOMAXPROCS").Run().OK().Prints(slices.Repeat([]string{"2"}, cpus)...)
	shell(t, "echo $GOMAXPROCS", "-n", strconv.Itoa(cpus+1)).Run().OK().Prints(slices.Repeat([]string{"2"}, cpus+1)...)
	shell(t, "echo $GOMAXPROCS", "-n", "1").Setenv("GOMAXPROCS=7").Run().OK().Prints("7")
}

// Go raises its own limit, which would break a rank that uses select.
func TestRanksKeepTheLimitOnOpenFiles(t *testing.T) {
	args := onHosts("localhost,a", "sh", "-c", "ulimit -Sn")
	e2e.Command(t, "sh", append([]string{"-c", `ulimit -Sn 200; exec "$0" "$@"`, e2e.Build(t, "./cmd/mpirun-go")}, args...)...).
		Run().OK().Prints("200", "200")
}

func TestBinding(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.NumCPU() < 2 {
		t.Skip("needs Linux and two CPUs")
	}
	const show = `grep Cpus_allowed_list /proc/self/status`
	bound := shell(t, show, "-n", "2", "--bind-to", "hwthread").Run().OK()
	if lines := bound.Lines(); lines[0] == lines[1] || strings.ContainsAny(bound.Stdout, "-,") {
		t.Errorf("want one CPU each\n%s", bound)
	}
	all := e2e.Command(t, "sh", "-c", show).Run().OK().Lines()[0]
	shell(t, show, "-n", "2").Run().OK().Prints(all, all)
}

func TestLinesStayWhole(t *testing.T) {
	const script = `for i in 1 2 3; do for j in 1 2 3 4; do head -c 30000 /dev/zero | tr '\0' $PMI_RANK; done; echo; done`
	var want []string
	for rank := range 4 {
		want = append(want, slices.Repeat([]string{strings.Repeat(strconv.Itoa(rank), 120000)}, 3)...)
	}
	if got := shell(t, script, "-n", "4").Run().OK().Lines(); !slices.Equal(got, want) {
		t.Errorf("got %d lines, some mixed or cut", len(got))
	}
}

func TestTaggedOutput(t *testing.T) {
	r := shell(t, `echo a; printf b; echo c >&2`, "-n", "2", "--tag-output").Run().Exits(0, "[1,0]<stderr>: c\n", "[1,1]<stderr>: c\n")
	r.Prints("[1,0]<stdout>: a", "[1,0]<stdout>: b", "[1,1]<stdout>: a", "[1,1]<stdout>: b")
}

// checkStdinRoundTrip sends random bytes through cat, on the one rank that has standard input.
func checkStdinRoundTrip(t *testing.T, cmd *e2e.Cmd) {
	t.Helper()
	data := make([]byte, 3<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	cmd.Stdin = bytes.NewReader(data)
	if got := cmd.Run().OK().Stdout; got != string(data) {
		t.Errorf("%d bytes came back changed, as %d", len(data), len(got))
	}
}

func TestStandardInput(t *testing.T) {
	checkStdinRoundTrip(t, e2e.Mpirun(t, "-n", "3", "cat"))
	for choice, want := range map[string][]string{"0": {"0 hi", "1"}, "1": {"0", "1 hi"}, "none": {"0", "1"}} {
		cmd := shell(t, `echo $PMI_RANK $(cat)`, "-n", "2", "--stdin", choice)
		cmd.Stdin = strings.NewReader("hi")
		cmd.Run().OK().Prints(want...)
	}
}

func TestOutputThatCannotBeWritten(t *testing.T) {
	mpirun := e2e.Build(t, "./cmd/mpirun-go")
	if r := e2e.Command(t, "sh", "-c", `("$0" -n 2 yes; echo $? >&2) | head -n 1`, mpirun).Run().Prints("y"); r.Stderr != "141\n" {
		t.Errorf("want a quiet end, as by SIGPIPE\n%s", r)
	}
	if runtime.GOOS == "linux" {
		e2e.Command(t, "sh", "-c", `"$0" -n 2 echo lost >/dev/full`, mpirun).Run().Exits(1, "no space left")
	}
}

func TestGoPackageIsBuiltFirst(t *testing.T) {
	module, tmp := t.TempDir(), t.TempDir()
	writeFile(t, filepath.Join(module, "go.mod"), "module example.com/hello\n\ngo 1.26\n")
	source := writeFile(t, filepath.Join(module, "main.go"), `package main; import "os"; func main() { os.Stdout.WriteString(os.Args[1] + "\n") }`)
	for _, name := range []string{module, source, "example.com/hello"} {
		cmd := e2e.Mpirun(t, "-n", "2", name, "hi").Setenv("TMPDIR=" + tmp)
		if !filepath.IsAbs(name) {
			cmd.Dir = module
		}
		cmd.Run().OK().Prints("hi", "hi")
	}
	writeFile(t, source, "package main; func main() { nonsense }")
	e2e.Mpirun(t, module).Setenv("TMPDIR="+tmp).Run().Exits(1, "undefined: nonsense", "building it as a Go package failed")
	expectEmpty(t, tmp)
}

func TestProgramIsFoundFromHere(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "here"), "#!/bin/sh\necho found\n")
	for _, args := range [][]string{{"here"}, {"./here"}, {"--wdir", "/", "./here"}} {
		cmd := e2e.Mpirun(t, append([]string{"-n", "1"}, args...)...)
		cmd.Dir = dir
		cmd.Run().OK().Prints("found")
	}
}

func TestBadParameterStopsTheJobOnce(t *testing.T) {
	tune := writeFile(t, filepath.Join(t.TempDir(), "bad.conf"), "\nplm_rsh_timeout = soon\n")
	r := e2e.Mpirun(t, "-n", "3", "--tune", tune, "echo", "started").Run().Exits(1, tune+":2").Prints()
	if strings.Count(r.Stderr, tune) != 1 {
		t.Errorf("want one report\n%s", r)
	}
}

func TestMPICHProgramRuns(t *testing.T) {
	program := filepath.Join(t.TempDir(), "sum")
	e2e.Command(t, e2e.Need(t, "mpicc.mpich"), "-o", program, "testdata/sum.c").Run().OK()
	var want []string
	for rank := range 3 {
		want = append(want, fmt.Sprintf("rank %d of 3: sum 3, program %d", rank, min(rank, 1)))
	}
	// UCX would otherwise use every interface of the host.
	e2e.Mpirun(t, "-x", "UCX_TLS=self,sm", "-n", "1", program, ":", "-n", "2", program).Run().OK().Prints(want...)
	e2e.Mpirun(t, "-x", "UCX_TLS=self,sm", "-n", "2", program, "abort").Run().Exits(7, "rank 1 aborted the job with code 7")
}
