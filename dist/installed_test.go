//go:build cluster && linux

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

// A user works in a folder outside the checkout, with the files of testdata.
type user struct {
	*testing.T
	dir string
	env []string
}

func newUser(t *testing.T, env ...string) user {
	u := user{t, t.TempDir(), append(env, "OPAL_SYSCONFDIR=")}
	if err := os.CopyFS(u.dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	return u
}

func (u user) runs(script string) e2e.Result {
	u.Helper()
	cmd := e2e.Command(u.T, "bash", "-ec", script).Setenv(u.env...)
	cmd.Dir = u.dir
	return cmd.Run()
}

func (u user) sees(script string, texts ...string) {
	u.Helper()
	r := u.runs(script).OK()
	for _, text := range texts {
		if !strings.Contains(r.Stdout, text) {
			u.Errorf("want %q from %v", text, r)
		}
	}
}

func TestInstalled(t *testing.T) {
	for _, program := range []string{"gcc", "cmake", "meson", "pkg-config", "man", "zsh", "NPopenmpi"} {
		e2e.Need(t, program)
	}
	first, packages := filepath.Join(t.TempDir(), "first"), t.TempDir()
	if err := distribute(first, packages); err != nil {
		t.Fatal(err)
	}
	t.Run("a moved prefix", func(t *testing.T) {
		root := filepath.Join(t.TempDir(), "moved")
		if err := os.Rename(first, root); err != nil {
			t.Fatal(err)
		}
		testTree(newUser(t, "PATH="+root+"/bin:"+os.Getenv("PATH"), "root="+root))
	})
	t.Run("the tarball", func(t *testing.T) {
		newUser(t).sees("tar xzf "+packages+"/*.tar.gz; ompi-go-*/bin/mpicc sum.c; ompi-go-*/bin/mpiexec -n 2 ./a.out", "ompi-go 2")
	})
	t.Run("the package", func(t *testing.T) {
		if os.Getenv("CI") != "true" {
			t.Skip("only CI installs into the system")
		}
		u := newUser(t)
		const others = "update-alternatives --get-selections | grep mpi; readlink -f /usr/bin/mpirun /usr/bin/mpiexec"
		before := u.runs(others).OK().Lines()
		t.Cleanup(func() { e2e.Command(t, "dpkg", "--purge", "ompi-go").Run().OK() })
		u.runs("dpkg -i " + packages + "/*.deb").OK()
		u.runs(others).OK().Prints(before...)

		u.sees("mpicc.ompi-go sum.c; mpirun-go -n 3 ./a.out", "ompi-go 3")
		u.sees("cc sum.c $(pkg-config --cflags --libs ompi-go); mpiexec.ompi-go -n 2 ./a.out", "ompi-go 2")
		u.sees("cmake -B build -DMPI_HOME=/usr/lib/ompi-go; cmake --build build; mpirun-go -n 2 build/sum", "ompi-go 2")
		u.sees("dpkg-query -W -f '${Conffiles}' ompi-go; man -w mpicc.ompi-go", "/etc/ompi-go/openmpi-mca-params.conf", "mpicc.1")
		r := u.runs("mpirun-go -n 2 NPopenmpi -i -n 5 -u 1048576 2>&1").OK()
		if strings.Count(r.Stdout, "Integrity check passed") < 30 || strings.Contains(r.Stdout, "failed") {
			t.Error(r)
		}
	})
}

func testTree(u user) {
	u.sees("mpicc -Wall -Werror -c sum.c; mpicc sum.o; ./a.out; mpirun -n 3 ./a.out", "ompi-go 1", "ompi-go 3")
	u.sees("mpicxx -x c++ sum.c; mpiexec -n 2 ./a.out", "ompi-go 2")
	u.sees("cc sum.c $(PKG_CONFIG_PATH=$root/lib/pkgconfig pkg-config --cflags --libs mpi-c); ./a.out", "ompi-go 1")
	u.sees("cmake -B c; cmake --build c; mpirun -n 2 c/sum", "ompi-go 2")
	u.sees("PKG_CONFIG_LIBDIR=/nowhere meson setup m; meson compile -C m; mpirun -n 2 m/sum", "ompi-go 2") // so that it asks mpicc

	u.sees("mpirun -n 2 --mca btl ofi,self --mca btl_base_verbose 1 ./a.out 2>&1", "ompi-go 2", "msg=taken framework=btl component=ofi")
	u.sees("ompi_info --explain btl_ofi_library", "libfabric.so.1")

	u.sees("man -w mpiexec; for page in $root/share/man/man1/*; do MANWIDTH=120 man --warnings -l $page 2>>warnings; done; ! grep . warnings",
		"mpirun-go.1", "--hostfile FILE", "--explain NAME", "--largest BYTES", "--showme:link")
	u.sees(`. $root/share/bash-completion/completions/mpirun; for words in "--host ." "btl_tcp_if --mca" "open --abi"; do
		_mpirun_go mpirun $words; echo "${COMPREPLY[@]}"; done; for f in $root/share/zsh/*/*; do zsh -n $f; done`,
		"--hostfile", "btl_tcp_if_include", "openmpi")
	u.sees(`ln -s $root/share/modulefiles/ompi-go linked; . /usr/share/modules/init/bash; PATH=/usr/bin; module load ./linked; [ $(type -p mpirun) = $root/bin/mpirun ]`)

	// The tree's parameter file holds for the commands, and for a program that is started by something else.
	u.sees("echo 'btl = self,tcp' >>$root/etc/openmpi-mca-params.conf; ompi_info --explain btl", "self,tcp")
	u.runs("echo 'pml = nonesuch' >>$root/etc/openmpi-mca-params.conf; mpirun -n 2 ./a.out").Exits(1, "nonesuch")
	if r := u.runs("unset OPAL_SYSCONFDIR; ./a.out"); !strings.Contains(r.Stderr, "nonesuch") {
		u.Error(r)
	}
}
