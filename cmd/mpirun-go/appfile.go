package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/params/textfile"
)

var (
	appWord = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
	quoted  = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
)

// readAppFile reads Open MPI's appfile or Hydra's configfile. Its lines are the parts of "A : B".
// Quotes keep blanks in a word, and nothing else is expanded.
func readAppFile(c *commandLine, v []string) error {
	path := v[0]
	if c.appFile != "" {
		return errors.New("a job has only one such file")
	}
	text, err := textfile.Read(path, place.MaxHostfile)
	if err == nil && len(text) > place.MaxHostfile {
		err = fmt.Errorf("%s: such a file is at most %d MiB", path, place.MaxHostfile>>20)
	}
	if err == nil {
		text, err = textfile.Decode(path, text)
	}
	if err != nil {
		return err
	}
	c.appFile = path
	for i, line := range strings.Split(string(text), "\n") {
		var words []string
		for _, word := range appWord.FindAllString(line, -1) {
			if word[0] == '#' || words == nil && strings.HasPrefix(word, "//") {
				break
			}
			words = append(words, quoted.ReplaceAllString(word, "$1$2"))
		}
		if words != nil {
			c.appLines = append(c.appLines, appLine{i + 1, words})
		}
	}
	if c.appLines == nil {
		return fmt.Errorf("%s names no program", path)
	}
	return nil
}

type appLine struct {
	number int
	words  []string
}

// parseAppFile reads the programs of the file, once the command line's own options are read.
func (c *commandLine) parseAppFile() error {
	lines := c.appLines
	c.appLines = nil
	for _, line := range lines {
		if err := c.parsePrograms(line.words); err != nil {
			return fmt.Errorf("%s:%d: %w", c.appFile, line.number, err)
		}
	}
	return nil
}
