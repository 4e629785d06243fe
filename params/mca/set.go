package mca

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/params/paramfile"
)

// Set is the parameters of one session: what the sources say, and what has been declared.
type Set struct {
	stack     stack
	environ   []string
	launcher  bool
	checking  bool
	handoff   handoff
	variables []paramfile.Entry // the -x lines, weakest first

	declared []*declaration
	byName   map[string]*declaration
	problems []error
	warnings []string

	show          []string // mpi_show_mca_params
	quietOverride bool
}

// declareOwn declares the parameters that steer this package.
func (s *Set) declareOwn() {
	base := s.Scope("mca", "base")
	base.List("param_files", nil,
		`Parameter files to read in place of the user's and the system's; the leftmost wins. "none" also turns off the override file. No file can set this.`,
		Level(2), AlsoNamed(oldParamFilesName))
	base.List("envar_file_prefix", nil, "Tune files, as for --tune, whose files beat these. No file can set this.", Level(3))
	s.quietOverride = base.Bool("suppress_override_warning", false,
		"Say nothing when the override file beats a value that was set elsewhere.", Level(3))
	list := base.String("env_list", "", "Environment variables for the launcher to give every rank: NAME=VALUE, or NAME for its own value.", Level(3))
	delimiter := base.String("env_list_delimiter", ";", "What separates the variables of mca_base_env_list.", Level(3))
	for item := range strings.SplitSeq(list, cmp.Or(delimiter, ";")) {
		name, value, assigned := strings.Cut(strings.TrimSpace(item), "=")
		switch {
		case name == "" && !assigned:
		case !paramfile.ValidName(name):
			base.Reject("env_list", fmt.Errorf("%q is not a variable's name; write NAME or NAME=VALUE, separated by %q", name, delimiter))
		case assigned:
			s.variables = append(s.variables, paramfile.Entry{Kind: paramfile.SetEnv, Name: name, Value: value})
		default:
			s.variables = append(s.variables, paramfile.Entry{Kind: paramfile.ForwardEnv, Name: name})
		}
	}
	s.declareShow()
}

func (s *Set) declareShow() {
	const name, allowed = "show_mca_params", "all, default, file, api, enviro"
	scope := s.Scope("mpi", "")
	for _, word := range scope.List(name, nil, "Print at start the parameters whose values come from these sources: "+allowed+".", Level(3)) {
		word = strings.ToLower(word)
		on, err := parseBool(word)
		switch {
		case word == "all" || on:
			s.show = append(s.show, "default", "file", "api", "enviro")
		case word == "default" || word == "file" || word == "api" || word == "enviro":
			s.show = append(s.show, word)
		case word == "env" || word == "environment":
			s.show = append(s.show, "enviro")
		case err != nil && word != "none":
			scope.Reject(name, fmt.Errorf("%q is not a source; allowed: %s", word, allowed))
		}
	}
}

// Show writes what mpi_show_mca_params asks for, as name=value (source). It
// writes nothing unless that parameter is set.
func (s *Set) Show(w io.Writer) {
	if len(s.show) == 0 {
		return
	}
	var text strings.Builder
	for _, p := range s.Parameters() {
		source := "file"
		switch p.Origin.Layer {
		case Default:
			source = "default"
		case Environment, CommandLine:
			source = "enviro"
		case Program:
			source = "api"
		default:
		}
		if slices.Contains(s.show, source) {
			fmt.Fprintf(&text, "%s=%s (%v)\n", p.Name, p.Value, p.Origin)
		}
	}
	_, _ = io.WriteString(w, text.String()) // a listing that cannot be written must not stop the job
}

// Launches reports whether the launcher's own parameters are to be checked, as they are in mpirun-go and
// by a check. A rank has been placed already, perhaps by a launcher that takes other values.
func (s *Set) Launches() bool { return s.launcher || s.checking }

func (s *Set) fail(a Assignment, err error) {
	s.problems = append(s.problems, fmt.Errorf("%v: %w", a, err))
}

func (s *Set) warn(a Assignment, text string) {
	s.warnings = append(s.warnings, fmt.Sprintf("%v: %s", a, text))
}

// Err reports every bad value, one a line, each with its source and what is
// allowed. Call it after all declarations.
func (s *Set) Err() error {
	if s.launcher && len(s.encodeHandoff()) > maxHandoff {
		return errors.Join(errors.Join(s.problems...), fmt.Errorf(
			"the --mca options and tune files exceed the %d KiB that can be passed to a rank; name the files in %s instead", maxHandoff>>10, paramFilesName))
	}
	return errors.Join(s.problems...)
}

// Warnings returns what the user should hear, though the job can run. Call it
// after all declarations. In a rank it leaves out those that the launcher printed.
func (s *Set) Warnings() []string {
	all := slices.Clone(s.warnings)
	for _, u := range s.unknown() {
		if u.Suspect {
			all = append(all, fmt.Sprintf("%v: %s", u.Assignment, u.Reason))
		}
	}
	said := map[uint64]bool{}
	for _, d := range s.handoff.Warned {
		said[d] = true
	}
	var fresh []string
	for _, warning := range all {
		if d := digest(warning); !said[d] {
			said[d] = true
			fresh = append(fresh, warning)
		}
	}
	return fresh
}

// Uniform returns the values that must be equal on all ranks, sorted by name.
// Equal values are spelt alike, however they were written.
func (s *Set) Uniform() []Setting {
	var settings []Setting
	for _, d := range s.declared {
		if d.uniform {
			settings = append(settings, Setting{d.name, d.format(d.value)})
		}
	}
	slices.SortFunc(settings, func(a, b Setting) int { return cmp.Compare(a.Name, b.Name) })
	return settings
}
