package node

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/internal/cabi"
	"github.com/ompi-go/ompi-go/internal/rte/inherit"
)

// NoInterface as a Library's Interface leaves every program on the MPI that it was built with.
const NoInterface = "none"

// A Library is our C library, which ranks preload in place of the MPI that they were built for.
type Library struct {
	Interface string            // the name of a binary interface, NoInterface, or "" for the one that each program needs
	Path      string            // its folder, or one of its files
	Files     map[string][]byte // when set, the files themselves, and Path is not used
}

// Named reports whether the user has named an interface, which every rank must then have.
func (l *Library) Named() bool { return l != nil && l.Interface != "" && l.Interface != NoInterface }

// KeepsTogether reports whether a program's ranks would be jobs of one if they lost the preload.
func (l *Library) KeepsTogether(p Program) bool {
	if l == nil || l.Interface == NoInterface {
		return false
	}
	p.Image = nil
	p, _ = resolve(p, nil) // what only other hosts have shows nothing
	return p.needs(true).pmixOnly
}

// Find returns the real path of an interface's library, if all its files are there.
func (l Library) Find(abi cabi.Interface) (string, error) {
	path := filepath.Join(l.Path, abi.Library)
	if file, err := filepath.EvalSymlinks(l.Path); err == nil && !isDir(file) {
		path = beside(file, abi.Library)
	}
	actual, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path, err
	}
	for _, name := range abi.Files()[1:] {
		if _, err := os.Stat(beside(actual, name)); err != nil {
			return actual, err
		}
	}
	return actual, nil
}

func beside(path, name string) string { return filepath.Join(filepath.Dir(path), name) }

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Pack returns the library with the files that the programs need, for a host that lacks them.
func (l Library) Pack(programs []Program, jobSize int) (*Library, error) {
	files := map[string][]byte{}
	for _, p := range programs {
		p.Image = nil
		p, _ = resolve(p, nil) // a host will say if there is no such program
		abi, err := l.choose(p, jobSize)
		if abi == nil || err != nil {
			continue // and why it is refused
		}
		path, err := l.Find(*abi)
		for _, name := range abi.Files() {
			if err == nil && files[name] == nil {
				files[name], err = os.ReadFile(beside(path, name))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	if len(files) > 0 {
		l.Files = files
	}
	return &l, nil
}

// unpack returns a library that was shipped as this host has it.
func (l Library) unpack(images *imageStore) (Library, error) {
	if l.Files == nil {
		return l, nil
	}
	core, err := images.add(cabi.Core, l.Files[cabi.Core])
	for name, content := range l.Files {
		if err == nil && name != cabi.Core {
			err = os.WriteFile(beside(core, name), content, 0o600)
		}
	}
	l.Path = filepath.Dir(core)
	return l, err
}

// choose returns the interface to preload for a program, or nil for none.
func (l Library) choose(p Program, jobSize int) (*cabi.Interface, error) {
	n := p.needs(l.Interface != NoInterface)
	refuse := func(format string, args ...any) (*cabi.Interface, error) {
		return nil, fmt.Errorf("%s "+format, append([]any{n.executable}, args...)...)
	}
	const alone = "each of its ranks would run as a job of one"
	named, isNamed := cabi.Named(l.Interface)
	switch {
	case l.Interface == NoInterface:
		if n.any() && n.pmixOnly && jobSize > 1 {
			return refuse("has an MPI of its own that cannot join a job of mpirun-go's, so with --abi none %s", alone)
		}
		return nil, nil //nolint:nilnil // None is an answer.
	case n.binding != "":
		return refuse("needs %s, one of Open MPI's libraries for Fortran and C++, which call Open MPI's internals and so cannot run on ompi-go\n"+
			"build Fortran with MPICH's compilers, and C++ with ompi-go's mpicxx", n.binding)
	case len(n.interfaces) > 1:
		return refuse("needs two MPIs at once, %s and %s", n.interfaces[0].Library, n.interfaces[1].Library)
	case isNamed && len(n.interfaces) == 1 && n.interfaces[0].Name != named.Name:
		return refuse("was built for the binary interface of %s, not that of %s; leave out --abi", n.interfaces[0].Owner, named.Owner)
	case isNamed:
		return &named, nil
	case len(n.interfaces) == 1:
		abi := n.interfaces[0]
		if path, err := l.Find(abi); isRegular(path) {
			return &abi, nil
		} else if n.pmixOnly {
			return refuse("needs ompi-go's %s, or %s: %v\nbuild it with \"go run ./abi\", or set abi_library_path to its folder", abi.Library, alone, err)
		}
	case n.other != "":
		return refuse("needs %s, an MPI whose binary interface ompi-go does not have\nrebuild it with ompi-go's mpicc; "+
			"if that MPI speaks PMI-1, --abi none runs the program on it", n.other)
	}
	return nil, nil //nolint:nilnil // None is an answer.
}

// serve has the programs that need it preload the library. Those with no path have no rank on this host.
func (l Library) serve(programs []Program, jobSize int, images *imageStore) error {
	l, err := l.unpack(images)
	if err != nil {
		return err
	}
	ready := map[string]string{}
	for i, p := range programs {
		if p.Path == "" {
			continue
		}
		abi, err := l.choose(p, jobSize)
		if err != nil {
			return err
		} else if abi == nil {
			continue
		}
		if ready[abi.Name] == "" {
			if ready[abi.Name], err = l.check(*abi); err != nil {
				return err
			}
		}
		programs[i].Env = preload(p.Env, ready[abi.Name], *abi)
	}
	return nil
}

// check makes sure that this host can preload a library, and returns its path.
// The loader would only warn, and let the program go on with another MPI.
func (l Library) check(abi cabi.Interface) (string, error) {
	path, err := l.Find(abi)
	if err == nil {
		err = probe(path, abi)
	}
	if err == nil {
		return path, nil
	}
	advice := "put the files that \"go run ./abi\" builds there, or ship them with --preload-binary"
	if l.Files != nil {
		advice = "it was shipped to this host's TMPDIR, and must suit its processor and C library"
	}
	return "", fmt.Errorf("--abi: cannot preload %s: %v\n%s", path, err, advice) //nolint:errorlint // Its kind must not choose the exit code.
}

// probe has the loader itself try, which covers a wrong architecture, a noexec folder and a damaged file.
func probe(path string, abi cabi.Interface) error {
	if strings.ContainsAny(path, " :") {
		return errors.New("LD_PRELOAD cannot hold a path with a space or a colon")
	}
	cmd := exec.Command("/bin/sh", "-c", ":")
	cmd.Env = []string{"LD_PRELOAD=" + preloads(path, abi)}
	said, err := cmd.CombinedOutput()
	switch {
	case strings.Contains(string(said), filepath.Dir(path)):
		return fmt.Errorf("the loader says %q", strings.TrimSpace(string(said)))
	case err != nil && !errors.Is(err, fs.ErrNotExist): // A host may have no shell.
		return fmt.Errorf("a program that loads it fails (%w) %s", err, strings.TrimSpace(string(said)))
	}
	return nil
}

// preloads has the library under all its names, so that the loader looks for no other MPI.
func preloads(path string, abi cabi.Interface) string {
	all := path
	for _, alias := range abi.Aliases {
		all += ":" + beside(path, alias)
	}
	return all
}

// preload puts the library after the user's own preloads, such as a profiler, and tells the
// memory checkers of it.
func preload(env []string, path string, abi cabi.Interface) []string {
	added := func(name, separator, value string) string {
		return name + "=" + strings.TrimPrefix(inherit.Getenv(env, name)+separator+value, separator)
	}
	return append(slices.Clip(env), added("LD_PRELOAD", ":", preloads(path, abi)),
		// Go's heap has patches that memcheck takes for dead stack. By default, a load across
		// the edge of one yields unset bytes, which a message would carry to the program.
		added("VALGRIND_OPTS", " ", "--memcheck:partial-loads-ok=no --suppressions="+beside(path, cabi.Suppressions)),
		added("ASAN_OPTIONS", ":", "verify_asan_link_order=0")) // a program's own defaults hide the library's
}
