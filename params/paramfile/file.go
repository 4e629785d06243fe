// Package paramfile reads parameter files: Open MPI's own format, and TOML and
// YAML through koanf's parsers. It knows the grammar and no parameter.
package paramfile

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ompi-go/ompi-go/params/textfile"
)

// MaxSize is the size of the largest file that is read.
const MaxSize = 1 << 20

// Kind says what an Entry asks for.
type Kind int

// The kinds of entry.
const (
	Parameter  Kind = iota // NAME = VALUE, or --mca NAME VALUE
	SetEnv                 // -x NAME=VALUE
	ForwardEnv             // -x NAME
)

// Entry is one setting of a file. Name is as written; Value has lost its quotes.
type Entry struct {
	Kind        Kind
	Name, Value string
	Line        int
	Path        string // under a heading of TOML or YAML, the parts of Name joined with "."
}

// Read parses the file at path, which may be a pipe.
func Read(path string) ([]Entry, error) {
	data, err := textfile.Read(path, MaxSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse returns the entries of data in order. The extension of path chooses the
// format, and every error starts with path and, where there is one, the line.
// In Open MPI's format the good lines' entries come with the error.
func Parse(path string, data []byte) ([]Entry, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("%s: a parameter file may hold at most 1 MiB; is this the right file?", path)
	}
	data, err := textfile.Decode(path, data)
	if err != nil {
		return nil, err
	}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".toml":
		return parseTOML(path, data)
	case ".yaml", ".yml":
		return parseYAML(path, data)
	}
	return parseConf(path, string(data))
}

func errorAt(path string, line int, err error) error {
	return fmt.Errorf("%s:%d: %w", path, line, err)
}

// ValidName reports whether name could be a parameter's.
func ValidName(name string) bool {
	return name != "" && name[0] != '-' && !strings.ContainsFunc(name, notInName)
}

func notInName(r rune) bool {
	alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return !alphanumeric && r != '_' && r != '-' && r != '.'
}
