package mca

import (
	"bytes"
	"encoding/base64"
	"encoding/gob"
	"fmt"
	"hash/fnv"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/params/paramfile"
)

// handoffVariable carries a handoff from the launcher to the ranks.
const handoffVariable = "OMPI_GO_MCA"

// maxHandoff stays under Linux's limit on one environment variable, 128 KiB.
const maxHandoff = 120 << 10

// handoff is what a launcher was given. Passing it as OMPI_MCA_* would lose each
// value's source and rank. Tune files travel parsed, since a rank may run in
// another folder or on another host; the other files are each host's own.
// It is sent as gob, because JSON would alter a path that is not UTF-8.
type handoff struct {
	CommandLine []Setting
	TuneFiles   []string
	Files       map[string][]paramfile.Entry
	Dir         string   // the launcher's working directory
	Warned      []uint64 // digests of the warnings that it printed
}

func (h *handoff) decode(text string) error {
	if text == "" {
		return nil
	}
	if err := gob.NewDecoder(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text))).Decode(h); err != nil {
		return fmt.Errorf("%s is for mpirun-go to set, and cannot be read; unset it: %w", handoffVariable, err)
	}
	return nil
}

// add puts this process's own options above those that it inherited.
func (h *handoff) add(src Sources) {
	inherited := slices.DeleteFunc(h.CommandLine, func(old Setting) bool {
		return slices.ContainsFunc(src.CommandLine, func(s Setting) bool { return key(s.Name) == key(old.Name) })
	})
	h.CommandLine = slices.Concat(inherited, src.CommandLine)
	h.TuneFiles = slices.Concat(src.TuneFiles, h.TuneFiles)
	for name, entries := range src.parsed {
		h.keep(name, entries)
	}
}

// reconcile takes the environment's assignments, and returns those that are more than the copies which Export
// makes of the launcher's options. A copy that a wrapper has changed replaces its option, as under Open MPI.
func (h *handoff) reconcile(environment []Assignment) []Assignment {
	return slices.DeleteFunc(environment, func(a Assignment) bool {
		named := func(s Setting) bool { return s.Name == a.Name && !a.prte }
		if slices.ContainsFunc(h.CommandLine, func(s Setting) bool { return named(s) && unquote(s.Value) == a.Value }) {
			return true
		}
		h.CommandLine = slices.DeleteFunc(h.CommandLine, named)
		return false
	})
}

func (h *handoff) keep(name string, entries []paramfile.Entry) {
	if h.Files == nil {
		h.Files = map[string][]paramfile.Entry{}
	}
	h.Files[name] = entries
}

// resolve makes a relative path mean in a rank what it meant to the launcher.
func (h *handoff) resolve(path string) string {
	if h.Dir == "" || filepath.IsAbs(path) {
		return path
	}
	if here, _ := os.Getwd(); here == h.Dir {
		return path
	}
	return filepath.Join(h.Dir, path)
}

func digest(warning string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(warning))
	return h.Sum64()
}

// Export returns the NAME=VALUE entries that a launcher adds to the environment
// of each rank: the files' -x lines, and all that the launcher was given, in a
// form from which Load recovers the true sources. The launcher is to print
// Warnings itself, for the ranks will leave those out.
func (s *Set) Export() []string {
	values := map[string]string{}
	for _, entry := range s.environ {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, envPrefix) {
			values[name] = value
		}
	}
	for _, v := range s.variables {
		if v.Kind == paramfile.SetEnv {
			values[v.Name] = v.Value
		} else if value, ok := s.lookupEnv(v.Name); ok {
			values[v.Name] = value
		}
	}
	for _, option := range s.handoff.CommandLine { // for wrappers, and for programs on Open MPI's library
		values[envPrefix+option.Name] = option.Value
	}
	values[handoffVariable] = s.encodeHandoff()
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		entries = append(entries, name+"="+values[name])
	}
	return entries
}

// WithTuneFiles returns the sources that s was loaded from, such that another Load
// does not read their tune files again: one may be a pipe.
func (s *Set) WithTuneFiles(src Sources) Sources {
	src.parsed = s.handoff.Files
	return src
}

func (s *Set) encodeHandoff() string {
	h := s.handoff
	if h.Dir == "" {
		h.Dir, _ = os.Getwd() // without it, ranks resolve paths from their own
	}
	h.Warned = slices.Clone(h.Warned)
	for _, warning := range s.Warnings() {
		h.Warned = append(h.Warned, digest(warning))
	}
	var encoded bytes.Buffer
	_ = gob.NewEncoder(&encoded).Encode(h) // strings and integers always encode
	return base64.StdEncoding.EncodeToString(encoded.Bytes())
}
