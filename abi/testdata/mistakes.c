// Makes the mistake that its argument names, on two ranks. Its messages are short, so that C would queue them.
#include <mpi.h>
#include <string.h>
#include <sys/mman.h>

int main(int argc, char **argv) {
	int rank, provided, x = 0, y = 0, *base;
	MPI_Request r[2];
	MPI_Comm world = MPI_COMM_WORLD;
	MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
	MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN);
	MPI_Comm_rank(world, &rank);
	int peer = 1 - rank;
	if (!strcmp(argv[1], "reuse") || !strcmp(argv[1], "freed")) { // after the message has arrived, but before the wait
		int *outbox = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		MPI_Isend(outbox, 1, MPI_INT, peer, 0, world, r);
		MPI_Recv(&y, 1, MPI_INT, peer, 0, world, MPI_STATUS_IGNORE);
		MPI_Barrier(world);
		argv[1][0] == 'r' ? ++*outbox : mprotect(outbox, 4096, PROT_NONE);
		MPI_Wait(r, MPI_STATUS_IGNORE);
	} else if (!strcmp(argv[1], "one-inbox")) {
		MPI_Irecv(&x, 1, MPI_INT, peer, 0, world, r);
		MPI_Irecv(&x, 1, MPI_INT, peer, 1, world, r + 1);
	} else if (!strcmp(argv[1], "type")) {
		MPI_Sendrecv(&x, 1, MPI_INT, peer, 0, &y, 1, MPI_FLOAT, peer, 0, world, MPI_STATUS_IGNORE);
	} else if (!strcmp(argv[1], "send-first")) {
		MPI_Send(&x, 1, MPI_INT, peer, 0, world);
		MPI_Recv(&y, 1, MPI_INT, peer, 0, world, MPI_STATUS_IGNORE);
	} else if (!strcmp(argv[1], "put")) { // which C would do by itself
		MPI_Win win;
		MPI_Win_allocate(sizeof x, sizeof x, MPI_INFO_NULL, world, &base, &win);
		MPI_Win_lock_all(0, win);
		MPI_Put(&x, 1, MPI_INT, peer, 0, 1, MPI_INT, win);
		x++;
		MPI_Win_flush(peer, win);
	} else { // none: the answer shows that the buffer of a freed request is the program's again
		MPI_Isend(&x, 1, MPI_INT, peer, 0, world, r);
		MPI_Request_free(r);
		MPI_Recv(&y, sizeof y, MPI_BYTE, peer, 0, world, MPI_STATUS_IGNORE);
		MPI_Barrier(world);
		MPI_Sendrecv(&y, 1, MPI_INT, peer, 0, &x, 1, MPI_INT, peer, 0, world, MPI_STATUS_IGNORE);
	}
	MPI_Finalize();
	return 0;
}
