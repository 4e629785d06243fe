package rte

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/internal/rte/inherit"
	"github.com/ompi-go/ompi-go/internal/rte/pmix"
)

func takenValue(environ []string) string {
	return strconv.Itoa(os.Getpid()) + "," + launchName(environ)
}

// launchName changes when a rank's child is itself a launcher that starts processes anew.
func launchName(environ []string) string {
	env := func(name string) string { return inherit.Getenv(environ, name) }
	return env("SLURM_JOB_ID") + "." + env("SLURM_STEP_ID") + "." + env("PMIX_NAMESPACE")
}

// taken reports whether a rank has used the launcher's variables, and whether that rank is this process.
func taken(environ []string) (used, here bool) {
	pid, launch, ok := strings.Cut(inherit.Getenv(environ, inherit.TakenVariable), ",")
	here = ok && pid == strconv.Itoa(os.Getpid())
	return here || ok && launch == launchName(environ), here
}

// checkAlone keeps N processes of a launcher that no component serves from becoming N jobs of one.
func checkAlone(environ []string, refusals string) error {
	env := func(name string) string { return inherit.Getenv(environ, name) }
	several := func(name string) bool { return env(name) != "" && env(name) != "1" }
	switch used, here := taken(environ); {
	case here:
		return errors.New("this process has already joined its job, and a launcher lets it join only once")
	case used:
	// A batch script has SLURM_NTASKS too, but only what srun starts has a step.
	case several("SLURM_STEP_NUM_TASKS"), isSlurmStep(env("SLURM_STEP_ID")) && env("SLURM_STEP_NUM_TASKS") == "" && several("SLURM_NTASKS"):
		return fmt.Errorf("the ranks that srun has started cannot find each other (%s): use srun --mpi=pmi2, or --mpi=pmix", refusals)
	case several("OMPI_COMM_WORLD_SIZE"), several("PMI_SIZE"),
		pmix.Offered(environ) && env("OMPI_COMM_WORLD_SIZE") != "1" && env("SLURM_STEP_NUM_TASKS") != "1":
		return fmt.Errorf("the ranks that the launcher has started cannot find each other (%s): use mpirun-go", refusals)
	}
	return nil
}

// isSlurmStep is false for the batch and interactive pseudo-steps, whose numbers are near 2^32.
func isSlurmStep(id string) bool {
	_, err := strconv.ParseUint(id, 10, 31)
	return err == nil
}
