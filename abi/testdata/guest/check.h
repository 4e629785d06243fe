// What the programs of this folder share. Each runs the case that its first argument names.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define CHECK(holds) ((holds) ? (void)0 : (fprintf(stderr, "line %d: not %s\n", __LINE__, #holds), _Exit(1)))
#define CASE(name) if (!strcmp(argv[1], #name)) return name(), MPI_Finalize(), puts("ok"), 0

static int rank, size;

static inline void start_at(int level) {
	MPI_Init_thread(NULL, NULL, level, &level);
	MPI_Comm_rank(WORLD, &rank), MPI_Comm_size(WORLD, &size);
}

static inline void start(void) { start_at(MPI_THREAD_SINGLE); }

// all reports whether every rank says yes.
static inline int all(MPI_Comm comm, int yes) {
	MPI_Allreduce(MPI_IN_PLACE, &yes, 1, MPI_INT, MPI_LAND, comm);
	return yes;
}
