// Command ompi-info-go shows the components and parameters of ompi-go, as
// ompi_info does for Open MPI, and explains where each value came from and why
// each component is chosen or not. Run ompi-info-go --help for the options.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/prefix"
	"github.com/ompi-go/ompi-go/internal/version"
)

func main() {
	if err := prefix.Configure(prefix.OfCommand()); err != nil {
		fmt.Fprintln(os.Stderr, "ompi-info-go:", err)
		os.Exit(1)
	}
	os.Exit(run(os.Args[1:], os.Environ(), os.Stdout, os.Stderr))
}

// A report is the answer to one question. Its fields are its JSON form.
type report interface {
	writeText(w *bytes.Buffer)
}

// command is one run.
type command struct {
	options
	stderr io.Writer
}

// run returns the exit code: 1 for a bad command line or configuration.
func run(args, environ []string, stdout, stderr io.Writer) int {
	c := command{stderr: stderr}
	var r report
	err := c.parse(args)
	if err == nil {
		c.sources.Environ = environ
		r, err = c.answer()
	}
	if r != nil {
		err = errors.Join(err, c.print(stdout, r))
	}
	if err != nil {
		_, _ = fmt.Fprintln(stderr, "ompi-info-go:", err)
		return 1
	}
	return 0
}

// answer may return a report together with an error that it helps to understand.
func (c *command) answer() (report, error) {
	switch c.question {
	case askHelp:
		return plainText(usage()), nil
	case askVersion:
		return versionReport{version.String()}, nil
	case askExplain:
		return c.explain()
	case askCheck:
		return c.check()
	case askSelect:
		return c.selection()
	default:
		return c.list()
	}
}

func (c *command) print(w io.Writer, r report) error {
	var out bytes.Buffer
	_, isHelp := r.(plainText)
	lines, hasLines := r.(interface{ writeParsable(w *bytes.Buffer) })
	switch {
	case c.format == formatJSON && !isHelp:
		encoder := json.NewEncoder(&out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(r); err != nil {
			return err
		}
	case c.format == formatParsable && hasLines:
		lines.writeParsable(&out)
	default:
		r.writeText(&out)
	}
	_, err := out.WriteTo(w)
	return err
}

// configure is core.Configure, with the warnings printed.
func (c *command) configure() (*core.Config, error) {
	config, err := core.Configure(c.sources)
	if config != nil {
		for _, warning := range config.Params.Warnings() {
			c.warn(warning)
		}
	}
	return config, err
}

func (c *command) warn(text string) { _, _ = fmt.Fprintln(c.stderr, "ompi-info-go: warning:", text) }

type plainText string

func (t plainText) writeText(w *bytes.Buffer) { w.WriteString(string(t)) }

type versionReport struct {
	Version string `json:"version"`
}

func (v versionReport) writeText(w *bytes.Buffer) { fmt.Fprintf(w, "ompi-go v%s\n", v.Version) }

func (v versionReport) writeParsable(w *bytes.Buffer) {
	fmt.Fprintf(w, "ompi:version:full:%s\n", v.Version)
}
