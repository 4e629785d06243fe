// Abi builds the library that runs C and Python MPI programs on ompi-go. It takes a C
// compiler, and Linux. From the module's root:
//
//	go run ./abi [-o FOLDER]
//
// It writes libmpi.so.12, the link libmpich.so.12, and libompi-go.so, which the first
// one loads. The default folder is the one in which "go install" puts mpirun-go.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/abi/internal/table"
)

//go:generate go run ./internal/gen

const (
	frontName  = "libmpi.so.12"
	debianName = "libmpich.so.12"
	coreName   = "libompi-go.so"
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
	// A job may be running on the old file, so the new one takes its place whole.
	front := filepath.Join(folder, frontName)
	if _, err := run(table.C(functions), append(compiler, "-x", "c", "-", "-O2", "-shared", "-fPIC", "-pthread",
		"-DCORE="+strconv.Quote(coreName), "-Wl,-soname,"+frontName, "-o", front+".new", "-ldl")...); err != nil {
		return err
	}
	core := filepath.Join(folder, coreName)
	if _, err := run("", "go", "build", "-buildmode=c-shared", "-o", core, "github.com/ompi-go/ompi-go/abi/internal/core"); err != nil {
		return errors.Join(err, os.Remove(front+".new"))
	}
	link := filepath.Join(folder, debianName)
	for _, unwanted := range []string{strings.TrimSuffix(core, ".so") + ".h", link} {
		if err := os.Remove(unwanted); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return errors.Join(os.Rename(front+".new", front), os.Symlink(frontName, link))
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
