package cmpi

// MPICH's constants that this package has no use for. The other interfaces must translate them all the same.
const (
	MPI_ERR_ERRHANDLER           = 80
	MPIX_ERR_PROC_FAILED_PENDING = 102
	MPI_WIN_SEPARATE             = 1
	MPI_COMBINER_VALUE_INDEX     = 20
)
