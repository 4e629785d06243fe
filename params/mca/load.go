package mca

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/conf"
	"github.com/ompi-go/ompi-go/params/openmpi"
	"github.com/ompi-go/ompi-go/params/paramfile"
)

// Setting is a parameter's name and a value for it.
type Setting struct{ Name, Value string }

// Sources is all that Load reads, besides the files that these lead to.
type Sources struct {
	Program     []Setting // mpi.WithParam; of two with one name, the later wins
	CommandLine []Setting // --mca; two with one name must agree
	TuneFiles   []string  // --tune; each may be a comma list, and the leftmost file wins
	// Environ is as os.Environ returns it. HOME, OPAL_SYSCONFDIR, OMPI_MCA_* and
	// what a launcher's Export added are read from here, never from the process.
	Environ []string
	NoFiles bool // read no file
	// Launcher says that the program may hold components that are not declared
	// here, so a name that is merely unknown is left for the ranks to check.
	Launcher bool
	// Checking leaves a file's bad lines for Set.Err, so that the values on its
	// other lines are checked too. No job may start from such a Set.
	Checking bool

	parsed map[string][]paramfile.Entry // tune files that have been read already
}

// The parameters that name files, which therefore no file can set.
const (
	paramFilesName    = "mca_base_param_files"
	oldParamFilesName = "mca_param_files"
	tuneFilesName     = "mca_base_envar_file_prefix"
)

// loader gathers the sources of a Set.
type loader struct {
	*Set
	sources [][]Assignment
	errs    []error
}

// Load reads the sources. It fails on a file that cannot be read or parsed, and
// leaves values to be checked as their parameters are declared.
func Load(src Sources) (*Set, error) {
	l := loader{Set: &Set{environ: src.Environ, launcher: src.Launcher, checking: src.Checking, byName: map[string]*declaration{}}}
	if err := l.handoff.decode(l.getenv(handoffVariable)); err != nil {
		return nil, err
	}
	l.addEnvironment()
	l.handoff.add(src)
	l.addSettings(CommandLine, l.handoff.CommandLine)
	l.addSettings(Program, src.Program)
	l.restack()
	if !src.NoFiles {
		l.addFiles()
		l.restack()
	}
	if err := errors.Join(l.errs...); err != nil {
		if !src.Checking {
			return nil, err
		}
		l.problems = append(l.problems, err)
	}
	l.declareOwn()
	return l.Set, nil
}

func (l *loader) restack() {
	var err error
	l.stack, err = merge(l.sources)
	l.errs = append(l.errs, err)
}

// lookupEnv finds the last entry for name, which is the one that a child process gets.
func (s *Set) lookupEnv(name string) (string, bool) {
	for _, entry := range slices.Backward(s.environ) {
		if n, value, _ := strings.Cut(entry, "="); n == name {
			return value, true
		}
	}
	return "", false
}

func (s *Set) getenv(name string) string {
	value, _ := s.lookupEnv(name)
	return value
}

func (l *loader) addEnvironment() {
	var source []Assignment
	for _, entry := range l.environ {
		if a, ok := parseVariable(entry); ok {
			source = slices.DeleteFunc(source, func(old Assignment) bool { return old.Name == a.Name && old.prte == a.prte })
			source = append(source, a)
		}
	}
	source = l.handoff.reconcile(source)
	// An environment has no order. As in Open MPI, a project's prefix beats the short name.
	slices.SortFunc(source, func(a, b Assignment) int {
		return cmp.Or(cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	l.sources = append(l.sources, source)
}

// parseVariable reads an entry of the environment, if it sets a parameter.
func parseVariable(entry string) (Assignment, bool) {
	rest, ours := strings.CutPrefix(entry, envPrefix)
	rest, prte := strings.CutPrefix(rest, prtePrefix)
	name, value, _ := strings.Cut(rest, "=")
	a := Assignment{Name: name, Value: unquote(value), Origin: Origin{Layer: Environment}, prte: prte}
	return a, ours || prte && !strings.HasPrefix(name, "mca_") // those would say how PRRTE finds its own files
}

// unquote removes what a container's environment file leaves around a value.
func unquote(value string) string {
	value = strings.TrimSpace(value)
	for _, quote := range []string{`"`, `'`} {
		if strings.Count(value, quote) == 2 && strings.HasPrefix(value, quote) && strings.HasSuffix(value, quote) {
			return value[1 : len(value)-1]
		}
	}
	return value
}

func (l *loader) addSettings(layer Layer, settings []Setting) {
	source := make([]Assignment, len(settings))
	for i, s := range settings {
		source[i] = Assignment{Name: s.Name, Value: s.Value, Origin: Origin{Layer: layer}}
		if !paramfile.ValidName(s.Name) {
			l.errs = append(l.errs, fmt.Errorf("%v: %q is not a parameter's name; give the name and the value apart", source[i], s.Name))
		}
	}
	l.sources = append(l.sources, source)
}

// addFiles reads the files, weakest first.
func (l *loader) addFiles() {
	systemDir := openmpi.SystemDir(l.getenv)
	listed, given := l.fileList(paramFilesName, oldParamFilesName)
	none := len(listed) == 1 && strings.EqualFold(listed[0], "none")
	switch {
	case none:
	case !given.Origin.IsDefault():
		l.addListedFiles(listed, given)
	default:
		l.addOptionalFile(SystemFile, filepath.Join(systemDir, "prte-mca-params.conf"))
		l.addOptionalFile(SystemFile, filepath.Join(systemDir, "openmpi-mca-params.conf"))
		if home := l.getenv("HOME"); home != "" {
			l.addOptionalFile(UserFile, filepath.Join(home, ".prte", "mca-params.conf"))
			l.addOptionalFile(UserFile, filepath.Join(home, ".openmpi", "mca-params.conf"))
		}
	}
	l.addTuneFiles()
	if !none {
		l.addOptionalFile(OverrideFile, filepath.Join(systemDir, "openmpi-mca-params-override.conf"))
	}
}

// fileList returns the files that a parameter names, and the assignment that does.
func (l *loader) fileList(names ...string) ([]string, Assignment) {
	at := l.stack.strongest(names...)
	if at < 0 {
		return nil, Assignment{}
	}
	return l.splitList(l.stack.all[at].Value), l.stack.all[at]
}

// addListedFiles skips a missing file, as Open MPI does, but says so if all are missing.
func (l *loader) addListedFiles(paths []string, given Assignment) {
	found := len(paths) == 0
	for _, path := range slices.Backward(paths) {
		found = l.addOptionalFile(ListedFile, l.handoff.resolve(path)) || found
	}
	if !found {
		l.warn(given, `no such file, so none is read (separate files with commas; "none" turns them off)`)
	}
}

// addOptionalFile reports whether the file exists. One in a folder that cannot
// be searched, such as another user's home, does not.
func (l *loader) addOptionalFile(layer Layer, path string) bool {
	if _, err := os.Stat(path); err != nil {
		return false
	}
	entries, err := paramfile.Read(path)
	l.errs = append(l.errs, err)
	l.addEntries(layer, path, entries)
	return true
}

func (l *loader) addTuneFiles() {
	var names []string
	for _, arg := range l.handoff.TuneFiles {
		if _, known := l.handoff.Files[arg]; known || isFile(arg) { // a path may hold a comma
			names = append(names, arg)
		} else {
			names = append(names, l.splitList(arg)...)
		}
	}
	listed, _ := l.fileList(tuneFilesName)
	for _, name := range slices.Backward(append(names, listed...)) {
		entries, known := l.handoff.Files[name]
		if !known {
			var err error
			entries, err = readTuneFile(name)
			l.errs = append(l.errs, err)
			l.handoff.keep(name, entries)
		}
		l.addEntries(TuneFile, name, entries)
	}
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// readTuneFile reads a file or, if none has that name, a built-in profile.
func readTuneFile(name string) ([]paramfile.Entry, error) {
	if profile, ok := conf.Profile(name); ok && !isFile(name) {
		return paramfile.Parse(name, profile)
	}
	entries, err := paramfile.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("tune file %s does not exist; name a file, or one of the profiles %s", name, strings.Join(conf.Profiles(), ", "))
	}
	return entries, err
}

func (l *loader) addEntries(layer Layer, path string, entries []paramfile.Entry) {
	var whole, short []Assignment
	for _, e := range entries {
		a := Assignment{Name: e.Name, Value: e.Value, Origin: Origin{Layer: layer, File: path, Line: e.Line}, path: e.Path}
		switch others, _ := shortNames(a); {
		// Exported as it stands, -x OMPI_MCA_name=value would outrank its own file.
		case e.Kind == paramfile.ForwardEnv, e.Kind == paramfile.SetEnv && !strings.HasPrefix(e.Name, envPrefix):
			l.variables = append(l.variables, e)
		case namesFiles(a) || slices.ContainsFunc(others, namesFiles):
			l.warn(a, "this has no effect in a file; set it with --mca or in the environment")
		default:
			whole, short = append(whole, a), append(short, others...)
		}
	}
	l.sources = append(l.sources, append(short, whole...))
}

func namesFiles(a Assignment) bool {
	return slices.Contains([]string{paramFilesName, oldParamFilesName, tuneFilesName}, key(a.Name))
}
