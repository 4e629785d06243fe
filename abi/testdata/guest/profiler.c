// A profiler, to be built as a shared library.
#include <mpi.h>
#include <stdio.h>

static int starts;

int MPI_Init_thread(int *argc, char ***argv, int level, int *provided) { return starts++, PMPI_Init_thread(argc, argv, level, provided); }
int MPI_Finalize(void) { return printf("starts: %d\n", starts), PMPI_Finalize(); }
