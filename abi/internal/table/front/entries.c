// The functions that are written in C, and are the same in every binary interface.

// A profiler defines the MPI_ name, and calls the PMPI_ one.
#define ENTRY(result, name, parameters) \
	result name parameters __attribute__((weak, alias("P" #name))); \
	result P##name parameters

// MPICH has variables for these three. Package cmpi knows them by their values.
enum { UNWEIGHTED = 2, WEIGHTS_EMPTY = 3, ALL_HANDLES = 1 };

static double seconds(int (*ask)(clockid_t, struct timespec *)) {
	struct timespec t;
	ask(CLOCK_MONOTONIC, &t);
	return t.tv_sec + t.tv_nsec * 1e-9;
}

ENTRY(double, MPI_Wtime, (void)) { return seconds(clock_gettime); }
ENTRY(double, MPI_Wtick, (void)) { return seconds(clock_getres); }
ENTRY(long, MPI_Aint_add, (long base, long displacement)) { return (unsigned long)base + displacement; }
ENTRY(long, MPI_Aint_diff, (long a, long b)) { return (unsigned long)a - b; }

ENTRY(int, MPI_Pcontrol, (int level, ...)) {
	va_list rest;
	va_start(rest, level);
	mark_region(level, rest);
	va_end(rest);
	return 0;
}

ENTRY(int, MPIX_Query_cuda_support, (void)) { return 0; }
