// Threads fill the partitions of a message while the main one waits for it.
#include "check.h"
#include <pthread.h>

enum { PARTS = 4, EACH = 30000 };
static int numbers[PARTS][EACH], round_number;
static MPI_Request request;

static void *fill(void *part) {
	int p = (intptr_t)part;
	for (int i = 0; i < EACH; i++)
		numbers[p][i] = round_number + p * EACH + i;
	p == 0 ? MPI_Pready(p, request) : p == 1 ? MPI_Pready_range(p, p, request) : MPI_Pready_list(1, &p, request);
	return NULL;
}

static void threads(void) {
	start_at(MPI_THREAD_MULTIPLE);
	if (rank == 0)
		MPI_Psend_init(numbers, PARTS, EACH, MPI_INT, 1, 3, WORLD, MPI_INFO_NULL, &request);
	else
		MPI_Precv_init(numbers, 3, PARTS * EACH / 3, MPI_INT, 0, 3, WORLD, MPI_INFO_NULL, &request);
	for (; round_number < 3; round_number++) {
		pthread_t fillers[PARTS];
		MPI_Status status;
		int arrived = 0, count;
		MPI_Start(&request);
		for (intptr_t p = 0; rank == 0 && p < PARTS; p++)
			pthread_create(&fillers[p], NULL, fill, (void *)p);
		while (rank == 1 && !arrived)
			MPI_Parrived(request, 2, &arrived);
		CHECK(rank == 0 || numbers[PARTS - 1][EACH - 1] == round_number + PARTS * EACH - 1);
		MPI_Wait(&request, &status), MPI_Get_count(&status, MPI_INT, &count);
		CHECK(rank == 0 || (count == PARTS * EACH && status.MPI_SOURCE == 0 && status.MPI_TAG == 3 && numbers[0][0] == round_number));
		for (int p = 0; rank == 0 && p < PARTS; p++)
			pthread_join(fillers[p], NULL);
	}
	MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
	CHECK(MPI_Pready(0, request) != MPI_SUCCESS);
	MPI_Request_free(&request);
}

int main(int argc, char **argv) {
	CASE(threads);
	return 2;
}
