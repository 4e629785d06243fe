package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/components/coll/tuned"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/launch/place"
)

// The kinds of file that --check reads.
const (
	parameterFile = "parameters"
	hostfile      = "hostfile"
	rankfile      = "rankfile"
	rulesFile     = "rules"
)

var firstLines = []struct {
	kind string
	*regexp.Regexp
}{
	{rulesFile, regexp.MustCompile(`^(\{|rule-file-version|\d+(\s|$))`)},
	{rankfile, regexp.MustCompile(`(?i)^rank\s*\d+\s*=`)},
	{hostfile, regexp.MustCompile(`^(\[[\w:.%]*:[\w:.%]*\]|[\w+][\w.@:%-]*\w|\w)(:\d+)?,?(\s+\d+)?(\s+[\w-]+\s*=\s*\S*)*$`)},
}

// kindOf tells a file's kind by its first line.
func kindOf(path string) string {
	kind, enough := parameterFile, errors.New("one line tells")
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // a pipe can be read only once
		return kind
	}
	_ = place.ReadLines("file", path, func(_, line string) error { // The check itself reports what cannot be read.
		for _, first := range firstLines {
			if first.MatchString(line) && !strings.HasPrefix(line, "export ") {
				kind = first.kind
				break
			}
		}
		return enough
	})
	return kind
}

func (c *fileCheck) add(warnings []string, err error) {
	if c.Warnings = append(c.Warnings, warnings...); err != nil {
		c.Errors = append(c.Errors, strings.Split(err.Error(), "\n")...)
	}
}

// checkOther reads a file that holds no parameters.
func (c *fileCheck) checkOther() {
	switch c.Kind {
	case hostfile:
		file, err := place.ReadFile(c.File)
		c.add(file.Warnings, err)
	case rankfile:
		_, err := place.ReadRankfile(c.File, false)
		c.add(nil, err)
	case rulesFile:
		c.add(tuned.CheckRules(c.File))
	}
}

// checkNamedFiles reads the rules file, the hostfile and the rankfile that the parameters name.
func (c *fileCheck) checkNamedFiles(config *core.Config) {
	if rules, _ := config.Params.Lookup(tuned.RulesParameter); rules.Value != "" {
		warnings, err := tuned.CheckRules(rules.Value)
		if err != nil {
			err = fmt.Errorf("%s: %w", tuned.RulesParameter, err)
		}
		c.add(warnings, err)
	}
	if hosts := config.Launch.Hosts; hosts.DefaultFile != "" {
		_, file, err := hosts.ReadDefaultFile(func(string) string { return "" })
		c.add(file.Warnings, err)
	}
	if placement := config.Launch.Placement; placement.Check() == nil { // or else that has been reported
		_, err := placement.Policy([]place.Host{{Name: place.Localhost}})
		c.add(nil, err)
	}
}

// checkTransports finds out whether a BTL is left, if shm and tcp, which every host has, are both excluded.
func (c *fileCheck) checkTransports(config *core.Config, environ []string) {
	if slices.ContainsFunc(config.BTLs.Statuses(), func(btl registry.Status) bool {
		return !btl.Excluded && (btl.Name == "shm" || btl.Name == "tcp")
	}) {
		return
	}
	if _, err := openAll(rankSources(config, environ)); errors.Is(err, core.ErrNoTransport) {
		c.add(nil, err)
	}
}
