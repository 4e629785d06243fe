package mca

import (
	"fmt"
	"strings"
)

// Layer is a kind of source. A greater Layer beats a lesser one.
type Layer int

// The layers, weakest first.
const (
	Default      Layer = iota // the declaration
	SystemFile                // openmpi-mca-params.conf in OPAL_SYSCONFDIR, else in /etc/openmpi
	UserFile                  // $HOME/.openmpi/mca-params.conf
	ListedFile                // a file of mca_base_param_files, which replaces the two above
	TuneFile                  // --tune
	Environment               // OMPI_MCA_*
	CommandLine               // --mca
	Program                   // mpi.WithParam
	OverrideFile              // openmpi-mca-params-override.conf, beside the system file
)

// String names the layer in a word or two.
func (l Layer) String() string {
	names := [...]string{
		"default", "system file", "user file", "listed file", "tune file",
		"environment", "command line", "program", "override file",
	}
	if l < 0 || int(l) >= len(names) {
		return fmt.Sprintf("Layer(%d)", int(l))
	}
	return names[l]
}

// Origin says where a value came from. The zero Origin is the default.
type Origin struct {
	Layer Layer
	File  string // empty unless the layer is a file
	Line  int
}

// IsDefault reports whether no source set the value.
func (o Origin) IsDefault() bool { return o.Layer == Default }

// String returns "default", "environment", "command line", "program" or
// "file (PATH:LINE)".
func (o Origin) String() string {
	if o.File != "" {
		return fmt.Sprintf("file (%s:%d)", o.File, o.Line)
	}
	return o.Layer.String()
}

// Assignment is a value as one source gave it, under the name used there.
type Assignment struct {
	Name, Value string
	Origin      Origin

	path  string // see paramfile.Entry
	short bool   // Name lacks some of the headings in path
	prte  bool   // its variable has prtePrefix
}

// isOption reports whether a was given to this very program, by --mca or by mpi.WithParam.
func (a Assignment) isOption() bool {
	return a.Origin.Layer == CommandLine || a.Origin.Layer == Program
}

// String spells the assignment as its source does, so that it can be found.
func (a Assignment) String() string {
	value := a.Value
	if value == "" || strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' }) {
		value = fmt.Sprintf("%q", value)
	}
	if len(value) > 200 {
		value = fmt.Sprintf("%.200s...", value)
	}
	switch a.Origin.Layer {
	case Default:
		return fmt.Sprintf("%s = %s (the default)", a.Name, value)
	case Environment:
		prefix := envPrefix
		if a.prte {
			prefix = prtePrefix
		}
		return fmt.Sprintf("%s%s=%s (in the environment)", prefix, a.Name, value)
	case CommandLine:
		return fmt.Sprintf("--mca %s %s", a.Name, value)
	case Program:
		return fmt.Sprintf("WithParam(%q, %.200q)", a.Name, a.Value)
	default:
		return fmt.Sprintf("%s:%d: %s = %s", a.Origin.File, a.Origin.Line, a.Name, value)
	}
}

// These start the names of the environment variables that set parameters.
const (
	envPrefix  = "OMPI_MCA_"
	prtePrefix = "PRTE_MCA_" // for PRRTE, the launcher of Open MPI 5
)

// key returns the form in which names are compared: in lower case, without the
// environment's prefix and without a project's.
func key(name string) string {
	name = strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(name), "ompi_mca_"), "prte_mca_")
	if rest, ok := strings.CutPrefix(name, "opal_"); ok {
		return rest
	}
	return strings.TrimPrefix(name, "ompi_")
}
