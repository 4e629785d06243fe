package node

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/internal/rte/control"
	"github.com/ompi-go/ompi-go/internal/rte/inherit"
)

// withHostEnv returns p with the variables that all programs of the host get.
func (s *Spec) withHostEnv(p Program) Program {
	p.Env = slices.Concat(slices.DeleteFunc(slices.Clone(s.Env), ofOuterJob), p.Env)
	if s.Prefix == "" {
		return p
	}
	for name, folder := range map[string]string{"PATH": "bin", "LD_LIBRARY_PATH": "lib"} {
		list := filepath.Join(s.Prefix, folder) + ":" + inherit.Getenv(slices.Concat(os.Environ(), p.Env), name)
		p.Env = append(p.Env, name+"="+strings.TrimSuffix(list, ":"))
	}
	return p
}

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
