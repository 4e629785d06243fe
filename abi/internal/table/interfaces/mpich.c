// What only MPICH's interface exports.

int *const MPI_UNWEIGHTED = (int *)UNWEIGHTED, *const MPI_WEIGHTS_EMPTY = (int *)WEIGHTS_EMPTY;

// MPICH's Fortran library sets the first two, and knows the next two by their addresses.
void *MPI_F_STATUS_IGNORE, *MPI_F_STATUSES_IGNORE;
MPI_Status MPIR_F08_MPI_STATUS_IGNORE_OBJ, MPIR_F08_MPI_STATUSES_IGNORE_OBJ[1];
MPI_Status *MPI_F08_STATUS_IGNORE = &MPIR_F08_MPI_STATUS_IGNORE_OBJ, *MPI_F08_STATUSES_IGNORE = MPIR_F08_MPI_STATUSES_IGNORE_OBJ;
int MPIR_fortran_true = 1, MPIR_fortran_false = 0;

void *const MPI_T_PVAR_ALL_HANDLES = (void *)ALL_HANDLES;

// MPI_COMM_DUP_FN and its kin.
int MPIR_Dup_fn(int object, int key, void *extra, void *value, void **copy, int *keep) {
	(void)object, (void)key, (void)extra;
	*copy = value, *keep = 1;
	return 0;
}

ENTRY(int, MPIX_Query_hip_support, (void)) { return 0; }
ENTRY(int, MPIX_Query_ze_support, (void)) { return 0; }

ENTRY(int, MPIX_Request_is_complete, (int request)) {
	int done = 0;
	own_MPI_Request_get_status(request, &done, &(MPI_Status){0});
	return done;
}

ENTRY(void *, MPIX_Async_get_state, (void **thing)) { return *thing; }

// Messages move in the background anyway. A progress thread is for the functions of MPIX_Async_start.
static struct progress_thread {
	struct progress_thread *next;
	pthread_t thread;
	int stream, starts;
} *progress_threads;

static pthread_mutex_t progress_lock = PTHREAD_MUTEX_INITIALIZER;

static void *keep_progressing(void *thread) {
	struct progress_thread *t = thread;
	while (LOAD(t->starts) && running() && !own_MPIX_Stream_progress(t->stream))
		nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
	return NULL;
}

// The list only grows, with one entry for a stream. This needs progress_lock.
static struct progress_thread *progress_thread_of(int stream) {
	struct progress_thread *t = progress_threads;
	while (t && t->stream != stream)
		t = t->next;
	if (!t && (t = calloc(1, sizeof *t)))
		t->stream = stream, t->next = progress_threads, progress_threads = t;
	return t;
}

ENTRY(int, MPIX_Start_progress_thread, (int stream)) {
	int code = own_MPIX_Stream_progress(stream); // which checks the stream
	if (code)
		return code;
	facts.thread_level = THREAD_MULTIPLE;
	pthread_mutex_lock(&progress_lock);
	struct progress_thread *t = progress_thread_of(stream);
	if (!t || (__atomic_add_fetch(&t->starts, 1, __ATOMIC_SEQ_CST) == 1 && pthread_create(&t->thread, NULL, keep_progressing, t) && (t->starts = 0, 1)))
		code = ERR_OTHER;
	pthread_mutex_unlock(&progress_lock);
	return code;
}

ENTRY(int, MPIX_Stop_progress_thread, (int stream)) {
	pthread_mutex_lock(&progress_lock);
	struct progress_thread *t = progress_thread_of(stream);
	int started = t && t->starts;
	if (started && __atomic_sub_fetch(&t->starts, 1, __ATOMIC_SEQ_CST) == 0)
		pthread_join(t->thread, NULL);
	pthread_mutex_unlock(&progress_lock);
	return started ? 0 : ERR_OTHER;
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
