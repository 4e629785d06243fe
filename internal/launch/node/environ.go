package node

import (
	"strconv"

	"github.com/ompi-go/ompi-go/internal/rte/control"
)

// rankEnv returns the variables that tell the host's rank of a given index where it is.
func (s *Spec) rankEnv(local int) []string {
	entry := func(name string, value int) string { return name + "=" + strconv.Itoa(value) }
	env := []string{
		entry("PMI_RANK", s.Ranks[local].Rank),
		entry("PMI_SIZE", s.Job.Size),
		entry("OMPI_COMM_WORLD_RANK", s.Ranks[local].Rank),
		entry("OMPI_COMM_WORLD_SIZE", s.Job.Size),
		entry("OMPI_COMM_WORLD_LOCAL_RANK", local),
		entry("OMPI_COMM_WORLD_LOCAL_SIZE", len(s.Ranks)),
		entry("OMPI_COMM_WORLD_NODE_RANK", local),
		entry("OMPI_UNIVERSE_SIZE", s.Job.Universe),
		// Hydra's, which MPICH and many scripts read.
		entry("MPI_LOCALRANKID", local),
		entry("MPI_LOCALNRANKS", len(s.Ranks)),
	}
	if s.OneHost {
		env = append(env, control.OneHostVariable+"=1")
	}
	if s.Job.Parent != "" {
		env = append(env, "PMI_SPAWNED=1")
	}
	return env
}
