// Command mpirun-go starts the ranks of an MPI job, on this host or through ssh on others.
//
//	mpirun-go -n 4 [OPTION]... PROGRAM [ARG]...
//
// PROGRAM is an executable, or a Go package to build first. Run mpirun-go --help for the options.
package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/launch"
	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/launch/stdio"
	"github.com/ompi-go/ompi-go/internal/prefix"
	"github.com/ompi-go/ompi-go/internal/version"
	"github.com/ompi-go/ompi-go/params/mca"
)

const usageCode = 2

func main() {
	err := run(os.Args[1:])
	if err != nil && err.Error() != "" {
		fmt.Fprintln(stdio.Err, "mpirun-go:", err)
	}
	os.Exit(launch.ExitCode(err))
}

func run(args []string) error {
	if err := prefix.Configure(prefix.OfCommand()); err != nil {
		return err
	}
	if slices.Equal(args, []string{node.AgentFlag}) {
		return node.ServeAgent(stdio.In, stdio.Out)
	}
	line, err := parse(args)
	switch {
	case err != nil:
		return &launch.Failure{Code: usageCode, Text: err.Error()}
	case line.help:
		_, err = fmt.Fprint(stdio.Out, usage())
		return err
	case line.version:
		_, err = fmt.Fprintln(stdio.Out, "mpirun-go (ompi-go)", version.String())
		return err
	}
	launched, err := line.resolve()
	if err != nil {
		return err
	}
	warn(line.warnings)
	if err := configure(&launched, line.sources); err != nil {
		return err
	}
	if err := offerLibrary(&launched, line.abi); err != nil {
		return err
	}
	return launch.Run(launched)
}

// configure judges the parameters here, so that a bad one is reported once and not by every rank.
// Each program may have variables of its own.
func configure(launched *launch.Job, sources mca.Sources) error {
	var warnings []string
	sources.Launcher = true
	for i := range launched.Programs {
		program := &launched.Programs[i]
		sources.Environ = append(os.Environ(), program.Env...)
		config, err := core.Configure(sources)
		if err != nil {
			return err
		}
		if i == 0 {
			launched.Settings = config.Launch
		}
		for _, warning := range config.Params.Warnings() {
			if !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
		program.Env = slices.Concat(config.Params.Export(), program.Env)
	}
	warn(warnings)
	return nil
}

func warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(stdio.Err, "mpirun-go: warning:", warning)
	}
}
