//go:build cluster && linux

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/ompi-go/ompi-go/internal/cabi"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// compile builds a program of testdata/guest. It links to our library, which has names that Debian's MPICH lacks.
func compile(t *testing.T, compiler, source string, flags ...string) string {
	t.Helper()
	dir := t.TempDir()
	program := filepath.Join(dir, strings.TrimSuffix(source, filepath.Ext(source)))
	source, err := filepath.Abs("testdata/guest/" + source)
	if err != nil {
		t.Fatal(err)
	}
	cmd := e2e.Command(t, e2e.Need(t, compiler), append([]string{"-w", "-g", "-pthread", "-o", program, source}, flags...)...)
	cmd.Dir = dir // for Fortran's modules
	cmd.Setenv("MPICH_CC=gcc", "MPICH_CXX=g++", "MPICH_FC=gfortran").Run().OK()
	return program
}

// passes runs a job of two ranks over each transport.
func passes(t *testing.T, args ...string) {
	t.Helper()
	onEachTransport(t, ".", append([]string{"-n", "2"}, args...), func(_ *testing.T, r e2e.Result) { r.Prints("ok", "ok") })
}

func casesPass(t *testing.T, program string, names ...string) {
	for _, name := range names {
		t.Run(name, func(t *testing.T) { passes(t, program, name) })
	}
}

// python returns conda-forge's, beside which its MPICH lies.
func python(t *testing.T) string {
	t.Helper()
	path := os.Getenv("OMPI_GO_TEST_PYTHON")
	if path == "" {
		e2e.Missing(t, "conda-forge's Python with NumPy, mpi4py, petsc4py and h5py for MPICH, named by OMPI_GO_TEST_PYTHON")
	}
	return path
}

func TestSignals(t *testing.T) {
	program := compile(t, "mpicc.mpich", "signals.c", "-lm")
	casesPass(t, program, "before", "after", "threads", "shown", "none_is_sent", "faults_before", "faults_after", "nested")
	for _, protocol := range []string{"get", "get_and_put"} {
		t.Run("faults with "+protocol, func(t *testing.T) {
			mpirun(t, "-n", "2", "--mca", "pml_ob1_remote_protocol", protocol, program, "faults_after").Run().Prints("ok", "ok")
		})
	}
	t.Run("jumps", func(t *testing.T) {
		if r := mpirun(t, "-n", "2", program, "jump_from_program").Run().Exits(7); strings.Contains(r.Stderr, "signal handler") {
			t.Error(r)
		}
		mpirun(t, "-n", "2", program, "jump_from_call").Run().Exits(15, "has jumped out of an MPI call").Prints()
	})
	t.Run("refused_call", func(t *testing.T) {
		mpirun(t, "-n", "2", program, "refused_call").Run().Exits(15, "MPI_Allreduce: a signal handler", "cannot go on").Prints()
	})
	t.Run("bad_buffer", func(t *testing.T) {
		mpirun(t, "-n", "2", program, "bad_buffer").Run().Exits(128+int(syscall.SIGABRT), "is a buffer, count or datatype wrong?")
	})
	t.Run("traps", func(t *testing.T) {
		if runtime.GOARCH != "amd64" {
			t.Skip("few other processors have floating-point traps")
		}
		mpirun(t, "-n", "2", program, "traps").Run().Exits(8, "MPI_Abort(8)")
	})
	t.Run("no_sigpipe", func(t *testing.T) {
		mpirun(t, "-n", "2", "--enable-recovery", "--mca", "btl", "self,tcp", program, "no_sigpipe").Run().Prints("ok", "ok")
	})
	t.Run("own_sigpipe", func(t *testing.T) {
		mpirun(t, "-n", "1", program, "own_sigpipe").Run().Exits(128 + int(syscall.SIGPIPE))
	})
	for _, name := range []string{"abort_before", "abort_after", "abort_busy"} {
		t.Run(name, func(t *testing.T) {
			mpirun(t, "-n", "2", "--enable-recovery", program, name).Run().Exits(42, "MPI_Abort(42) was called in a signal handler").Prints("last words")
		})
	}
	t.Run("abort under Hydra", func(t *testing.T) {
		e2e.Command(t, e2e.Need(t, "mpiexec.hydra"), "-hosts", "localhost", "-n", "2", "-genv", "LD_PRELOAD", library(t), program, "abort_busy").
			Run().Exits(42, "MPI_Abort(42)")
	})
}

func TestCallbacks(t *testing.T) {
	casesPass(t, compile(t, "mpicc.mpich", "callbacks.c"), "operator_thread", "operator_lock", "freed_type", "freed_comm")
}

func TestProcess(t *testing.T) {
	program := compile(t, "mpicc.mpich", "process.c")
	casesPass(t, program, "forks", "fiber")
	mpirun(t, "-n", "2", program, "set_variable").Run().OK()
	mpirun(t, "-n", "2", "-x", "OMPI_MCA_topo_virtual_nodes=2", program, "unset_variable").Run().OK()

	limited := func(limit, name string) e2e.Result {
		return mpirun(t, "-n", "2", "sh", "-c", "ulimit "+limit+` && exec "$@"`, "sh", program, name).Run()
	}
	limited("-Sn 500", "open_files").OK()
	limited("-v 1500000", "plain").OK()
	if r := limited("-v 700000", "plain").Exits(1, "ulimit -v is 700000 KiB, which is too low"); strings.Contains(r.Stderr, "runtime") {
		t.Error(r)
	}

	lines := []string{"early", "early", "rank 0", "rank 1"}
	mpirun(t, "-n", "2", program, "print_and_crash").Run().Exits(128 + int(syscall.SIGSEGV)).Prints(lines...)
	mpirun(t, "-n", "2", program, "print_and_abort").Run().Exits(3).Prints(lines...)
	mpirun(t, "-n", "2", program, "print_and_wait").Start().Await("rank ", 2).Prints(lines...)
}

func TestShortcuts(t *testing.T) {
	program := compile(t, "mpicc.mpich", "shortcuts.c")
	casesPass(t, program, "progress", "order", "send_progress", "send_order", "error_fields", "faults", "threads", "windows")
	t.Run("counted", func(t *testing.T) {
		dir := t.TempDir()
		mpirun(t, "-n", "2", "--mca", "metrics_dir", dir, program, "windows").Run().OK()
		metrics, err := os.ReadFile(dir + "/rank-0.prom")
		counted := regexp.MustCompile(`ompi_osc_(operations_total{.*"(put|get)".*} 1200|bytes_total{.*"(put|get)".*} 9600)\n`)
		if len(counted.FindAll(metrics, -1)) != 4 {
			t.Errorf("want 1,200 puts and gets of 8 bytes in:\n%s%v", metrics, err)
		}
	})
	t.Run("dead_target", func(t *testing.T) {
		mpirun(t, "-n", "2", "--enable-recovery", program, "dead_target").Run().Prints("ok")
	})
	t.Run("bad_buffer", func(t *testing.T) {
		mpirun(t, "-n", "1", program, "bad_buffer").Run().Exits(128+int(syscall.SIGSEGV), "is a buffer, count or datatype wrong?")
	})
}

func TestProfilers(t *testing.T) {
	profiler := compile(t, "mpicc.mpich", "profiler.c", "-shared", "-fPIC")
	lines := []string{"ok", "ok", "starts: 1", "starts: 1"}
	linked := compile(t, "mpicc.mpich", "process.c", profiler)
	mpirun(t, "-n", "2", linked, "plain").Run().OK().Prints(lines...)
	mpirun(t, "-n", "2", "-x", "LD_PRELOAD="+profiler, linked, "plain").Run().OK().Prints(lines...)
}

func TestMemoryCheckers(t *testing.T) {
	t.Run("AddressSanitizer", func(t *testing.T) {
		program := compile(t, "mpicc.mpich", "process.c", "-fsanitize=address")
		mpirun(t, "-n", "2", program, "plain").Run().OK()
		mpirun(t, "-n", "2", program, "overflow").Run().Exits(1, "heap-buffer-overflow")
		e2e.Command(t, program, "plain").Setenv("LD_PRELOAD=" + library(t)).Run().OK()
		mpirun(t, "-n", "2", compile(t, "mpicc.mpich", "signals.c", "-lm", "-fsanitize=address"), "after").Run().OK()
	})
	t.Run("valgrind", func(t *testing.T) {
		args := []string{"-n", "2", e2e.Need(t, "valgrind"), "--leak-check=full", "--error-exitcode=9", compile(t, "mpicc.mpich", "process.c")}
		for _, btl := range []string{"self,shm", "self,tcp"} {
			r := mpirun(t, slices.Concat([]string{"--mca", "btl", btl}, args, []string{"fills"})...).Run().OK()
			if strings.Contains(r.Stderr, "WARNING") {
				t.Error(r)
			}
		}
		mpirun(t, append(args, "overflow")...).Run().Exits(9, "Invalid write of size 1")
	})
}

func TestQueries(t *testing.T) {
	program := compile(t, "mpicc.mpich", "queries.c", library(t))
	casesPass(t, program, "types")
	mpirun(t, "-n", "2", program, "gaps").Run().OK()
	mpirun(t, "--host", "localhost:5", "-n", "1", program, "environment", ":", "-n", "1", program, "environment").Run().OK()
}

// runsWithoutMPICH also has the loader check that our library has every name that the program's others want.
func runsWithoutMPICH(t *testing.T, program string) {
	t.Helper()
	passes(t, "-x", "LD_BIND_NOW=1", program)
	loaded := mpirun(t, "-n", "1", "env", "LD_TRACE_LOADED_OBJECTS=1", program).Run().OK()
	if strings.Contains(loaded.Stdout, cabi.MPICH.Library+" =>") || strings.Contains(loaded.Stdout, cabi.MPICH.Aliases[0]+" =>") {
		t.Error(loaded)
	}
}

func TestMPICHsBindings(t *testing.T) {
	for name, flag := range map[string]string{"mpif.h": "-DHEADER", "mpi": "-DMODULE", "mpi_f08": "-DF08"} {
		t.Run("Debian's "+name, func(t *testing.T) {
			runsWithoutMPICH(t, compile(t, "mpif90.mpich", "bindings.F90", flag, "-fallow-argument-mismatch"))
		})
	}
	t.Run("Debian's C++", func(t *testing.T) { runsWithoutMPICH(t, compile(t, "mpicxx.mpich", "bindings.cc")) })

	// Debian's gfortran cannot read conda-forge's modules.
	t.Run("conda-forge's mpif.h", func(t *testing.T) {
		runsWithoutMPICH(t, compile(t, filepath.Dir(python(t))+"/mpifort", "bindings.F90", "-DHEADER", "-fallow-argument-mismatch"))
	})
	t.Run("conda-forge's C++", func(t *testing.T) { runsWithoutMPICH(t, compile(t, filepath.Dir(python(t))+"/mpicxx", "bindings.cc")) })
}

func TestPython(t *testing.T) {
	for _, nodes := range []string{"together", "apart"} {
		mpirun(t, "-n", "2", python(t), "testdata/guest/interpreter.py", nodes).Run().OK().Prints("ok", "ok")
	}
}

func TestPETSc(t *testing.T) {
	passes(t, "-x", "OMP_NUM_THREADS=1", "-x", "OPENBLAS_NUM_THREADS=1", python(t), "testdata/guest/poisson.py")
}
