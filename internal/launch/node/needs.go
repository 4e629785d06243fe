package node

import (
	"debug/elf"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/internal/cabi"
	"github.com/ompi-go/ompi-go/internal/rte/inherit"
)

// needs is what an executable's dependencies show of MPI.
type needs struct {
	executable string
	interfaces []cabi.Interface
	other      string // the library of an MPI that has none of those
	binding    string // Open MPI's library for Fortran or C++
	pmixOnly   bool   // its own MPI cannot join a job of ours, and would start as a job of one
}

func (n needs) any() bool { return len(n.interfaces) > 0 || n.other != "" || n.binding != "" }

var (
	otherMPI       = regexp.MustCompile(`^libmpi(ch|_abi|_(cray|gnu|intel|nvidia|amd|aocc|ibm)\w*)?\.so`)
	openMPIBinding = regexp.MustCompile(`^libmpi_(mpifh|usempi\w*|cxx)\.so`)
)

func needsOf(executable string, sonames []string) needs {
	has := func(prefix string) bool {
		return slices.ContainsFunc(sonames, func(name string) bool { return strings.HasPrefix(name, prefix) })
	}
	openMPI := has("libopen-pal.so") || has(cabi.OpenMPI.Library)
	n := needs{executable: executable, pmixOnly: openMPI || has("libpmix.so")}
	for _, name := range sonames {
		i := slices.IndexFunc(cabi.All, func(abi cabi.Interface) bool { return slices.Contains(abi.Sonames(), name) })
		switch {
		case name == cabi.MPICH.Library && openMPI && !has(cabi.OpenMPI.Library): // Open MPI 1.10 had this name
			n.other = name
		case i >= 0 && !slices.ContainsFunc(n.interfaces, func(abi cabi.Interface) bool { return abi.Name == cabi.All[i].Name }):
			n.interfaces = append(n.interfaces, cabi.All[i])
		case i < 0 && otherMPI.MatchString(name):
			n.other = name
		case openMPIBinding.MatchString(name):
			n.binding = name
		}
	}
	return n
}

// wrapperArguments is how far into a command a wrapper's program is looked for.
const wrapperArguments = 32

// needs looks at the program. If that shows no MPI and may be a wrapper, such as env, valgrind or a script, it
// looks at the executables among the arguments too.
func (p Program) needs(behindWrappers bool) needs {
	sonames, static := p.dependencies(p.Path)
	n := needsOf(p.Path, sonames)
	for i := 1; behindWrappers && !static && !n.any() && i < min(len(p.Args), wrapperArguments); i++ {
		if path, err := Find(p.Args[i], p.Dir, inherit.Getenv(p.Env, "PATH")); err == nil {
			sonames, _ = p.dependencies(path)
			n = needsOf(path, sonames)
		}
	}
	return n
}

// dependencies returns the sonames of the libraries that an executable loads at its start, in p's environment.
func (p Program) dependencies(path string) (sonames []string, static bool) {
	if !isRegular(path) {
		return nil, false
	}
	file, err := elf.Open(path)
	if err != nil {
		return nil, false // a script
	}
	defer file.Close()
	i := slices.IndexFunc(file.Progs, func(segment *elf.Prog) bool { return segment.Type == elf.PT_INTERP })
	if i < 0 {
		return nil, true
	}
	sonames, _ = file.ImportedLibraries()
	interpreter, _ := io.ReadAll(file.Progs[i].Open())
	loader := strings.TrimRight(string(interpreter), "\x00")
	actual, err := filepath.EvalSymlinks(path) // which $ORIGIN stands for
	if err != nil || !strings.HasPrefix(filepath.Base(loader), "ld-linux") {
		return sonames, false // another loader than glibc's would run the program
	}
	// Only the loader knows what the libraries need in turn. This is what ldd does.
	cmd := exec.Command(loader, actual)
	cmd.Dir, cmd.Env = p.Dir, []string{"LD_TRACE_LOADED_OBJECTS=1", "LD_LIBRARY_PATH=" + inherit.Getenv(p.Env, "LD_LIBRARY_PATH")}
	listing, _ := cmd.Output() // if it cannot tell, the start will fail with its reason
	for line := range strings.Lines(string(listing)) {
		if name, _, found := strings.Cut(strings.TrimSpace(line), " => "); found {
			sonames = append(sonames, name)
		}
	}
	return sonames, false
}
