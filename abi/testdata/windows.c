/* Large windows that are freed must give their addresses back at once, and one that is never freed must keep its data. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

enum { SIZE = 64 << 20, ROUNDS = 40 };

static long address_space(void) {
	long pages = 0;
	FILE *f = fopen("/proc/self/statm", "r");
	fscanf(f, "%ld", &pages);
	fclose(f);
	return pages * getpagesize();
}

/* Small windows may get the memory of freed ones: zeroed, and never that of one which is open. */
static int small_windows_wrong(int rank, int size) {
	enum { OPEN = 24 };
	int wrong = 0, *base[OPEN], count[OPEN];
	MPI_Win win[OPEN];
	MPI_Comm comms[3] = {MPI_COMM_WORLD};
	MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, comms + 1);
	MPI_Comm_split(MPI_COMM_WORLD, rank == size - 1, 0, comms + 2);
	for (int round = 0; round < 12; round++) {
		int open = round % 4 ? 3 : OPEN;
		for (int w = 0; w < open; w++) {
			MPI_Comm comm = comms[(w + round / 6) % 3];
			count[w] = 1 + (w + round / 3) * 677 % 5000;
			MPI_Win_allocate(count[w] * sizeof(int), sizeof(int), MPI_INFO_NULL, comm, base + w, win + w);
			for (int i = 0; i < count[w]; i++) wrong += base[w][i] != 0, base[w][i] = w + 1;
			MPI_Barrier(comm);
			MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win[w]);
			MPI_Put(&(int){w + 1}, 1, MPI_INT, 0, 0, 1, MPI_INT, win[w]);
			MPI_Win_unlock(0, win[w]);
			MPI_Barrier(comm);
		}
		for (int w = 0; w < open; w++) {
			for (int i = 0; i < count[w]; i++) wrong += base[w][i] != w + 1;
			MPI_Win_free(win + w);
		}
	}
	return wrong;
}

int main(int argc, char **argv) {
	int rank, size, got;
	int *base;
	MPI_Win win;
	MPI_Comm node;
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);

	/* The runtime may take addresses for a new thread at any time, so count the rounds that lose some. */
	int leaks = 0, wrong = small_windows_wrong(rank, size);
	for (int round = 0; round < ROUNDS; round++) {
		if (round % 2) {
			MPI_Win_allocate_shared(SIZE, sizeof(int), MPI_INFO_NULL, node, &base, &win);
		} else {
			MPI_Win_allocate(SIZE, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win);
		}
		wrong += base[0] != 0;
		base[0] = round + 1;
		MPI_Win_fence(0, win);
		MPI_Get(&got, 1, MPI_INT, round % 2 ? 0 : (rank + 1) % size, 0, 1, MPI_INT, win);
		MPI_Win_fence(0, win);
		wrong += got != round + 1;
		long during = address_space();
		MPI_Win_free(&win);
		leaks += during - address_space() < SIZE / 2;
		MPI_Barrier(MPI_COMM_WORLD); /* so that the next window's memory arrives only now */
	}

	MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win);
	base[0] = 42;
	MPI_Finalize();
	if (leaks > ROUNDS / 4) printf("%d windows kept their addresses\n", leaks);
	printf("rank %d: %d wrong, kept %d\n", rank, wrong, base[0]);
	return 0;
}
