//go:build cluster && linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/ompi-go/ompi-go/internal/cabi"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

var buildOthersOnce = sync.OnceValue(func() error {
	folder, _ := buildOnce()
	if err := build(folder, cabi.Standard, cabi.OpenMPI); err != nil {
		return err
	}
	return writeHeader(filepath.Join(folder, "mpi.h"))
})

// libraries returns the folder of all the interfaces' libraries, and of our header.
func libraries(t *testing.T) string {
	t.Helper()
	folder := filepath.Dir(library(t))
	if err := buildOthersOnce(); err != nil {
		t.Fatal(err)
	}
	return folder
}

// choosing returns a run of mpirun-go that is left to choose the interface.
func choosing(t *testing.T, args ...string) *e2e.Cmd {
	t.Helper()
	return e2e.Mpirun(t, append([]string{"--mca", "abi_library_path", libraries(t)}, args...)...)
}

// openMPI returns a path in conda-forge's Open MPI.
func openMPI(t *testing.T, path string) string {
	t.Helper()
	root := os.Getenv("OMPI_GO_TEST_OPENMPI")
	if root == "" {
		e2e.Missing(t, "an environment of conda-forge's with Open MPI, NumPy and mpi4py, named by OMPI_GO_TEST_OPENMPI")
	}
	return filepath.Join(root, path)
}

func inMPICH(t *testing.T, path string) string {
	return filepath.Join(filepath.Dir(python(t)), "..", path)
}

// compilers have the flags that build for each interface, by the header that they take.
var compilers = map[string]func(t *testing.T) []string{
	"MPICH's":    func(t *testing.T) []string { return []string{inMPICH(t, "bin/mpicc")} },
	"Open MPI's": func(t *testing.T) []string { return []string{openMPI(t, "bin/mpicc")} },
	"mpicc_abi":  func(t *testing.T) []string { return []string{inMPICH(t, "bin/mpicc_abi")} },
	"ours": func(t *testing.T) []string {
		return []string{"gcc", "-I" + libraries(t), "-Wl,--no-as-needed", filepath.Join(libraries(t), cabi.Standard.Library)}
	},
}

// buildWith compiles a file, or the source itself if it has lines.
func buildWith(t *testing.T, header, source string, flags ...string) string {
	t.Helper()
	program, compiler := filepath.Join(t.TempDir(), "program"), compilers[header](t)
	if strings.Contains(source, "\n") {
		if err := os.WriteFile(program+".c", []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		source = program + ".c"
	}
	e2e.Command(t, compiler[0], slices.Concat(compiler[1:], []string{"-w", "-pthread", "-o", program, source}, flags)...).
		Setenv("MPICH_CC=gcc", "OMPI_CC=gcc").Run().OK()
	return program
}

func TestEachInterface(t *testing.T) {
	for header := range compilers {
		t.Run(header, func(t *testing.T) {
			program := buildWith(t, header, "testdata/interfaces.c")
			choosing(t, "-n", "2", program, filepath.Join(t.TempDir(), "file")).Run().OK().Prints("ompi-go", "ompi-go")

			fatal := choosing(t, "-n", "1", program, "fatal").Run()
			class, _ := strconv.Atoi(strings.TrimSpace(fatal.Stdout))
			fatal.Exits(class, "MPI_Op_free: ", "the operator is the null handle")
		})
	}
}

func TestProgramsOfTwoInterfacesShareAJob(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	choosing(t, "-n", "1", buildWith(t, "ours", "testdata/interfaces.c"), file, ":",
		"-n", "1", "env", "A=b", buildWith(t, "Open MPI's", "testdata/interfaces.c", "-no-pie"), file).Run().OK().Prints("ompi-go", "ompi-go")
}

func buildGuest(t *testing.T, header, name string) string {
	t.Helper()
	var flags []string
	if header == "Open MPI's" { // whose own library lacks MPIX_Comm_ishrink
		flags = append(flags, filepath.Join(libraries(t), cabi.OpenMPI.Library))
	}
	return buildWith(t, header, "testdata/guest/"+name+".c", flags...)
}

// TestGuestsOfOtherInterfaces runs cases that other tests run on MPICH's interface.
func TestGuestsOfOtherInterfaces(t *testing.T) {
	for _, header := range []string{"ours", "Open MPI's"} {
		guests := map[string][]string{
			"sessions": {"alone", "beside"}, "dynamic": {"spawn", "ports", "recover"}, "partitions": {"threads"},
			"tools": {"controls", "meters"}, "callbacks": {"operator_thread", "freed_type", "freed_comm"},
		}
		if header == "ours" {
			guests["tools"] = append(guests["tools"], "events")
		}
		for guest, names := range guests {
			t.Run(header+"/"+guest, func(t *testing.T) {
				program := buildGuest(t, header, guest)
				for _, name := range names {
					choosing(t, "-n", "2", program, name).Run().OK().Prints("ok", "ok")
				}
			})
		}
	}
}

func TestSpawnsAProgramOfAnotherInterface(t *testing.T) {
	ours, theirs := buildGuest(t, "ours", "dynamic"), buildGuest(t, "Open MPI's", "dynamic")
	choosing(t, "-n", "2", ours, "spawn", theirs).Run().OK().Prints("ok", "ok")
	choosing(t, "-n", "2", theirs, "spawn", ours).Run().OK().Prints("ok", "ok")
}

func TestOurHeaderOnMPICH(t *testing.T) {
	r := e2e.Command(t, inMPICH(t, "bin/mpiexec.hydra"), "-launcher", "fork", "-hosts", "127.0.0.1", "-localhost", "127.0.0.1", "-n", "2",
		"-genv", "LD_LIBRARY_PATH", inMPICH(t, "lib"), buildWith(t, "ours", "testdata/interfaces.c"), "unused").Run().OK()
	if strings.Count(r.Stdout, "MPICH") != 2 { // Hydra may mix the lines
		t.Error(r)
	}
}

func TestProfilerOfAnotherInterface(t *testing.T) {
	profiler := buildWith(t, "ours", "testdata/guest/profiler.c", "-shared", "-fPIC")
	choosing(t, "-n", "2", buildWith(t, "ours", "testdata/guest/process.c", profiler), "plain").Run().OK().Prints("ok", "ok", "starts: 1", "starts: 1")
}

func TestMpi4pyForOpenMPI(t *testing.T) {
	choosing(t, "--abi", "openmpi", "--wdir", "testdata", "-n", "3", openMPI(t, "bin/python"), "program.py").Run().OK().Prints("rank 0", "rank 1", "rank 2")

	choosing(t, "--abi", "mpich", "-n", "2", openMPI(t, "bin/python"), "-c", "from mpi4py import MPI").Run().Exits(5, "Open MPI's binary interface")
}

func TestNoProgramRunsAsJobsOfOne(t *testing.T) {
	program := buildWith(t, "Open MPI's", "testdata/which.c")
	needing := func(soname string) string {
		needed := buildWith(t, "Open MPI's", "int unused;\n", "-shared", "-Wl,-soname,"+soname)
		return buildWith(t, "Open MPI's", "testdata/which.c", "-Wl,--no-as-needed", needed)
	}
	// This one reaches MPI only through a library.
	inner := buildWith(t, "Open MPI's", "testdata/which.c", "-shared", "-fPIC")
	outer := filepath.Join(t.TempDir(), "outer")
	e2e.Command(t, "gcc", "-o", outer, inner).Run().OK()
	choosing(t, "-n", "2", outer).Run().OK().Prints("ompi-go", "ompi-go")

	// Only the end of the job shows that a wrapper has dropped the preload.
	choosing(t, "-n", "2", "env", "-i", buildWith(t, "Open MPI's", "int main(void) {}\n", "-Wl,--no-as-needed")).
		Run().Exits(0, "rank 0 never called ompi-go's MPI_Init")

	for want, job := range map[string]*e2e.Cmd{
		"needs ompi-go's libmpi.so.40":             e2e.Mpirun(t, "-n", "2", outer),
		"with --abi none each of its ranks":        choosing(t, "-n", "2", "--abi", "none", program),
		"interface of Open MPI, not that of MPICH": choosing(t, "-n", "2", "--abi", "mpich", program),
		"needs libmpi_mpifh.so.40":                 choosing(t, "-n", "2", buildWith(t, "Open MPI's", "testdata/which.c", "-Wl,--no-as-needed", "-lmpi_mpifh")),
		"needs libmpi_cxx.so.40":                   choosing(t, "-n", "2", "--abi", "openmpi", needing("libmpi_cxx.so.40")),
		"two MPIs at once":                         choosing(t, "-n", "2", needing("libmpich.so.12")),
	} {
		job.Run().Exits(1, want).Prints()
	}
}

func TestMPICHsProgramsMayStayOnMPICH(t *testing.T) {
	program := plainProgram(t)
	choosing(t, "-n", "2", program).Run().OK().Prints("ompi-go", "ompi-go")
	choosing(t, "-n", "2", "-x", "UCX_TLS=self,sm", "--abi", "none", program).Run().OK().Prints("MPICH", "MPICH")
	e2e.Mpirun(t, "-n", "2", "-x", "UCX_TLS=self,sm", program).Run().OK().Prints("MPICH", "MPICH")
}

// TestDescriptionsAgreeWithHeaders compares each of our values with that in the header of an MPI that has the interface.
func TestDescriptionsAgreeWithHeaders(t *testing.T) {
	for header, abi := range map[string]cabi.Interface{"mpicc_abi": cabi.Standard, "Open MPI's": cabi.OpenMPI} {
		source, err := frontSource(abi)
		if err != nil {
			t.Fatal(err)
		}
		expanded, err := os.ReadFile(buildWith(t, header, "#include <mpi.h>\n", "-E", "-dD"))
		if err != nil {
			t.Fatal(err)
		}
		known := regexp.MustCompile(`(?m)(?:^#define |^\s+|[{,] *)MPI_(\w+)`).FindAllStringSubmatch(string(expanded), -1)
		var checks []string
		for _, m := range regexp.MustCompile(`#define THEIR_(\w+) (.*)`).FindAllStringSubmatch(source, -1) {
			if slices.ContainsFunc(known, func(k []string) bool { return k[1] == m[1] }) && m[1] != "LB" && m[1] != "UB" { // Open MPI's header refuses them
				checks = append(checks, fmt.Sprintf(`if ((long)MPI_%s != %s) puts("%[1]s");`, m[1], strings.Replace(m[2], "(word)", "(long)&", 1)))
			}
		}
		if len(checks) < 300 {
			t.Fatalf("%s header has only %d of our names", header, len(checks))
		}
		e2e.Command(t, buildWith(t, header, "#include <mpi.h>\n#include <stdio.h>\nint main(void) {\n"+strings.Join(checks, "\n")+
			"\nreturn sizeof(MPI_Status) != 4 * MPI_F_STATUS_SIZE;\n}\n")).Run().OK().Prints()
	}
}

// TestHeaderAgreesWithMPICHs has the compiler compare the prototypes.
func TestHeaderAgreesWithMPICHs(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	ours, theirs := read(filepath.Join(libraries(t), "mpi.h")), read(inMPICH(t, "include/mpi_abi.h"))
	prototypes := regexp.MustCompile(`(?m)^\w+ P?MPI_\w+\(.*\);$`).FindAllString(ours, -1)
	buildWith(t, "mpicc_abi", "#include <mpi.h>\n"+strings.Join(prototypes, "\n"), "-fsyntax-only")

	exported := symbols(t, filepath.Join(libraries(t), cabi.Standard.Library))
	for _, m := range regexp.MustCompile(`(?m)^\w+ (P?MPI_\w+)\(`).FindAllStringSubmatch(theirs+ours, -1) {
		if _, found := exported[m[1]]; !found {
			t.Errorf("the library lacks %s", m[1])
		}
		if !strings.Contains(ours, " "+m[1]+"(") {
			t.Errorf("the header lacks %s", m[1])
		}
	}
	for _, language := range [][]string{{"-xc", "-std=c89"}, {"-xc++", "-std=c++98"}} {
		e2e.Command(t, "gcc", append(language, "-fsyntax-only", "-pedantic", "-Wall", "-Wextra", "-Werror", filepath.Join(libraries(t), "mpi.h"))...).Run().OK()
	}
}

// symbols returns the size of each symbol that a library exports.
func symbols(t *testing.T, library string) map[string]string {
	sizes := map[string]string{}
	for _, line := range e2e.Command(t, "nm", "-DS", "--defined-only", library).Run().OK().Lines() {
		if words := strings.Fields(line); len(words) == 4 {
			sizes[words[3]] = words[1]
		}
	}
	return sizes
}

func TestExportsAllThatOpenMPIsHeaderNames(t *testing.T) {
	expanded, err := os.ReadFile(buildWith(t, "Open MPI's", "#include <mpi.h>\n#include <mpi-ext.h>\n", "-E", "-dD"))
	if err != nil {
		t.Fatal(err)
	}
	ours, theirs := symbols(t, filepath.Join(libraries(t), cabi.OpenMPI.Library)), symbols(t, openMPI(t, "lib/"+cabi.OpenMPI.Library))
	names := regexp.MustCompile(`\b(P?MPIX?|OMPI_C|ompi)_\w+`).FindAllString(string(expanded), -1)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		switch {
		case theirs[name] == "", strings.HasPrefix(name, "MPI_") && name == strings.ToUpper(name) && !strings.HasPrefix(name, "MPI_F"): // Fortran's
		case ours[name] == "":
			t.Errorf("we lack %s", name)
		case strings.HasPrefix(name, "ompi_") && ours[name] != theirs[name]: // the loader would warn
			t.Errorf("%s has %s bytes, not %s", name, ours[name], theirs[name])
		}
	}
}
