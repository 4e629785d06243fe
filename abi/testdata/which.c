// Prints the first word of the name of the MPI library that it runs on.
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
	char name[MPI_MAX_LIBRARY_VERSION_STRING];
	int length;
	MPI_Init(&argc, &argv);
	MPI_Barrier(MPI_COMM_WORLD);
	MPI_Get_library_version(name, &length);
	puts(strtok(name, " "));
	return MPI_Finalize();
}
