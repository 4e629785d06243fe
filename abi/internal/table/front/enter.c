// The way into Go, and the calls that must work where there is no way: in a signal handler
// that has interrupted Go, and in a child made by fork.

enum { ERR_OTHER = 15, LAST_CODE = 0x3fffffff, CLASS_MASK = 0xff, MAX_ERROR_STRING = 512 };

static int on_go_thread(void) { return self.place == UNKNOWN_TO_GO && LOAD(is_go_thread) && is_go_thread(); }

// why_not returns NULL if this thread can enter Go.
static const char *why_not(void) {
	if (forked)
		return "a child made by fork cannot make this call, if its parent had started MPI";
	if (self.place == IN_GO || on_go_thread())
		return "a signal handler that has interrupted MPI cannot make this call";
	return NULL;
}

// await_reader waits a second at most for the launcher to empty a pipe. Hydra drops the rest on an abort.
static void await_reader(int fd) {
	struct stat about;
	if (fstat(fd, &about) || !S_ISFIFO(about.st_mode))
		return;
	for (int unread, tries = 1000; tries && !ioctl(fd, FIONREAD, &unread) && unread; tries--)
		nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

// A handler may have interrupted Go, or a malloc that Go would need. So end_job speaks to the launcher itself.
static _Noreturn void end_job(int code, const char *why) {
	int launcher = LOAD(facts.launcher);
	char line[200];
	sigset_t mask;
	block_signals(&mask);
	fflush(NULL);
	int length = snprintf(line, sizeof line, "ompi-go: %s\n", why);
	if (write(STDERR_FILENO, line, length) > 0)
		await_reader(STDERR_FILENO);
	await_reader(STDOUT_FILENO);
	if (launcher)
		length = write(launcher, line, snprintf(line, sizeof line, "cmd=abort exitcode=%d\n", code));
	_Exit(code);
}

static void end_for_refusal(void) { end_job(ERR_OTHER, "the program cannot go on after a call has failed in a signal handler"); }

// A handler gets the error back, since it is likely on its way to an exit of its own. If it returns, the job ends.
static int refuse(const char *name, const char *why) {
	if (forked && (strcasestr(name, "_free") || strstr(name, "_delete_attr")))
		return 0; // a child's exit hooks may clean up, and the parent's objects stay as they are
	if (self.place == IN_GO && !in_handler())
		end_job(ERR_OTHER, "the program has jumped out of an MPI call, as by siglongjmp from a signal handler, and MPI cannot go on");
	if (!LOAD(facts.errors_return)) {
		dprintf(STDERR_FILENO, "ompi-go: %s: %s\n", name, why);
		if (forked)
			fflush(NULL), _Exit(ERR_OTHER);
		self.refused = 1;
	}
	return ERR_OTHER;
}

// There is no frame of Go's on the stack by now, so the handler may throw or jump.
static void call_error_handler(struct raised *r) {
	switch (r->style) {
	case PLAIN_HANDLER:
		return ((void (*)(int *, int *, ...))r->fn)(&r->object, &r->code);
	case HANDLER_WITH_STATE:
		return ((void (*)(int, int, word))r->fn)(r->object, r->code, r->extra);
	case CXX_HANDLER:
		return ((void (*)(int, int *, int *, word))r->extra)(r->kind, &r->object, &r->code, r->fn);
	}
}

static int call_go(int number, word *arguments, struct raised *raised) {
	self.traps = hold_traps();
	self.place = IN_GO;
	int code = go_call(number, arguments, raised);
	self.place = IN_PROGRAM;
	restore_traps(self.traps);
	return code;
}

// Once the thread is on a goroutine's stack, the kernel takes the signal stack for empty,
// and would deliver a further signal over the handler's frames. So that one gets another stack.
static int call_go_from_handler(int number, word *arguments, struct raised *raised) {
	struct signal_stack *outer = self.stack;
	int handlers = self.handlers;
	stack_t before;
	sigset_t mask;
	block_signals(&mask);
	kernel_sigaltstack(NULL, &before);
	self.stack = NULL, self.handlers = 0;
	need_stack();
	run_on_our_stack(use_our_stack);
	restore_signals(&mask);

	int code = call_go(number, arguments, raised);

	block_signals(&mask);
	before.ss_flags &= ~SS_ONSTACK;
	kernel_sigaltstack(&before, NULL);
	munmap(self.stack, sizeof *self.stack);
	pthread_setspecific(stack_key, self.stack = outer);
	self.handlers = handlers;
	restore_signals(&mask);
	return code;
}

static int enter(const char *name, int number, word *arguments) {
	if (__builtin_expect(self.place != IN_PROGRAM, 0)) {
		const char *why = why_not();
		if (why)
			return refuse(name, why);
		attach();
	}
	struct raised raised;
	raised.fn = 0;
	int code = __builtin_expect(self.handlers, 0) && in_handler() ? call_go_from_handler(number, arguments, &raised) : call_go(number, arguments, &raised);
	if (__builtin_expect(raised.fn, 0))
		call_error_handler(&raised);
	return code;
}

// An early_ function comes before Go, and returns whether it has answered the call. It leaves every error to Go.

static int give(int *to, int value) { return to && (*to = value, 1); }
static int running(void) { return LOAD(facts.initialized) && !LOAD(facts.finalized); }

static struct comm_facts *facts_of(int comm) {
	struct comm_facts *f = &facts.comms[(uint16_t)(comm < 0 ? comm + 2 : comm)];
	return comm && running() && LOAD(f->handle) == comm ? f : NULL;
}

static int early_Initialized(int *flag) { return give(flag, LOAD(facts.initialized)); }
static int early_Finalized(int *flag) { return give(flag, LOAD(facts.finalized)); }
static int early_Query_thread(int *level) { return running() && give(level, facts.thread_level); }
static int early_Abi_get_version(int *major, int *minor) { return give(major, -1) && give(minor, -1); }
static int early_Error_class(int code, int *class) { return (unsigned)code <= LAST_CODE && give(class, code & CLASS_MASK); }

static int early_Comm_rank(int comm, int *rank) {
	struct comm_facts *f = facts_of(comm);
	return f && give(rank, f->rank);
}

static int early_Comm_size(int comm, int *size) {
	struct comm_facts *f = facts_of(comm);
	return f && give(size, f->size);
}

static int early_Error_string(int code, char *text, int *length) {
	const char *why = why_not();
	return why && text && give(length, snprintf(text, MAX_ERROR_STRING, "%s", code ? why : "no error"));
}

static int early_Init(void *argc, void *argv) { return (void)argc, (void)argv, buffer_output_by_lines(), 0; }
static int early_Init_thread(void *argc, void *argv, int level, int *provided) { return (void)level, (void)provided, early_Init(argc, argv); }

static int early_Finalize(void) { return forked && (facts.finalized = 1); }

static int early_Abort(int comm, int code) {
	(void)comm;
	if (!in_handler() && !why_not())
		return 0;
	char why[100];
	snprintf(why, sizeof why, "MPI_Abort(%d) was called %s", code,
		forked ? "in a child made by fork" : in_handler() ? "in a signal handler" : "after a jump out of an MPI call");
	end_job(code, why);
}
