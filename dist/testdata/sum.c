// Rank 0 prints the first word of its MPI's name, and the number of ranks. It is C and C++, and needs the standard's header.
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
	char name[MPI_MAX_LIBRARY_VERSION_STRING];
	int rank, length, ranks = MPI_ABI_VERSION;
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Allreduce(MPI_IN_PLACE, &ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
	MPI_Get_library_version(name, &length);
	if (rank == 0)
		printf("%s %d\n", strtok(name, " "), ranks);
	return MPI_Finalize();
}
