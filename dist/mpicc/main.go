// Command mpicc runs the C compiler with what a program needs to use ompi-go, and as mpicxx or mpic++ the C++ compiler.
// It finds the header and the library from its own place in an installed tree.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/ompi-go/ompi-go/internal/prefix"
	"github.com/ompi-go/ompi-go/internal/version"
)

func main() {
	name := filepath.Base(os.Args[0])
	if err := run(name, os.Args[1:]); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
		os.Exit(1)
	}
}

func run(name string, args []string) error {
	root, installed := prefix.OfCommand()
	if !installed {
		return errors.New("this command works only in the tree that \"go run ./dist -prefix DIR\" installs; link to it rather than copy it")
	}
	w := newWrapper(name, root, os.Getenv)
	if answer, asked := w.answer(args); asked {
		_, err := fmt.Println(answer)
		return err
	}
	if len(args) == 0 {
		return errors.New("give the compiler's arguments, or --showme:help")
	}
	command := w.command(args)
	path, err := exec.LookPath(command[0])
	if err != nil {
		return fmt.Errorf("%w; install it, or name another in %s", err, w.variable)
	}
	return syscall.Exec(path, command, os.Environ())
}

type wrapper struct {
	name, language string
	variable       string // names another compiler
	compiler       []string
	include, lib   string
}

func newWrapper(name, root string, getenv func(string) string) wrapper {
	w := wrapper{name: "mpicc", language: "C", variable: "OMPI_CC", include: filepath.Join(root, prefix.Include), lib: filepath.Join(root, prefix.Lib)}
	usual := "cc"
	if strings.HasPrefix(name, "mpicxx") || strings.HasPrefix(name, "mpic++") {
		w.name, w.language, w.variable, usual = "mpicxx", "C++", "OMPI_CXX", "c++"
	}
	w.compiler = strings.Fields(cmp.Or(strings.TrimSpace(getenv(w.variable)), usual))
	return w
}

func (w wrapper) compileFlags() []string { return []string{"-I" + w.include} }
func (w wrapper) linkFlags() []string {
	return []string{"-L" + w.lib, "-Wl,-rpath," + w.lib, "-lmpi_abi"}
}

// command adds the library only if the compiler is to link. It would take it for an input, as of "mpicc -v".
func (w wrapper) command(args []string) []string {
	command := slices.Concat(w.compiler, w.compileFlags(), args)
	isInput := func(arg string) bool { return arg == "-" || !strings.HasPrefix(arg, "-") }
	stopsEarly := func(arg string) bool {
		return slices.Contains([]string{"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"}, arg)
	}
	if len(args) == 0 || slices.ContainsFunc(args, isInput) && !slices.ContainsFunc(args, stopsEarly) {
		command = append(command, w.linkFlags()...)
	}
	return command
}

// A question is an option that build systems give. Open MPI's and MPICH's both work, with one dash or two.
type question struct {
	names, help string
	answer      func(others []string) string
}

func (w wrapper) questions() []question {
	words := func(words ...string) func([]string) string { return func([]string) string { return quoted(words) } }
	whole := func(others []string) string { return quoted(w.command(others)) }
	return []question{
		{"showme show link-info link_info", "print the compiler's command, and do not run it", whole},
		{"showme:compile", "print the flags for compiling", words(w.compileFlags()...)},
		{"showme:link", "print the flags for linking", words(w.linkFlags()...)},
		{"showme:command", "print the compiler's name", words(w.compiler...)},
		{"showme:incdirs", "print the folder of mpi.h", words(w.include)},
		{"showme:libdirs", "print the folder of the library", words(w.lib)},
		{"showme:libs", "print the name of the library", words("mpi_abi")},
		{"showme:version", "print the version of ompi-go", words(w.name+":", "ompi-go", version.String())},
		{"showme:help", "print this text", func([]string) string { return w.usage() }},
		{"compile-info compile_info", "", func(others []string) string { return quoted(slices.Concat(w.compiler, w.compileFlags(), others)) }},
	}
}

// answer reports whether an argument is a question. The compiler refuses those that we do not know.
func (w wrapper) answer(args []string) (string, bool) {
	for i, arg := range args {
		for _, q := range w.questions() {
			if strings.HasPrefix(arg, "-") && slices.Contains(strings.Fields(q.names), strings.TrimLeft(arg, "-")) {
				return q.answer(slices.Concat(args[:i], args[i+1:])), true
			}
		}
	}
	return "", false
}

func (w wrapper) usage() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Usage: %s [ARG]...\n\nCompile and link a %s program for ompi-go, with the binary interface of the MPI standard.\n"+
		"The arguments go to the compiler, which the variable %s may name.\n\n", w.name, w.language, w.variable)
	for _, q := range w.questions() {
		if q.help != "" {
			fmt.Fprintf(&b, "  %-18s %s\n", "--"+strings.Fields(q.names)[0], q.help)
		}
	}
	return b.String() + "\nMPICH's -show, -compile-info and -link-info work too."
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// quoted returns the words as a shell would read them back.
func quoted(words []string) string {
	words = slices.Clone(words)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
