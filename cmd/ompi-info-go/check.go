package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/conf"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/rte/inherit"
	"github.com/ompi-go/ompi-go/params/mca"
)

// checks answer --check.
type checks []fileCheck

type fileCheck struct {
	File     string       `json:"file"`
	Kind     string       `json:"kind"`
	Used     int          `json:"used"` // settings that take effect
	Errors   []string     `json:"errors"`
	Warnings []string     `json:"warnings"`
	Unused   []unusedLine `json:"unused"`
}

type unusedLine struct {
	Line   int    `json:"line"`
	Name   string `json:"name"`
	Value  string `json:"value"`
	Reason string `json:"reason"`

	text string
}

// check fails on what would stop a job on any host, or would leave it no transport on this one.
func (c *command) check() (report, error) {
	var all checks
	var bad []string
	for _, file := range c.subjects {
		if _, err := os.Stat(file); err != nil && !slices.Contains(conf.Profiles(), file) {
			return nil, err
		}
		result := c.checkFile(file)
		if all = append(all, result); len(result.Errors) > 0 {
			bad = append(bad, file)
		}
	}
	if bad != nil {
		return all, fmt.Errorf("no job would start with %s", strings.Join(bad, " or "))
	}
	return all, nil
}

// checkFile loads the file alone, so that no other source hides a bad value in it.
func (c *command) checkFile(file string) fileCheck {
	result := fileCheck{File: file, Kind: kindOf(file), Errors: []string{}, Warnings: []string{}, Unused: []unusedLine{}}
	if result.Kind != parameterFile {
		result.checkOther()
		return result
	}
	sources := mca.Sources{
		TuneFiles: []string{file},
		Checking:  true,
		Environ:   []string{"HOME=" + inherit.Getenv(c.sources.Environ, "HOME"), "OMPI_MCA_mca_base_param_files=none"},
	}
	config, err := core.Configure(sources)
	if result.add(nil, err); config == nil {
		return result
	}
	for _, p := range config.Params.Parameters() {
		if p.Origin.File != "" {
			result.Used++
		}
	}
	unused := map[string]bool{}
	for _, u := range config.Params.Unused() {
		a, text := u.Assignment, fmt.Sprintf("%v: %s", u.Assignment, u.Reason)
		result.Unused, unused[text] = append(result.Unused, unusedLine{a.Origin.Line, a.Name, a.Value, u.Reason, text}), true
	}
	for _, warning := range config.Params.Warnings() {
		if !unused[warning] {
			result.Warnings = append(result.Warnings, warning)
		}
	}
	result.checkNamedFiles(config)
	result.checkTransports(config, sources.Environ)
	return result
}

func (all checks) writeText(w *bytes.Buffer) {
	for _, c := range all {
		for _, text := range c.Errors {
			fmt.Fprintln(w, "error:", text)
		}
		for _, text := range c.Warnings {
			fmt.Fprintln(w, "warning:", text)
		}
		for _, u := range c.Unused {
			fmt.Fprintln(w, "unused:", u.text)
		}
		if c.Kind != parameterFile {
			fmt.Fprintf(w, "%s: %s, warnings %d, errors %d\n", c.File, c.Kind, len(c.Warnings), len(c.Errors))
			continue
		}
		fmt.Fprintf(w, "%s: settings %d, unused %d, warnings %d, errors %d\n", c.File, c.Used, len(c.Unused), len(c.Warnings), len(c.Errors))
	}
}
