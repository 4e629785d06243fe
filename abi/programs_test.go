//go:build cluster && linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/ompi-go/ompi-go/abi/internal/table"
	"github.com/ompi-go/ompi-go/internal/cabi"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/internal/testing/e2e/cluster"
)

var buildOnce = sync.OnceValues(func() (string, error) {
	folder, err := filepath.Abs("../.cache/abi")
	if err != nil {
		return "", err
	}
	return folder, build(folder, cabi.MPICH)
})

func library(t *testing.T) string {
	t.Helper()
	e2e.Need(t, "gcc")
	folder, err := buildOnce()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(folder, cabi.MPICH.Library)
}

func mpirun(t *testing.T, args ...string) *e2e.Cmd {
	t.Helper()
	return e2e.Mpirun(t, append([]string{"--abi", "mpich", "--mca", "abi_library_path", filepath.Dir(library(t))}, args...)...)
}

// onEachTransport runs a job in dir. MPICH would ignore the parameter that chooses
// the transport, so the loader's log must show that the program called our library.
func onEachTransport(t *testing.T, dir string, args []string, check func(*testing.T, e2e.Result)) {
	for _, btl := range []string{"shm", "tcp"} {
		t.Run(btl, func(t *testing.T) {
			logs := t.TempDir()
			job := mpirun(t, append([]string{"--mca", "btl", "self," + btl, "--wdir", dir,
				"-x", "LD_DEBUG=files", "-x", "LD_DEBUG_OUTPUT=" + logs + "/log"}, args...)...)
			check(t, job.Run().OK())
			e2e.Command(t, "grep", "-rq", cabi.Core, logs).Run().OK()
		})
	}
}

// cProgram compiles ours, which checks that ompi-go is the library in use.
func cProgram(t *testing.T) string {
	program := filepath.Join(t.TempDir(), "program")
	e2e.Command(t, e2e.Need(t, "mpicc.mpich"), "-w", "-g", "-o", program, "testdata/program.c").Run().OK()
	return program
}

var cProgramPrints = []string{"rank 0 deleted 2", "rank 1 deleted 2", "rank 2 deleted 2"}

func TestCProgram(t *testing.T) {
	program := cProgram(t)
	onEachTransport(t, ".", []string{"-n", "3", program}, func(_ *testing.T, r e2e.Result) { r.Prints(cProgramPrints...) })

	mpirun(t, "-n", "3", "sh", "-c", "true | cat && "+program).Run().OK().Prints(cProgramPrints...)
	mpirun(t, "-n", "2", program, "rank").Run().Exits(6, "MPI_Send: ", "rank 2")
}

func TestHangReportNamesTheCCall(t *testing.T) {
	job := mpirun(t, "-n", "3", "--mca", "mpi_stall_report", "1s", cProgram(t), "hang").Start()
	job.Await("nothing moving", 1)
	job.Signal(syscall.SIGTERM)
	job.Wait().Exits(128+int(syscall.SIGTERM),
		"rank 0: in Wait for Irecv from rank 1, tag 5, on MPI_COMM_WORLD, in the C call MPI_Waitall from hang at testdata/program.c:",
		"rank 1: in Win.Fence", ", in the C call MPI_Win_fence",
		"rank 2: in Barrier on MPI_COMM_WORLD, in the C call MPI_Barrier")
}

func TestHangReportNamesTheLineOfPython(t *testing.T) {
	const script = "from mpi4py import MPI\ndef stuck():\n  MPI.COMM_WORLD.recv(tag=3)\nstuck()"
	job := mpirun(t, "-n", "1", "--mca", "mpi_stall_report", "300ms", python(t), "-c", script).Start()
	job.Await("nothing moving", 1)
	job.Signal(syscall.SIGTERM)
	job.Wait().Exits(128+int(syscall.SIGTERM), "in the C call MPI_Mprobe from stuck at <string>:3")
}

func TestPreloadUnderOtherLaunchers(t *testing.T) {
	program, library := cProgram(t), library(t)
	t.Run("Hydra", func(t *testing.T) {
		e2e.Command(t, e2e.Need(t, "mpiexec.hydra"), "-hosts", "localhost", "-n", "3", "-genv", "LD_PRELOAD", library, program).
			Run().OK().Prints(cProgramPrints...)
	})
	t.Run("srun", func(t *testing.T) {
		c := cluster.New(t, "a", "b")
		c.StartSlurm()
		c.Hosts[0].Command(t, "srun", "--mpi=pmi2", "-N2", "-n3", "env", "LD_PRELOAD="+library, program).Run().OK().Prints(cProgramPrints...)
	})
}

func TestLauncherNeedsTheLibrary(t *testing.T) {
	e2e.Mpirun(t, "--abi", "mpich", "-n", "1", "true").Run().Exits(1, "go run ./abi", "abi_library_path")
	e2e.Mpirun(t, "--abi", "other", "-n", "1", "true").Run().Exits(2, "give mpich, openmpi, standard or none")
}

func TestNetPIPE(t *testing.T) {
	args := []string{"-n", "2", e2e.Need(t, "NPmpich2"), "-i", "-n", "5", "-u", "1048576"}
	onEachTransport(t, t.TempDir(), args, func(t *testing.T, r e2e.Result) {
		if out := r.Stdout + r.Stderr; strings.Count(out, "Integrity check passed") < 30 || strings.Contains(out, "failed") {
			t.Error(r)
		}
	})
}

func TestScaLAPACK(t *testing.T) {
	for _, name := range []string{"xslu", "xdlu", "xzlu"} {
		t.Run(name, func(t *testing.T) {
			found, _ := filepath.Glob("/usr/lib/*/scalapack/mpich-tests/" + name)
			if len(found) == 0 {
				e2e.Missing(t, "Debian's scalapack-mpi-test")
			}
			onEachTransport(t, "testdata", []string{"-n", "4", "-x", "OPENBLAS_NUM_THREADS=1", found[0]}, func(t *testing.T, r e2e.Result) {
				if !regexp.MustCompile(`[1-9]\d* tests completed and passed.*\s+0 tests completed and failed`).MatchString(r.Stdout) {
					t.Error(r)
				}
			})
		})
	}
}

func TestMpi4py(t *testing.T) {
	onEachTransport(t, "testdata", []string{"-n", "3", python(t), "program.py"}, func(_ *testing.T, r e2e.Result) {
		r.Prints("rank 0", "rank 1", "rank 2")
	})
}

// TestAgreesWithHeader has the compiler compare our constants and signatures with
// those of MPICH's header, as far as its version has them.
func TestAgreesWithHeader(t *testing.T) {
	mpicc, probe := e2e.Need(t, "mpicc.mpich"), filepath.Join(t.TempDir(), "probe.c")
	compile := func(source string, flags ...string) string {
		if err := os.WriteFile(probe, []byte("#include <mpi.h>\n"+source), 0o600); err != nil {
			t.Fatal(err)
		}
		return e2e.Command(t, mpicc, append(flags, probe)...).Run().OK().Stdout
	}
	known := map[string]bool{}
	for _, name := range regexp.MustCompile(`MPIX?_\w+`).FindAllString(compile("", "-E", "-dD"), -1) {
		known[name] = true
	}
	var constants []byte
	for _, name := range []string{"mpich.go", "mpich_tool.go"} {
		source, err := os.ReadFile("internal/cmpi/" + name)
		if err != nil {
			t.Fatal(err)
		}
		constants = append(constants, source...)
	}
	var checks []string
	for _, m := range regexp.MustCompile(`(MPIX?_\w+) += (\S+)`).FindAllStringSubmatch(string(constants), -1) {
		if known[m[1]] && m[1] != "MPIX_COMM_TYPE_NEIGHBORHOOD" && m[1] != "MPI_INTEGER16" { // one was renumbered, and one is null in Debian's
			checks = append(checks, fmt.Sprintf(`_Static_assert((int)(long)(%s) == (int)(%s), "%[1]s");`, m[1], m[2]))
		}
	}
	functions, err := table.Functions()
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range functions {
		for _, name := range f.Names() {
			if known[name] && f.Support == table.InGo {
				checks = append(checks, f.Probe(name))
			}
		}
	}
	if len(checks) < 600 {
		t.Fatalf("the header has only %d of our names", len(checks))
	}
	compile("void probe(void *any) {\n"+strings.Join(checks, "\n")+"\n}\n", "-fsyntax-only", "-Werror", "-Wtraditional-conversion")
}

func TestExportsAllThatMPICHDoes(t *testing.T) {
	found, _ := filepath.Glob("/usr/lib/*/" + cabi.MPICH.Aliases[0])
	if len(found) == 0 {
		e2e.Missing(t, "Debian's libmpich12")
	}
	conda := filepath.Join(filepath.Dir(python(t)), "../lib", cabi.MPICH.Library)
	symbols := func(path string) string { return e2e.Command(t, "nm", "-D", "--defined-only", path).Run().OK().Stdout }
	ours := symbols(library(t))
	for _, symbol := range regexp.MustCompile(` P?MPIX?_(GPU|[A-Z])_?[a-z]\w*\n`).FindAllString(symbols(found[0])+symbols(conda), -1) {
		if !strings.Contains(ours, symbol) {
			t.Errorf("we lack%s", symbol)
		}
	}
}
