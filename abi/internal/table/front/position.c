// Where a thread of the program's is, for a hang report. Only the thread can unwind its own stack, so it is
// sent a signal. The program must not notice: a system call that the signal interrupts is made again.

// position is cmpi.nativePosition.
// Ordering rule: one thread asks at a time. It reads the frames only once done is set.
static struct position {
	word blocked_at; // in the function that makes a system call; 0 if the thread runs
	word caller;     // of the MPI call that it is busy in, or 0
	word depth;
	void *frames[64]; // return addresses, innermost first

	pid_t thread;
	long call, stack_pointer;
	void *trampoline; // the last of the frames that the signal has added
	int done;
} position;

#ifdef __x86_64__
// can_repeat is false where a signal could cut a transfer short.
static int can_repeat(long call, unsigned long flags) {
	static const long calls[] = {SYS_futex, SYS_nanosleep, SYS_clock_nanosleep, SYS_pause, SYS_poll, SYS_ppoll, SYS_select, SYS_pselect6,
		SYS_epoll_wait, SYS_wait4, SYS_waitid, SYS_read, SYS_openat, SYS_accept, SYS_accept4, SYS_flock, SYS_fcntl};
	for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
		if (call == calls[i])
			return 1;
	return call == SYS_recvfrom && !(flags & MSG_WAITALL);
}

// repeat_call does what SA_RESTART does for only some calls.
static void repeat_call(ucontext_t *interrupted) {
	enum { SYSCALL_BYTES = 2 };
	greg_t *r = interrupted->uc_mcontext.gregs;
	if (r[REG_RAX] == -EINTR && r[REG_RIP] == position.blocked_at && r[REG_RSP] == position.stack_pointer)
		r[REG_RAX] = position.call, r[REG_RIP] -= SYSCALL_BYTES;
}
#else
static int can_repeat(long call, unsigned long flags) { return 0; }
static void repeat_call(ucontext_t *interrupted) {}
#endif

static word thread_id(void) { return syscall(SYS_gettid); }

static void note_position(int number, siginfo_t *info, void *context) {
	enum { UNWINDER_BYTES = 32 << 10 };
	stack_t *on = &((ucontext_t *)context)->uc_stack;
	int error = errno;
	sigjmp_buf escape;
	if (thread_id() != position.thread)
		return;
	position.trampoline = __builtin_return_address(0);
	if (self.place == IN_GO) {
		STORE(position.caller, self.caller);
	} else if ((on->ss_flags & SS_DISABLE || on->ss_size >= UNWINDER_BYTES) && !sigsetjmp(escape, 1)) {
		self.escape = &escape; // Assembly code may describe its frames wrongly.
		backtrace(position.frames, sizeof position.frames / sizeof *position.frames);
	}
	self.escape = NULL;
	repeat_call(context);
	errno = error;
	STORE(position.done, 1);
}

// signal_thread borrows SIGURG, which debuggers pass on in silence.
static void signal_thread(void) {
	struct sigaction before, ours = {.sa_sigaction = note_position, .sa_flags = OUR_FLAGS | SA_RESTART};
	sigset_t mask;
	sigfillset(&ours.sa_mask);
	sigdelset(&ours.sa_mask, SIGSEGV), sigdelset(&ours.sa_mask, SIGBUS);
	begin_change(&mask);
	libc_sigaction(SIGURG, &ours, &before);
	if (!syscall(SYS_tgkill, getpid(), position.thread, SIGURG))
		for (int tries = 500; tries && !LOAD(position.done); tries--)
			nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
	libc_sigaction(SIGURG, &(struct sigaction){.sa_handler = SIG_IGN}, NULL); // which discards one that is pending
	libc_sigaction(SIGURG, &before, NULL);
	end_change(&mask);
}

// may_signal notes the system call that the thread is blocked in, if any.
static int may_signal(void) {
	char path[64];
	unsigned long flags = 0;
	snprintf(path, sizeof path, "/proc/self/task/%d/syscall", position.thread);
	FILE *file = fopen(path, "re");
	if (!file)
		return 0;
	int fields = fscanf(file, "%ld %*x %*x %*x %lx %*x %*x %lx %lx", &position.call, &flags, &position.stack_pointer, &position.blocked_at);
	fclose(file);
	return fields == 0 || (fields == 4 && can_repeat(position.call, flags)); // The file says "running", or has all.
}

// position_of returns what is good until it is called again.
static struct position *position_of(word thread) {
	enum { MOST = sizeof position.frames / sizeof *position.frames };
	void *first;
	backtrace(&first, 1); // It loads the unwinder, which a handler must not.
	position = (struct position){.thread = thread};
	if (may_signal())
		signal_thread();
	if (!LOAD(position.done))
		return &position;
	int from = 0;
	while (from < MOST && position.frames[from++] != position.trampoline)
		;
	for (int i = from; i < MOST && position.frames[i]; i++) // The first is where the thread is, and not just after it.
		position.frames[position.depth++] = (char *)position.frames[i] + (i == from);
	return &position;
}
