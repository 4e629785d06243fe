package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// contender is an MPI with the benchmarks built for it.
type contender struct {
	name   string
	bin    string // the folder of its programs
	ours   bool
	inGo   bool
	launch func(setting) []string // the launcher and its flags, or nil if it has no such row
}

// peerFolders say where the peers are. One with no prefix of its own is kept in the cache.
type peerFolders struct{ cache, openMPI, mpich string }

// prepare builds and installs all that is compared. Ours comes first, and ours from C last.
func prepare(at peerFolders, bin string) ([]contender, error) {
	if _, err := os.Stat("cmd/mpibench-go/twin"); err != nil {
		return nil, fmt.Errorf("run this from the root of the module: %w", err)
	}
	var err error
	if at.openMPI, err = findPeer(at.openMPI, at.cache, "openmpi", "5.0.11"); err != nil {
		return nil, err
	}
	if at.mpich, err = findPeer(at.mpich, at.cache, "mpich", "5.0.2"); err != nil {
		return nil, err
	}
	ours := contender{name: "ompi-go", bin: bin, ours: true, inGo: true, launch: func(s setting) []string {
		args := []string{filepath.Join(bin, "mpirun-go"), "-n", strconv.Itoa(s.ranks)}
		if s.tcp {
			args = append(args, "--mca", "btl", "tcp")
		}
		if s.ofi {
			args = append(args, "--mca", "btl_ofi_provider_include", "tcp", "--mca", "btl_ofi_library", filepath.Join(at.mpich, "lib", "libfabric.so.1"))
		}
		if s == ofi {
			args = append(args, "--mca", "btl", "ofi")
		}
		return append(args, strings.Fields(s.flags)...)
	}}
	for program, pkg := range map[string]string{"mpirun-go": "./cmd/mpirun-go", "mpibench": "./cmd/mpibench-go", "heat": "./examples/heat"} {
		if err := step([]string{"CGO_ENABLED=0"}, "go", "build", "-o", filepath.Join(bin, program), pkg); err != nil {
			return nil, err
		}
	}
	if err := step([]string{"CGO_ENABLED=1"}, "go", "build", "-tags", "libfabric", "-o", filepath.Join(bin, withLibfabric), "./cmd/mpibench-go"); err != nil {
		return nil, fmt.Errorf("the libfabric rows need its headers (libfabric-dev): %w", err)
	}
	openMPI, err := preparePeer("Open MPI", at.openMPI, filepath.Join(bin, "openmpi"), func(s setting) []string {
		args := []string{filepath.Join(at.openMPI, "bin", "mpirun"), "--allow-run-as-root",
			"-n", strconv.Itoa(s.ranks), "--mca", "btl_tcp_if_include", "lo"}
		if s.ofi { // it fails on the plain tcp provider
			return append(args, "-x", "FI_TCP_IFACE=lo", "--mca", "pml", "cm", "--mca", "mtl", "ofi", "--mca", "mtl_ofi_provider_include", "tcp;ofi_rxm")
		}
		args = append(args, "--mca", "pml", "ob1")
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
	mpich, err := preparePeer("MPICH", at.mpich, filepath.Join(bin, "mpich"), func(s setting) []string {
		// It never gives its CPU up, so with too few it would take minutes over the wide rows.
		if s.tcp || s.program == wideProgram && s.ranks*max(s.threads, 1) > runtime.NumCPU() {
			return nil
		}
		args := []string{filepath.Join(at.mpich, "bin", "mpiexec"), "-launcher", "fork", "-hosts", "127.0.0.1", "-localhost", "127.0.0.1"}
		if s.ofi {
			args = append([]string{"env", "MPIR_CVAR_CH4_NETMOD=ofi", "MPIR_CVAR_NOLOCAL=1", "FI_PROVIDER=tcp", "FI_TCP_IFACE=lo"}, args...)
		}
		return append(args, "-n", strconv.Itoa(s.ranks))
	})
	if err != nil {
		return nil, err
	}
	// The twin that was built for MPICH, on our C library.
	fromC := contender{name: "ompi-go from C", bin: mpich.bin, ours: true, launch: func(s setting) []string {
		return append(ours.launch(s), "--abi", "mpich")
	}}
	return []contender{ours, openMPI, mpich, fromC}, step(nil, "go", "run", "./abi", "-only", "mpich", "-o", bin)
}

// withROMIO adds Open MPI once more, with its other io component.
func withROMIO(mpis []contender) []contender {
	romio := mpis[1]
	romio.name += " with ROMIO"
	romio.launch = func(s setting) []string { return append(mpis[1].launch(s), "--mca", "io", "romio341") }
	return slices.Insert(slices.Clone(mpis), 2, romio)
}

// findPeer returns the prefix that was given, or else the one in the cache, which it fills if need be.
func findPeer(given, cache, pkg, version string) (prefix string, err error) {
	if prefix, err = filepath.Abs(cmp.Or(given, filepath.Join(cache, pkg))); err != nil {
		return "", err
	}
	switch _, err := os.Stat(filepath.Join(prefix, "bin", "mpicc")); {
	case err == nil:
		return prefix, nil
	case given != "":
		return "", fmt.Errorf("--%s: %w", pkg, err)
	}
	fmt.Fprintf(os.Stderr, "installing %s %s in %s\n", pkg, version, prefix)
	return prefix, step(nil, "micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", pkg+"="+version)
}

// preparePeer builds the twins into bin.
func preparePeer(name, prefix, bin string, launch func(setting) []string) (contender, error) {
	c, mpicc := contender{name: name, bin: bin, launch: launch}, filepath.Join(prefix, "bin", "mpicc")
	if err := os.Mkdir(c.bin, 0o750); err != nil {
		return c, err
	}
	for _, program := range []string{"mpibench", "heat", wideProgram} {
		if err := step([]string{"OMPI_CC=gcc", "MPICH_CC=gcc"}, mpicc, "-O2", "-pthread", "-o", filepath.Join(c.bin, program), "cmd/mpibench-go/twin/"+program+".c",
			"-lm", "-Wl,-rpath,"+filepath.Join(prefix, "lib")); err != nil {
			return c, err
		}
	}
	return c, nil
}

// withLibfabric is the Go benchmark in a build with cgo, which no other row should pay for.
const withLibfabric = "mpibench-libfabric"

// command returns a program of the contender's. In Go, the wide cases are part of mpibench.
func (c contender) command(s setting) []string {
	switch {
	case c.inGo && s.program == wideProgram:
		return []string{filepath.Join(c.bin, "mpibench"), "--wide"}
	case c.inGo && s.ofi:
		return []string{filepath.Join(c.bin, withLibfabric)}
	}
	return []string{filepath.Join(c.bin, s.program)}
}

func step(env []string, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}
