// Command mpirun-go starts the ranks of an MPI job, on this host or through ssh on others.
//
//	mpirun-go -n 4 [OPTION]... PROGRAM [ARG]...
//
// PROGRAM is an executable, or a Go package to build first. Run mpirun-go --help for the options.
package main

import (
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/ompi-go/ompi-go/internal/launch"
	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/launch/plm"
	"github.com/ompi-go/ompi-go/params"
)

const usageCode = 2

func main() {
	err := run(os.Args[1:])
	if err != nil && err.Error() != "" {
		fmt.Fprintln(os.Stderr, "mpirun-go:", err)
	}
	os.Exit(launch.ExitCode(err))
}

func run(args []string) error {
	if slices.Equal(args, []string{node.AgentFlag}) {
		return node.ServeAgent(os.Stdin, os.Stdout)
	}
	line, err := parse(args)
	switch {
	case err != nil:
		return &launch.Failure{Code: usageCode, Text: err.Error()}
	case line.help:
		_, err = fmt.Print(usage())
		return err
	case line.version:
		_, err = fmt.Println("mpirun-go (ompi-go)", version())
		return err
	}
	job, err := line.resolve()
	if err != nil {
		return err
	}
	warn(line.warnings)
	if err := configure(&job, line.sources); err != nil {
		return err
	}
	return launch.Run(job)
}

// configure judges the parameters here, so that a bad one is reported once and not by every rank.
func configure(job *launch.Job, sources params.Sources) error {
	sources.Environ, sources.Launcher = append(os.Environ(), job.Programs[0].Env...), true
	set, err := params.Load(sources)
	if err != nil {
		return err
	}
	job.Settings = plm.Declare(set)
	if err := set.Err(); err != nil {
		return err
	}
	warn(set.Warnings())
	exported := set.Export()
	for i := range job.Programs {
		job.Programs[i].Env = slices.Concat(exported, job.Programs[i].Env)
	}
	return nil
}

func warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "mpirun-go: warning:", warning)
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(unknown)"
}
