// The calls that C answers from what never changes while a handle lives, and those that must work
// where there is no way into Go: in a signal handler that has interrupted Go, and in a child made by fork.
//
// An early_ function comes before Go, and returns whether it has answered the call. It leaves every error to Go.

static int give(int *to, int value) { return to && (*to = value, 1); }

// A count_result is an int, or a long in a large-count form.
typedef struct {
	void *at;
	size_t size;
} count_result;

static int give_count(count_result to, long value) {
	return to.size == sizeof(int) ? value <= INT_MAX && give(to.at, value) : to.at && (*(long *)to.at = value, 1);
}

static int early_Initialized(int *flag) { return give(flag, LOAD(facts.initialized)); }
static int early_Finalized(int *flag) { return give(flag, LOAD(facts.finalized)); }
static int early_Query_thread(int *level) { return running() && give(level, facts.thread_level); }
static int early_Abi_get_version(int *major, int *minor) { return give(major, -1) && give(minor, -1); }
static int early_Error_class(int code, int *class) { return (unsigned)code <= LAST_CODE && give(class, code & CLASS_MASK); }

static int early_Comm_rank(int comm, int *rank) {
	struct comm_facts *c = find_comm(comm);
	return c && give(rank, c->rank);
}

static int early_Comm_size(int comm, int *size) {
	struct comm_facts *c = find_comm(comm);
	return c && give(size, c->size);
}

static int early_Type_size(int type, count_result size) {
	struct type_facts *t = find_type(type);
	return t && give_count(size, t->size);
}

static int early_Type_get_extent(int type, long *lb, long *extent) {
	struct type_facts *t = find_type(type);
	return t && lb && extent && (*lb = t->lb, *extent = t->extent, 1);
}

static int early_Type_get_true_extent(int type, long *lb, long *extent) {
	struct type_facts *t = find_type(type);
	return t && lb && extent && (*lb = t->true_lb, *extent = t->true_extent, 1);
}

static int early_Type_commit(int *type) { return type && running() && find_type(*type); }

static int early_Get_count(MPI_Status *status, int type, count_result count) {
	struct type_facts *t = find_type(type);
	return t && t->size && status_at(status, 0) && bytes_in(status) % t->size == 0 && give_count(count, bytes_in(status) / t->size);
}

static int early_Error_string(int code, char *text, int *length) {
	const char *why = why_not();
	return why && text && give(length, snprintf(text, MAX_ERROR_STRING, "%s", code ? why : "no error"));
}

static int early_Init(void *argc, void *argv) { return (void)argc, (void)argv, buffer_output_by_lines(), 0; }
static int early_Init_thread(void *argc, void *argv, int level, int *provided) { return (void)level, (void)provided, early_Init(argc, argv); }

static int early_Finalize(void) { return forked && (facts.running = 0, facts.finalized = 1); }

int PMPII_Exit(void);

// With sessions, a process leaves its job as it exits. One that fails waits for nobody, and so ends the job.
static void leave_job(int status, void *unused) {
	(void)unused;
	if (status == 0 && !why_not() && !in_handler())
		fflush(NULL), PMPII_Exit();
}

static void prepare_sessions(void) { buffer_output_by_lines(), on_exit(leave_job, NULL); }

static int early_Session_init(int info, int handler, int *session) {
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	(void)info, (void)handler, (void)session;
	return pthread_once(&once, prepare_sessions), 0;
}

static int early_Session_finalize(int *session) { return forked && give(session, SESSION_NULL); }

static int early_Abort(int comm, int code) {
	(void)comm;
	if (!in_handler() && !why_not())
		return 0;
	char why[100];
	snprintf(why, sizeof why, "MPI_Abort(%d) was called %s", code,
		forked ? "in a child made by fork" : in_handler() ? "in a signal handler" : "after a jump out of an MPI call");
	end_job(code, why);
}
