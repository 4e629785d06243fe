package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/internal/launch"
	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/launch/plm"
	"github.com/ompi-go/ompi-go/params/mca"
)

// A commandLine is the arguments as written. The flag package cannot read them: --mca takes two
// values, and each program of "A : B" has options of its own.
type commandLine struct {
	job           launch.Job // without its programs and settings
	sources       mca.Sources
	overrides     []func(*plm.Settings)
	placement     place.Directives // for all programs
	sharedEnv     []string
	pidFile       string
	abi           string // the binary interface that the user has named
	help, version bool
	warnings      []string

	appFile  string
	appLines []appLine // until they are parsed

	parts []part
	part  part // the one being read
}

// A part is one program and its options.
type part struct {
	args            []string
	ranks           int
	hosts, hostfile []place.Host
	placement       place.Directives
	env             []string
	dir, path       string
}

func parse(args []string) (*commandLine, error) {
	c := &commandLine{}
	return c, c.parsePrograms(args)
}

func (c *commandLine) parsePrograms(args []string) (err error) {
	for {
		for len(c.parts) > 0 && (len(args) == 0 || args[0] == ":") { // Scripts that list programs in a loop leave a colon over.
			if len(args) == 0 {
				return nil
			}
			args = args[1:]
		}
		for len(args) > 0 && strings.HasPrefix(args[0], "-") && args[0] != "--" {
			option := args
			if args, err = c.readOption(args); err != nil || c.help || c.version {
				return err
			}
			if len(args) == 0 && len(option) > 1 && c.appLines == nil { // a value left out makes the option swallow the program
				return fmt.Errorf("no program to run after the option %q: try mpirun-go -n 4 PROGRAM, or mpirun-go --help",
					strings.Join(option, " "))
			}
		}
		if c.appLines != nil {
			if len(args) > 0 {
				return fmt.Errorf("%s names the programs, so %q cannot follow it", c.appFile, args[0])
			}
			return c.parseAppFile()
		}
		if len(args) > 0 && args[0] == "--" {
			args = args[1:]
		}
		end := slices.Index(args, ":")
		if end < 0 {
			end = len(args)
		}
		if end == 0 || args[0] == "" {
			return errors.New("no program to run: try mpirun-go -n 4 PROGRAM, or mpirun-go --help")
		}
		c.part.args = args[:end]
		c.parts, c.part = append(c.parts, c.part), part{}
		if end == len(args) {
			return nil
		}
		args = args[end+1:]
	}
}

func findOption(name string) (option, bool) {
	for _, o := range options() {
		if slices.Contains(strings.Fields(o.names), name) {
			return o, true
		}
	}
	return option{}, false
}

// completeOption finds the one option that has a name with this start. Open MPI 5 lets long options be cut short.
func completeOption(start string) (option, bool) {
	const shortest = 4
	found := slices.DeleteFunc(options(), func(o option) bool { return !strings.Contains(" "+o.names, " "+start) })
	if len(found) != 1 || len(start) < shortest || strings.Contains(start, " ") {
		return option{}, false
	}
	return found[0], true
}

// readOption applies the option that args starts with, and returns the arguments after it.
func (c *commandLine) readOption(args []string) ([]string, error) {
	written, attached, hasAttached := strings.Cut(args[0], "=")
	o, known := findOption(strings.TrimPrefix(written[1:], "-"))
	if start, long := strings.CutPrefix(written, "--"); long && !known {
		o, known = completeOption(start)
	}
	if !known {
		return nil, fmt.Errorf("unknown option %s: mpirun-go --help lists the options", written)
	}
	rest, count := args[1:], len(strings.Fields(o.values))
	if hasAttached {
		if count == 0 {
			return nil, fmt.Errorf("%s takes no value", written)
		}
		rest = append([]string{attached}, rest...)
	}
	if o.values == variableValues && len(rest) > 0 {
		rest = append(strings.SplitN(rest[0], "=", 2), rest[1:]...)
	}
	if len(rest) < count {
		return nil, fmt.Errorf("%s needs %s after it", written, o.values)
	}
	if err := o.apply(c, rest[:count]); err != nil {
		return nil, fmt.Errorf("%s: %w", written, err)
	}
	return rest[count:], nil
}
