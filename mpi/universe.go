package mpi

// AppNum returns which program of "mpirun-go A : B" this rank runs, counted
// from 0. It is MPI_APPNUM. It reports false if the launcher does not tell, as
// srun does not, if there is no launcher, and after Finalize.
func (s *Session) AppNum() (int, bool) {
	if s.usable() != nil {
		return 0, false
	}
	return s.instance.AppNum()
}

// UniverseSize returns how many ranks the job's hosts have room for: under
// mpirun-go their slots, or the size of the job if that is more. It is
// MPI_UNIVERSE_SIZE. It reports false if the launcher does not tell, as Hydra
// without -usize does not, if there is no launcher, and after Finalize.
func (s *Session) UniverseSize() (int, bool) {
	if s.usable() != nil {
		return 0, false
	}
	return s.instance.UniverseSize()
}
