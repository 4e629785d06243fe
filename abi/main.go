// Abi builds the libraries that run C and Python MPI programs on ompi-go. It takes a C
// compiler, and Linux. From the module's root:
//
//	go run ./abi [-o FOLDER] [-only INTERFACE] [-header FILE]
//
// It writes a library for each binary interface; libompi-go.so, which they load; and
// suppressions for valgrind. The default folder is the one in which "go install" puts mpirun-go.
package main

import (
	"cmp"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ompi-go/ompi-go/abi/internal/table"
	"github.com/ompi-go/ompi-go/internal/cabi"
)

//go:generate go run ./internal/gen

func main() {
	folder := flag.String("o", "", "write the libraries into this `folder` (default: that of \"go install\")")
	header := flag.String("header", "", "also write mpi.h, for the standard's interface, to this `file`")
	interfaces := cabi.All
	flag.Func("only", "build only this `interface`: mpich, openmpi or standard", func(name string) error {
		abi, known := cabi.Named(name)
		if interfaces = []cabi.Interface{abi}; !known {
			return errors.New("there is no such interface")
		}
		return nil
	})
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	err := build(*folder, interfaces...)
	if err == nil && *header != "" {
		err = writeHeader(*header)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "abi:", err)
		os.Exit(1)
	}
}

func writeHeader(path string) error {
	functions, err := table.Functions()
	if err != nil {
		return err
	}
	text, err := table.Header(functions)
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o644)
}

// A builder makes its files in a folder of its own. A job may be running on the old ones, so the new take their places whole.
type builder struct {
	compiler []string
	staging  string
}

func (b builder) staged(name string) string { return filepath.Join(b.staging, name) }

func build(folder string, interfaces ...cabi.Interface) error {
	settings, err := run("", "go", "env", "CC", "GOBIN", "GOPATH")
	if err != nil {
		return err
	}
	lines := strings.Split(settings, "\n")
	b, gopath := builder{compiler: strings.Fields(lines[0])}, filepath.SplitList(lines[2])
	if folder = cmp.Or(folder, lines[1]); folder == "" && len(gopath) > 0 {
		folder = filepath.Join(gopath[0], "bin")
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	if b.staging, err = os.MkdirTemp(folder, ".abi"); err != nil {
		return err
	}
	defer os.RemoveAll(b.staging)

	names, errs := []string{cabi.Core, cabi.Suppressions}, make([]error, len(interfaces))
	var fronts sync.WaitGroup
	for i, abi := range interfaces {
		names = append(names, abi.Sonames()...)
		fronts.Go(func() { errs[i] = b.front(abi) })
	}
	err = errors.Join(b.core(), os.WriteFile(b.staged(cabi.Suppressions), suppressions(), 0o644))
	fronts.Wait()
	if err := errors.Join(append(errs, err)...); err != nil {
		return err
	}
	for _, name := range names {
		err = cmp.Or(err, os.Rename(b.staged(name), filepath.Join(folder, name)))
	}
	return err
}

func (b builder) core() error {
	// Go would otherwise preempt goroutines with SIGURG, which PETSc takes for fatal.
	// -w leaves out the DWARF 5, of which valgrind 3.19 complains.
	_, err := run("", "go", "build", "-buildmode=c-shared", "-ldflags=-w -X=runtime.godebugDefault=asyncpreemptoff=1", "-tags="+b.fabricTag(),
		"-o", b.staged(cabi.Core), "github.com/ompi-go/ompi-go/abi/internal/core")
	return err
}

// fabricTag returns the build tag of the ofi transport, if there are headers for it.
func (b builder) fabricTag() string {
	args := slices.Concat(b.compiler[1:], strings.Fields(os.Getenv("CGO_CFLAGS")), []string{"-E", "-x", "c", "-"})
	probe := exec.Command(b.compiler[0], args...)
	probe.Stdin = strings.NewReader("#include <rdma/fabric.h>\n")
	if probe.Run() != nil {
		fmt.Println("abi: building without libfabric, since the compiler finds no rdma/fabric.h")
		return ""
	}
	fmt.Println("abi: building with libfabric")
	return "libfabric"
}

// front builds the library that programs of an interface call.
func (b builder) front(abi cabi.Interface) error {
	source, err := frontSource(abi)
	if err != nil {
		return err
	}
	err = b.link(abi.Library, source, "-DCORE="+strconv.Quote(cabi.Core), "-DLIBRARY="+strconv.Quote(abi.Library), "-pthread", "-ldl",
		"-Werror=implicit-function-declaration", "-Werror=incompatible-pointer-types", "-Werror=int-conversion",
		"-fasynchronous-unwind-tables", "-fno-semantic-interposition", "-Wl,-z,nodelete")
	for _, alias := range abi.Aliases {
		if err == nil {
			// A link would not do: the loader would fetch the real MPICH, since nothing had its name.
			err = b.link(alias, "", "-Wl,--no-as-needed", b.staged(abi.Library), "-Wl,-rpath,$ORIGIN")
		}
	}
	return err
}

//go:embed internal/cmpi/mpich*.go
var coreSources embed.FS

// coreConstants returns the values of MPICH's constants.
func coreConstants() (map[string]string, error) {
	constants := map[string]string{}
	return constants, fs.WalkDir(coreSources, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := coreSources.ReadFile(path)
		maps.Copy(constants, table.Constants(string(text)))
		return err
	})
}

func frontSource(abi cabi.Interface) (string, error) {
	functions, err := table.Functions()
	if err != nil {
		return "", err
	}
	constants, err := coreConstants()
	if err != nil {
		return "", err
	}
	return table.C(functions, abi, constants)
}

func (b builder) link(name, source string, flags ...string) error {
	_, err := run(source, slices.Concat(b.compiler, []string{
		"-x", "c", "-", "-x", "none", "-O2", "-shared", "-fPIC", "-Wl,-soname," + name, "-o", b.staged(name),
	}, flags)...)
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
