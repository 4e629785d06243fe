// The variables that MPICH exports, and the functions that never need Go.

// A profiler defines the MPI_ name, and calls the PMPI_ one.
#define ENTRY(result, name, parameters) \
	result name parameters __attribute__((weak, alias("P" #name))); \
	result P##name parameters

// Package cmpi knows these two by their values.
int *const MPI_UNWEIGHTED = (int *)2, *const MPI_WEIGHTS_EMPTY = (int *)3;

// MPICH's Fortran library sets the first two, and knows the next two by their addresses.
void *MPI_F_STATUS_IGNORE, *MPI_F_STATUSES_IGNORE;
MPI_Status MPIR_F08_MPI_STATUS_IGNORE_OBJ, MPIR_F08_MPI_STATUSES_IGNORE_OBJ[1];
MPI_Status *MPI_F08_STATUS_IGNORE = &MPIR_F08_MPI_STATUS_IGNORE_OBJ, *MPI_F08_STATUSES_IGNORE = MPIR_F08_MPI_STATUSES_IGNORE_OBJ;
int MPIR_fortran_true = 1, MPIR_fortran_false = 0;

void *const MPI_T_PVAR_ALL_HANDLES = (void *)1;

// MPI_COMM_DUP_FN and its kin.
int MPIR_Dup_fn(int object, int key, void *extra, void *value, void **copy, int *keep) {
	(void)object, (void)key, (void)extra;
	*copy = value, *keep = 1;
	return 0;
}

static double seconds(int (*ask)(clockid_t, struct timespec *)) {
	struct timespec t;
	ask(CLOCK_MONOTONIC, &t);
	return t.tv_sec + t.tv_nsec * 1e-9;
}

ENTRY(double, MPI_Wtime, (void)) { return seconds(clock_gettime); }
ENTRY(double, MPI_Wtick, (void)) { return seconds(clock_getres); }
ENTRY(int, MPI_Pcontrol, (int level, ...)) { return (void)level, 0; }
ENTRY(long, MPI_Aint_add, (long base, long displacement)) { return (unsigned long)base + displacement; }
ENTRY(long, MPI_Aint_diff, (long a, long b)) { return (unsigned long)a - b; }

ENTRY(int, MPIX_Query_cuda_support, (void)) { return 0; }
ENTRY(int, MPIX_Query_hip_support, (void)) { return 0; }
ENTRY(int, MPIX_Query_ze_support, (void)) { return 0; }

int PMPI_Request_get_status(int request, int *done, MPI_Status *status);

ENTRY(int, MPIX_Request_is_complete, (int request)) {
	int done = 0;
	PMPI_Request_get_status(request, &done, &(MPI_Status){0});
	return done;
}

#define AS_INTEGER(kind, type) \
	ENTRY(int, MPI_##kind##_c2f, (type handle)) { return (word)handle; } \
	ENTRY(int, MPI_##kind##_toint, (type handle)) { return (word)handle; } \
	ENTRY(type, MPI_##kind##_f2c, (int handle)) { return (type)(word)handle; } \
	ENTRY(type, MPI_##kind##_fromint, (int handle)) { return (type)(word)handle; }

AS_INTEGER(Comm, int) AS_INTEGER(Group, int) AS_INTEGER(Type, int) AS_INTEGER(Op, int)
AS_INTEGER(Request, int) AS_INTEGER(Message, int) AS_INTEGER(Win, int) AS_INTEGER(Info, int)
AS_INTEGER(Errhandler, int) AS_INTEGER(Session, int) AS_INTEGER(File, void *)

// A status has the same layout in every language.
#define STATUS_COPY(way) ENTRY(int, MPI_Status_##way, (MPI_Status *from, MPI_Status *to)) { return *to = *from, 0; }

STATUS_COPY(c2f) STATUS_COPY(f2c) STATUS_COPY(c2f08) STATUS_COPY(f082c) STATUS_COPY(f2f08) STATUS_COPY(f082f)

