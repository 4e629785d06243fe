package main

import (
	"cmp"
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/ompi-go/ompi-go/internal/cabi"
	"github.com/ompi-go/ompi-go/internal/prefix"
)

const module = "github.com/ompi-go/ompi-go"

// The folders of a tree that nothing looks for at run time.
const (
	pkgconfigDir = "lib/pkgconfig"
	manDir       = "share/man/man1"
	bashDir      = "share/bash-completion/completions"
	zshDir       = "share/zsh/site-functions"
	docDir       = "share/doc/ompi-go"
	moduleFile   = "share/modulefiles/ompi-go"
)

// A command is a file in bin.
type command struct {
	name    string
	source  string   // its package; empty for a link to the command before it
	aliases []string // further links to it
	help    string   // the option that prints its usage
	summary string
	opens   bool // it opens components, so it needs those of the C library
}

var commands = []command{
	{"mpirun-go", "cmd/mpirun-go", []string{"mpirun", "mpiexec"}, "--help", "start an MPI job", false},
	{"ompi-info-go", "cmd/ompi-info-go", []string{"ompi_info"}, "--help", "show ompi-go's components and parameters", true},
	{"mpibench-go", "cmd/mpibench-go", nil, "--help", "time MPI calls, and tune the collectives", true},
	{"mpicc", "dist/mpicc", nil, "--showme:help", "compile a C program for ompi-go", false},
	{"mpicxx", "", []string{"mpic++"}, "--showme:help", "compile a C++ program for ompi-go", false},
}

func (c command) names() []string { return append([]string{c.name}, c.aliases...) }

// isCompiler is true of those whose arguments a shell should complete as it does a compiler's.
func (c command) isCompiler() bool { return strings.HasPrefix(c.name, "mpic") }

// A tree is all that is installed. No file in it holds its path. It keeps the first error of its making.
type tree struct {
	root, version string
	err           error
}

func (t *tree) path(names ...string) string { return filepath.Join(t.root, filepath.Join(names...)) }

// place returns the path of a file, whose folder it has made.
func (t *tree) place(names ...string) string {
	t.err = cmp.Or(t.err, os.MkdirAll(filepath.Dir(t.path(names...)), 0o755))
	return t.path(names...)
}

func (t *tree) write(path, text string) {
	t.err = cmp.Or(t.err, os.WriteFile(t.place(path), []byte(text), 0o644))
}

// link makes further names in a file's folder.
func (t *tree) link(folder, target string, names ...string) {
	for _, name := range names {
		t.err = cmp.Or(t.err, os.Symlink(target, t.place(folder, name)))
	}
}

func (t *tree) run(env []string, args ...string) (out string) {
	if t.err == nil {
		out, t.err = output(env, args...)
	}
	return out
}

func (t *tree) copy(from, to string) string {
	text, err := os.ReadFile(from)
	t.err = cmp.Or(t.err, err)
	t.write(to, string(text))
	return string(text)
}

func buildTree(root string) (*tree, error) {
	t := &tree{root: root}
	source := t.run(nil, "go", "list", "-m", "-f", "{{.Dir}}", module)
	fmt.Println(t.run(nil, "go", "run", module+"/abi", "-o", t.path(prefix.Lib), "-header", t.place(prefix.Include, "mpi.h")))
	t.link(prefix.Lib, cabi.Standard.Library, "libmpi_abi.so", "libmpi.so")
	t.addCommands()

	parameters := t.copy(filepath.Join(source, "conf", prefix.ParameterFile), parameterFile)
	var names []string
	for _, m := range regexp.MustCompile(`(?m)^# ?([a-z][a-z0-9_]*) =`).FindAllStringSubmatch(parameters, -1) {
		names = append(names, m[1])
	}
	for _, c := range commands {
		t.addHelp(c, names)
	}

	t.write(pkgconfigDir+"/ompi-go.pc", pkgconfig("${pcfiledir}/../..", t.version))
	t.link(pkgconfigDir, "ompi-go.pc", "mpi.pc", "mpi-c.pc", "mpi-cxx.pc", "ompi-c.pc", "ompi-cxx.pc") // what CMake and Meson ask for
	t.write(moduleFile, modulefile(t.version))
	for _, name := range []string{"README.md", "CHANGELOG.md"} {
		t.copy(filepath.Join(source, name), filepath.Join(docDir, name))
	}
	if t.err == nil {
		t.err = os.CopyFS(t.path(docDir, "docs"), os.DirFS(filepath.Join(source, "docs")))
	}
	return t, t.err
}

// libraryTags returns the tags with which the C library was built. They add components that need cgo.
func (t *tree) libraryTags() string {
	info, err := buildinfo.ReadFile(t.path(prefix.Lib, cabi.Core))
	if t.err = cmp.Or(t.err, err); err != nil {
		return ""
	}
	for _, s := range info.Settings {
		if s.Key == "-tags" {
			return s.Value
		}
	}
	return ""
}

func (t *tree) addCommands() {
	file, tags := "", t.libraryTags()
	for _, c := range commands {
		if c.source == "" {
			t.link(prefix.Bin, file, c.names()...)
			continue
		}
		file = c.name
		cgo, flag := "CGO_ENABLED=0", "-tags="
		if c.opens && tags != "" {
			cgo, flag = "CGO_ENABLED=1", flag+tags
		}
		t.run([]string{cgo}, "go", "build", flag, "-ldflags=-w", "-o", t.place(prefix.Bin, file), module+"/"+c.source)
		t.link(prefix.Bin, file, c.aliases...)
	}
	said := t.run(nil, t.path(prefix.Bin, "mpirun-go"), "--version")
	t.version = said[strings.LastIndex(said, " ")+1:]
}

// addHelp makes a command's manual page and completions from its usage, which is made from its declarations.
func (t *tree) addHelp(c command, parameters []string) {
	if t.err != nil {
		return
	}
	text, err := exec.Command(t.path(prefix.Bin, c.name), c.help).CombinedOutput()
	var u usage
	if err == nil {
		u, err = parseUsage(string(text))
	}
	if err != nil {
		t.err = fmt.Errorf("%s %s: %w", c.name, c.help, err)
		return
	}
	t.write(filepath.Join(manDir, c.name+".1"), manPage(c, u, t.version))
	for _, alias := range c.aliases {
		t.link(manDir, c.name+".1", alias+".1")
	}
	if !c.isCompiler() {
		t.write(filepath.Join(bashDir, c.name), bashCompletion(c, u, parameters))
		t.link(bashDir, c.name, c.aliases...)
		t.write(filepath.Join(zshDir, "_"+c.name), zshCompletion(c, u, parameters))
	}
}

func pkgconfig(root, version string) string {
	return "prefix=" + root + `
includedir=${prefix}/include
libdir=${prefix}/lib

Name: ompi-go
Description: MPI, with the binary interface of the standard
Version: ` + version + `
Cflags: -I${includedir}
Libs: -L${libdir} -Wl,-rpath,${libdir} -lmpi_abi
`
}

// modulefile is in Tcl, which Environment Modules and Lmod both read.
func modulefile(version string) string {
	return `#%Module1.0
module-whatis "ompi-go ` + version + `, an MPI library"
conflict mpi openmpi mpich

# The tree is found from this file, which may be linked to. Tcl follows a link unless it ends the path.
set root [file normalize $ModulesCurrentModulefile/_]
for {set up 0} {$up < 4} {incr up} {
    set root [file dirname $root]
}

prepend-path PATH $root/bin
prepend-path MANPATH $root/share/man
append-path MANPATH ""
prepend-path PKG_CONFIG_PATH $root/lib/pkgconfig
setenv MPI_HOME $root
setenv MPICC $root/bin/mpicc
setenv MPICXX $root/bin/mpicxx
setenv OPAL_SYSCONFDIR $root/etc
`
}
