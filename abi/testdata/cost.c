// cost [ROUNDS] prints the nanoseconds of the calls that have most to translate, on one rank. It is built for each interface.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { MANY = 64, BATCH = 250 };

static int x, y[MANY], k;
static MPI_Status status, statuses[MANY];
static MPI_Request request, requests[MANY];
static MPI_Win win;

static void comm_rank(void) { MPI_Comm_rank(MPI_COMM_WORLD, &k); }
static void get_count(void) { MPI_Get_count(&status, MPI_INT, &k); }
static void send(void) { MPI_Send(&x, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD); }
static void recv(void) { MPI_Recv(y, 1, MPI_INT, MPI_PROC_NULL, MPI_ANY_TAG, MPI_COMM_WORLD, &status); }
static void sendrecv(void) { MPI_Sendrecv(&x, 1, MPI_INT, 0, 0, y, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &status); }
static void isend(void) { MPI_Isend(&x, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &request); }
static void wait(void) { MPI_Wait(&request, &status); }
static void isend_wait(void) { isend(), wait(); }
static void allreduce(void) { MPI_Allreduce(MPI_IN_PLACE, y, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); }
static void put(void) { MPI_Put(&x, 1, MPI_INT, 0, 0, 1, MPI_INT, win); }
static void waitall_4(void) { MPI_Waitall(4, requests, MPI_STATUSES_IGNORE); }
static void statuses_4(void) { MPI_Waitall(4, requests, statuses); }
static void waitall_64(void) { MPI_Waitall(MANY, requests, MPI_STATUSES_IGNORE); }
static void statuses_64(void) { MPI_Waitall(MANY, requests, statuses); }

int main(int argc, char **argv) {
#define CALL(name) {#name, name}
	struct call { const char *name; void (*run)(void); double best; } calls[] = {
		CALL(comm_rank), CALL(get_count), CALL(send), CALL(recv), CALL(sendrecv), CALL(isend_wait), CALL(wait), CALL(allreduce), CALL(put),
		CALL(waitall_4), CALL(statuses_4), CALL(waitall_64), CALL(statuses_64),
	}, *end = calls + sizeof calls / sizeof *calls;
	int rounds = argc > 1 ? atoi(argv[1]) : 1000, *memory;
	MPI_Init(&argc, &argv);
	MPI_Win_allocate(sizeof x, sizeof x, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
	MPI_Win_lock_all(0, win);
	for (int i = 0; i < MANY; i++)
		requests[i] = MPI_REQUEST_NULL;
	for (int round = 0; round < rounds; round++) // each call's rounds are spread out, so that some meet a quiet processor
		for (struct call *c = calls; c < end; c++) {
			double start = MPI_Wtime();
			for (int i = 0; i < BATCH; i++)
				c->run();
			double took = MPI_Wtime() - start;
			c->best = !round || took < c->best ? took : c->best;
		}
	for (struct call *c = calls; c < end; c++)
		printf("%-12s %7.1f\n", c->name, c->best * 1e9 / BATCH);
	MPI_Win_unlock_all(win);
	MPI_Win_free(&win);
	return MPI_Finalize();
}
