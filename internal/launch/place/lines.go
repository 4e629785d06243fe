package place

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/ompi-go/ompi-go/params/textfile"
)

// comment finds the three kinds that Open MPI's hostfiles and rankfiles have.
var comment = regexp.MustCompile(`(?s)(?:#|//)[^\n]*|/\*.*?\*/`)

// ReadLines calls read with each line of a hostfile, or of a file like one, that has more than comments.
// An error of read gets the file and the line, which where has too, in front of it.
func ReadLines(kind, path string, read func(where, line string) error) error {
	text, err := textfile.Read(path, MaxHostfile)
	if err != nil {
		return fmt.Errorf("cannot read the %s: %w", kind, err)
	}
	return parseLines(kind, path, text, read)
}

func parseLines(kind, path string, text []byte, read func(where, line string) error) error {
	if len(text) > MaxHostfile {
		return fmt.Errorf("%s: a %s is at most %d MiB", path, kind, MaxHostfile>>20)
	}
	text, err := textfile.Decode(path, text)
	if err != nil {
		return err
	}
	bare := comment.ReplaceAllStringFunc(string(text), func(c string) string { return " " + strings.Repeat("\n", strings.Count(c, "\n")) })
	for i, line := range strings.Split(bare, "\n") {
		if line = strings.TrimSpace(line); line != "" {
			where := fmt.Sprintf("%s:%d", path, i+1)
			if err := read(where, line); err != nil {
				return fmt.Errorf("%s: %w", where, err)
			}
		}
	}
	return nil
}
