package launch

import (
	"fmt"

	"github.com/ompi-go/ompi-go/internal/launch/node"
)

// Each host checks that it can preload our C library. A rank may still miss it, which only the way
// in which it joins the job can show. That is a fault if --abi has named an interface.

const whyNotPreloaded = "the program may have its MPI linked in statically or be setuid, " +
	"a wrapper may reset the environment, or LD_PRELOAD may name another MPI first"

// remoteLibrary returns the C library for other hosts. It travels when programs do.
func (w *world) remoteLibrary() (*node.Library, error) {
	if w.job.Library == nil || !w.ships() {
		return w.job.Library, nil
	}
	library, err := w.job.Library.Pack(w.programs, len(w.layout.Nodes))
	if err != nil {
		return nil, fmt.Errorf("--abi: cannot ship the library: %w", err)
	}
	return library, nil
}

// refuseOtherMPI ends the job, even with recovery, while the rank is still in MPI_Init.
func (s *supervisor) refuseOtherMPI(rank int) {
	reason := fmt.Sprintf("--abi: %s%s runs on another MPI library, not on ompi-go: %s", s.name(rank), s.where(s.ranks[rank].host), whyNotPreloaded)
	if !s.spawnFailed(s.worldOf(rank), reason) {
		s.fail(cause{code: failureCode, certainty: certain, rank: NoRank, reason: reason})
	}
}

// warnOfAbsentRanks speaks of a rank that never joined a job that succeeded, though --abi or its program shows an MPI.
// If it lost the preload, it ran on that MPI as a job of one.
func (s *supervisor) warnOfAbsentRanks() {
	if s.ending.cause != nil {
		return
	}
	checked := map[int]bool{} // programs
	for rank, state := range s.ranks[:s.size()] {
		program := s.layout.Programs[rank]
		if checked[program] || s.pmi.Status(rank).Joined {
			continue
		}
		if checked[program] = true; s.job.Library.Named() || s.size() > 1 && s.job.Library.KeepsTogether(s.programs[program]) {
			s.printer.announce(fmt.Sprintf(warningPrefix+"--abi: rank %d%s never called ompi-go's MPI_Init. If it uses MPI, it ran on another library: %s",
				rank, s.where(state.host), whyNotPreloaded))
			return
		}
	}
}
