// The way into Go, and what becomes of a call where there is none.

// Processors predict the returns of only the innermost 16 or 32 calls, and Go's runtime takes
// seven. Each further one costs as much as a dozen statements, so the way in has few.
#define ALWAYS_INLINE inline __attribute__((always_inline))

// may_enter is false in a signal handler that has interrupted Go, in a child made by fork, and before a thread's first call.
static int may_enter(void) { return self.place == IN_PROGRAM; }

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
	if (getenv("SLURM_STEP_ID")) // as slurmTransit in internal/core/end.go explains
		nanosleep(&(struct timespec){.tv_nsec = 300000000}, NULL);
	if (launcher)
		length = write(launcher, facts.aborts[code & 255].message, facts.aborts[code & 255].length);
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
		return ((void (*)(word *, int *, ...))r->fn)(&r->object, &r->code);
	case HANDLER_WITH_STATE:
		return ((void (*)(word, int, word))r->fn)(r->object, r->code, r->extra);
	case CXX_HANDLER:
		return ((void (*)(int, word *, int *, word))r->extra)(r->kind, &r->object, &r->code, r->fn);
	}
}

static ALWAYS_INLINE int call_go(int number, word *arguments, struct raised *raised) {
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

// enter_with_care is for a thread's first call, and for those from signal handlers or after fork.
static int enter_with_care(const char *name, int number, word *arguments, struct raised *raised) {
	if (!may_enter()) {
		const char *why = why_not();
		if (why)
			return refuse(name, why);
		attach();
	}
	return in_handler() ? call_go_from_handler(number, arguments, raised) : call_go(number, arguments, raised);
}

static ALWAYS_INLINE int enter(const char *name, int number, word *arguments) {
	struct raised raised;
	raised.fn = 0;
	self.caller = (word)__builtin_return_address(0); // which is the entry point's
	if (__builtin_expect(LOAD(facts.exact), 0))
		self.caller = exact_caller(self.caller);
	int code = __builtin_expect(may_enter() && !self.handlers, 1) ? call_go(number, arguments, &raised) : enter_with_care(name, number, arguments, &raised);
	if (__builtin_expect(raised.fn, 0)) {
		call_error_handler(&raised);
		return code ? raised.code : code; // as in MPICH, a handler may change what a failed call returns
	}
	return code;
}
