// The hand-written part of libmpi.so; the entry points are appended to it.
//
// This library is plain C, and loads the Go one at the first call that needs it. So a
// shell or an interpreter that only inherits LD_PRELOAD gets no threads or signal
// handlers, and a program may fork and set variables before it starts to use MPI.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef intptr_t word;
typedef struct { int fields[5]; } MPI_Status;

static int enter_first(int number, word *arguments);
static int (*core)(int number, word *arguments) = enter_first;

#define enter(...) __atomic_load_n(&core, __ATOMIC_ACQUIRE)(__VA_ARGS__)

static void fail(const char *why) {
	fprintf(stderr, "ompi-go: %s\n", why);
	_Exit(1);
}

static int refuse(int number, word *arguments) {
	(void)number, (void)arguments;
	fail("a child made by fork cannot call MPI, if its parent had done so before");
	return 0;
}

// Go's threads do not survive a fork.
static void in_child(void) { core = refuse; }

static void load(void) {
	Dl_info self;
	char path[PATH_MAX + sizeof CORE];
	if (!dladdr(&core, &self) || !realpath(self.dli_fname, path))
		fail("libmpi.so cannot find its own folder");
	strcpy(strrchr(path, '/') + 1, CORE);
	void *library = dlopen(path, RTLD_NOW), *entry = library ? dlsym(library, "ompiGoCall") : NULL;
	if (!entry) {
		fprintf(stderr, "ompi-go: %s\n", dlerror());
		fail("keep " CORE " in the folder of libmpi.so.12, as \"go run ./abi\" leaves it");
	}
	pthread_atfork(NULL, NULL, in_child);
	__atomic_store_n(&core, entry, __ATOMIC_RELEASE);
}

static int enter_first(int number, word *arguments) {
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, load);
	return enter(number, arguments);
}

// A profiler defines the MPI_ name, and calls the PMPI_ one.
#define ENTRY(result, name, parameters) \
	result name parameters __attribute__((weak, alias("P" #name))); \
	result P##name parameters

// Package cmpi knows these two by their values.
int *const MPI_UNWEIGHTED = (int *)2, *const MPI_WEIGHTS_EMPTY = (int *)3;

void *MPI_F_STATUS_IGNORE, *MPI_F_STATUSES_IGNORE, *MPI_F08_STATUS_IGNORE, *MPI_F08_STATUSES_IGNORE;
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

