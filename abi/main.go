// Abi builds the library that runs C and Python MPI programs on ompi-go. It takes a C
// compiler, and Linux. From the module's root:
//
//	go run ./abi [-o FOLDER]
//
// It writes libmpi.so.12; libompi-go.so, which that one loads; libmpich.so.12, which is Debian's
// name for it; and suppressions for valgrind. The default folder is the one in which
// "go install" puts mpirun-go.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/abi/internal/table"
)

//go:generate go run ./internal/gen

const (
	frontName  = "libmpi.so.12"
	debianName = "libmpich.so.12"
	coreName   = "libompi-go.so"

	suppressionsName = "ompi-go.supp"
)

func main() {
	folder := flag.String("o", "", "write the library into this `folder` (default: that of \"go install\")")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := build(*folder); err != nil {
		fmt.Fprintln(os.Stderr, "abi:", err)
		os.Exit(1)
	}
}

func build(folder string) error {
	settings, err := run("", "go", "env", "CC", "GOBIN", "GOPATH")
	if err != nil {
		return err
	}
	lines := strings.Split(settings, "\n")
	compiler, gopath := strings.Fields(lines[0]), filepath.SplitList(lines[2])
	if folder = cmp.Or(folder, lines[1]); folder == "" && len(gopath) > 0 {
		folder = filepath.Join(gopath[0], "bin")
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	functions, err := table.Functions()
	if err != nil {
		return err
	}
	source, err := table.C(functions)
	if err != nil {
		return err
	}
	// A job may be running on the old files, so the new ones take their places whole.
	staging, err := os.MkdirTemp(folder, ".abi")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	staged := func(name string) string { return filepath.Join(staging, name) }
	link := func(name, source string, flags ...string) error {
		_, err := run(source, slices.Concat(compiler, []string{"-x", "c", "-", "-x", "none", "-O2", "-shared", "-fPIC",
			"-Wl,-soname," + name, "-o", staged(name)}, flags)...)
		return err
	}
	if err := link(frontName, source, "-DCORE="+strconv.Quote(coreName), "-pthread", "-ldl",
		"-fasynchronous-unwind-tables", "-fno-semantic-interposition", "-Wl,-z,nodelete"); err != nil {
		return err
	}
	// A link would not do: the loader would fetch the real MPICH, since nothing had its name.
	if err := link(debianName, "", "-Wl,--no-as-needed", staged(frontName), "-Wl,-rpath,$ORIGIN"); err != nil {
		return err
	}
	// Go would otherwise preempt goroutines with SIGURG, which PETSc takes for fatal.
	// -w leaves out the DWARF 5, of which valgrind 3.19 complains.
	if _, err := run("", "go", "build", "-buildmode=c-shared", "-ldflags=-w -X=runtime.godebugDefault=asyncpreemptoff=1",
		"-o", staged(coreName), "github.com/ompi-go/ompi-go/abi/internal/core"); err != nil {
		return err
	}
	err = os.WriteFile(staged(suppressionsName), suppressions(), 0o644)
	for _, name := range []string{coreName, frontName, debianName, suppressionsName} {
		err = cmp.Or(err, os.Rename(staged(name), filepath.Join(folder, name)))
	}
	return err
}

func run(input string, args ...string) (string, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=1")
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", args[0], err)
	}
	return string(out), nil
}
