// Command mpirun-go starts the ranks of an MPI job, on this host or, through ssh or Slurm, on others.
//
//	mpirun-go -n 4 [OPTION]... PROGRAM [ARG]...
//
// PROGRAM is an executable, or a Go package to build first. Run mpirun-go --help for the options.
package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/ompi-go/ompi-go/internal/launch"
	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/launch/stdio"
	"github.com/ompi-go/ompi-go/internal/prefix"
	"github.com/ompi-go/ompi-go/internal/version"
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
	launched, err := line.resolve(os.Environ())
	if err != nil {
		return err
	}
	for _, warning := range line.warnings {
		launched.Warn(warning)
	}
	if err := offerLibrary(&launched, line.abi); err != nil {
		return err
	}
	if err := reportPID(line.pidFile); err != nil {
		return fmt.Errorf("--report-pid: %w", err)
	}
	return launch.Run(launched)
}

func reportPID(path string) (err error) {
	switch line := fmt.Appendln(nil, os.Getpid()); path {
	case "":
	case "-":
		_, err = stdio.Out.Write(line)
	case "+":
		_, err = stdio.Err.Write(line)
	default:
		err = os.WriteFile(path, line, 0o666) //nolint:gosec // The umask decides, as for the shell's files.
	}
	return err
}
