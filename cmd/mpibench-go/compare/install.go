package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

// contender is an MPI with the benchmarks built for it.
type contender struct {
	name   string
	bin    string // the folder of its programs
	ours   bool
	launch func(setting) []string // the launcher and its flags, or nil if it has no such row
}

// prepare builds and installs all that is compared. Ours comes first, and ours from C last.
func prepare(peers, bin string) ([]contender, error) {
	if _, err := os.Stat("cmd/mpibench-go/twin"); err != nil {
		return nil, fmt.Errorf("run this from the root of the module: %w", err)
	}
	ours := contender{name: "ompi-go", bin: bin, ours: true, launch: func(s setting) []string {
		args := []string{filepath.Join(bin, "mpirun-go"), "-n", strconv.Itoa(s.ranks)}
		if s.tcp {
			args = append(args, "--mca", "btl", "tcp")
		}
		return append(args, strings.Fields(s.flags)...)
	}}
	for program, pkg := range map[string]string{"mpirun-go": "./cmd/mpirun-go", "mpibench": "./cmd/mpibench-go", "heat": "./examples/heat"} {
		if err := step([]string{"CGO_ENABLED=0"}, "go", "build", "-o", filepath.Join(bin, program), pkg); err != nil {
			return nil, err
		}
	}
	openMPI, err := preparePeer("Open MPI", "openmpi", "5.0.11", peers, bin, func(prefix string, s setting) []string {
		args := []string{filepath.Join(prefix, "bin", "mpirun"), "--allow-run-as-root",
			"-n", strconv.Itoa(s.ranks), "--mca", "pml", "ob1", "--mca", "btl_tcp_if_include", "lo"}
		if s.ranks > runtime.NumCPU() { // only then, since it also keeps ranks from being bound to cores
			args = append(args, "--oversubscribe")
		}
		if s.tcp {
			args = append(args, "--mca", "btl", "self,tcp")
		}
		return args
	})
	if err != nil {
		return nil, err
	}
	mpich, err := preparePeer("MPICH", "mpich", "5.0.2", peers, bin, func(prefix string, s setting) []string {
		if s.tcp {
			return nil
		}
		return []string{filepath.Join(prefix, "bin", "mpiexec"), "-hosts", "localhost", "-n", strconv.Itoa(s.ranks)}
	})
	if err != nil {
		return nil, err
	}
	// The twin that was built for MPICH, on our C library. It is shown, and not judged.
	fromC := contender{name: "ompi-go from C", bin: mpich.bin, ours: true, launch: func(s setting) []string {
		return append(ours.launch(s), "--abi", "mpich")
	}}
	return []contender{ours, openMPI, mpich, fromC}, step(nil, "go", "run", "./abi", "-o", bin)
}

func preparePeer(name, pkg, version, peers, bin string, launch func(prefix string, s setting) []string) (contender, error) {
	prefix, err := filepath.Abs(filepath.Join(peers, pkg))
	if err != nil {
		return contender{}, err
	}
	mpicc := filepath.Join(prefix, "bin", "mpicc")
	c := contender{name: name, bin: filepath.Join(bin, pkg), launch: func(s setting) []string { return launch(prefix, s) }}
	if _, err := os.Stat(mpicc); err != nil {
		fmt.Fprintf(os.Stderr, "installing %s %s in %s\n", name, version, prefix)
		if err := step(nil, "micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", pkg+"="+version); err != nil {
			return c, err
		}
	}
	if err := os.Mkdir(c.bin, 0o750); err != nil {
		return c, err
	}
	for program, source := range twins {
		if err := step([]string{"OMPI_CC=gcc", "MPICH_CC=gcc"}, mpicc, "-O2", "-o", filepath.Join(c.bin, program), source,
			"-lm", "-Wl,-rpath,"+filepath.Join(prefix, "lib")); err != nil {
			return c, err
		}
	}
	return c, nil
}

var twins = map[string]string{"mpibench": "cmd/mpibench-go/twin/mpibench.c", "heat": "cmd/mpibench-go/twin/heat.c"}

func step(env []string, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}
