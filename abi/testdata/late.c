// Rank 1 is late for a collective, and rank 0 for a message. With an argument, rank 1 then fails.
#include <mpi.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static void exchange(int other) {
	double in[2], out[2] = {0};
	MPI_Request requests[2];
	MPI_Irecv(in, 2, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, requests);
	MPI_Isend(out, 2, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, requests + 1);
	MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char **argv) {
	int rank, all[2];
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Pcontrol(1);
	MPI_Pcontrol(100, "halo <&>");
	for (int i = 0; i < 2000; i++) {
		if (rank == 0 && i == 1500)
			usleep(500000);
		exchange(1 - rank);
	}
	MPI_Pcontrol(-100, "halo <&>");
	if (rank == 1)
		usleep(500000);
	if (rank == 1 && argc > 1)
		strcmp(argv[1], "abort") ? raise(SIGKILL) : MPI_Abort(MPI_COMM_WORLD, 3);
	MPI_Allgather(&rank, 1, MPI_INT, all, 1, MPI_INT, MPI_COMM_WORLD);
	// Amid so many short calls, the long one is only counted at first.
	static char sent[1 << 20], received[2 << 20];
	for (int i = 0; i < 1025; i++) {
		int n = i == 1000 ? sizeof sent : 1024;
		MPI_Allgatherv(sent, n, MPI_BYTE, received, (int[]){n, n}, (int[]){0, n}, MPI_BYTE, MPI_COMM_WORLD);
	}
	MPI_Finalize();
	return 0;
}
