// The program's signal handlers, beside Go's runtime.
//
// Once Go is loaded, the kernel has relay in place of each handler, always with SA_ONSTACK.
// Go installs nothing itself (see core/runtime_linux.c). The program is shown only what it has set.

typedef void handler_fn(int, siginfo_t *, void *);

#define DEFAULT ((handler_fn *)(word)SIG_DFL)
#define IGNORE ((handler_fn *)(word)SIG_IGN)

// What the program has asked for, where the kernel has relay.
//
// Ordering rule: writers hold changing, with signals blocked, and store here before they
// tell the kernel. relay takes no lock; each field is right by itself.
static struct {
	handler_fn *handler;
	int flags;
} asked[NSIG];
static char changing;
static pid_t relaying; // the process, once Go is loaded; a child of vfork shares this memory

static int (*is_go_thread)(void);
static handler_fn *(*go_handler)(int number);

// The flags in which the kernel's action differs from the program's.
enum { OUR_FLAGS = SA_ONSTACK | SA_SIGINFO, RELAYED_FLAGS = OUR_FLAGS | SA_RESETHAND };

// next finds the function that one of ours stands in front of.
static void *next(void **found, const char *name) {
	if (!LOAD(*found))
		STORE(*found, dlsym(RTLD_NEXT, name));
	return LOAD(*found);
}

static int libc_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
	static void *found;
	return ((int (*)(int, const struct sigaction *, struct sigaction *))next(&found, "sigaction"))(number, action, old);
}

struct delivery {
	handler_fn *handler;
	int number;
	siginfo_t *info;
	void *context;
	sigset_t mask;
};

static void end_for_refusal(void);

static void deliver(struct delivery *d) {
	int outer = self.handlers;
	self.handlers = outer + 1;
	d->handler(d->number, d->info, d->context);
	self.handlers = outer;
	if (self.refused && !outer)
		end_for_refusal();
}

// Further signals must not start at the top of the stack that this one came on. The
// return from relay gives that stack back to the kernel.
static void deliver_here(void) {
	struct delivery *d = self.moving;
	use_our_stack();
	restore_signals(&d->mask);
	deliver(d);
}

static void deliver_on_our_stack(struct delivery *d) {
	block_signals(&d->mask);
	self.moving = d;
	run_on_our_stack(deliver_here);
}

// resend makes a signal pending again, for this thread or for any.
static void resend(int number, siginfo_t *info, int to_any) {
	pid_t thread = syscall(SYS_gettid);
	if (to_any)
		syscall(SYS_rt_sigqueueinfo, thread, number, info); // only under its own id may a thread keep si_code
	else
		syscall(SYS_rt_tgsigqueueinfo, getpid(), thread, number, info);
}

static void relay(int number, siginfo_t *info, void *context) {
	ucontext_t *interrupted = context;
	handler_fn *handler = LOAD(asked[number].handler);
	int flags = LOAD(asked[number].flags), error = errno;
	int go_thread = LOAD(is_go_thread) && is_go_thread();
	int in_go = (go_thread || self.place == IN_GO) && !self.handlers;
	int fault = (number == SIGSEGV || number == SIGBUS) && info->si_code > 0;
	int unhandled = handler == DEFAULT || handler == IGNORE, null = (uintptr_t)info->si_addr < FIRST_PAGE;

	if (fault && self.escape)
		siglongjmp(*self.escape, 1);
	if ((in_go || self.copying) && fault && unhandled && !null)
		dprintf(STDERR_FILENO, "ompi-go: MPI cannot reach the memory at %p; is a buffer, count or datatype wrong?\n", info->si_addr);
	if (in_go && number == SIGPIPE && info->si_pid == getpid()) {
		// Our own write, to a peer that has died. Go has the error.
	} else if (in_go && fault && LOAD(go_handler) && (unhandled || null)) {
		go_handler(number)(number, info, context);
	} else if (go_thread && (number == SIGPROF || number == SIGCHLD || number >= SIGRTMIN)) {
		// Go's threads block all signals but these. A handler must not run beside the program's threads.
		sigaddset(&interrupted->uc_sigmask, number);
		pthread_sigmask(SIG_BLOCK, &interrupted->uc_sigmask, NULL);
		resend(number, info, 1);
	} else if (handler == DEFAULT || (handler == IGNORE && fault)) {
		libc_sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
		resend(number, info, 0);
	} else if (handler != IGNORE) {
		if (flags & SA_RESETHAND)
			sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
		// A handler that did not ask for a signal stack must not get one that was sized for another.
		struct delivery d = {.handler = handler, .number = number, .info = info, .context = context};
		stack_t *on = &interrupted->uc_stack;
		int foreign = (uintptr_t)&d - (uintptr_t)on->ss_sp < on->ss_size && !is_ours(on);
		int move = foreign && (go_thread || !(flags & SA_ONSTACK)) && make_stack();
		errno = error;
		move ? deliver_on_our_stack(&d) : deliver(&d);
		return;
	}
	errno = error;
}

// needs_relay is also true where Go must hear of a signal that the program leaves alone.
static int needs_relay(int number, handler_fn *handler) {
	if (handler == DEFAULT || handler == IGNORE)
		return number == SIGSEGV || number == SIGBUS || (number == SIGPIPE && handler == DEFAULT);
	return 1;
}

static int change_action(int number, const struct sigaction *action, struct sigaction *old) {
	struct sigaction before, after;
	if (libc_sigaction(number, NULL, &before))
		return -1;
	if (before.sa_sigaction == relay) {
		before.sa_sigaction = asked[number].handler;
		before.sa_flags = (before.sa_flags & ~RELAYED_FLAGS) | (asked[number].flags & RELAYED_FLAGS);
	}
	if (action) {
		after = *action;
		if (relaying == getpid() && after.sa_sigaction != relay && needs_relay(number, after.sa_sigaction)) {
			STORE(asked[number].flags, after.sa_flags);
			STORE(asked[number].handler, after.sa_sigaction);
			after.sa_sigaction = relay, after.sa_flags = (after.sa_flags & ~RELAYED_FLAGS) | OUR_FLAGS;
		}
		if (libc_sigaction(number, &after, NULL))
			return -1;
	}
	if (old)
		*old = before;
	return 0;
}

static void begin_change(sigset_t *mask) {
	block_signals(mask);
	while (__atomic_test_and_set(&changing, __ATOMIC_ACQUIRE))
		sched_yield();
}

static void end_change(const sigset_t *mask) {
	__atomic_clear(&changing, __ATOMIC_RELEASE);
	restore_signals(mask);
}

// start_relaying takes over the handlers that the program has already.
static void start_relaying(void) {
	sigset_t mask;
	struct sigaction action;
	begin_change(&mask);
	relaying = getpid();
	for (int number = 1; number < NSIG; number++)
		if (!change_action(number, NULL, &action) && needs_relay(number, action.sa_sigaction))
			change_action(number, &action, NULL);
	end_change(&mask);
}

// The rest are the C library's ways to install a handler. They do not call each other through their public names.

int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
	sigset_t mask;
	begin_change(&mask);
	int result = change_action(number, action, old);
	end_change(&mask);
	return result;
}

int __sigaction(int number, const struct sigaction *action, struct sigaction *old) { return sigaction(number, action, old); }

static sighandler_t install(int number, sighandler_t handler, int flags) {
	struct sigaction old;
	if (handler == SIG_ERR)
		return errno = EINVAL, SIG_ERR;
	return sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, &old) ? SIG_ERR : old.sa_handler;
}

static sigset_t interrupting;

int siginterrupt(int number, int interrupt) {
	struct sigaction action;
	if (sigaction(number, NULL, &action))
		return -1;
	(interrupt ? sigaddset : sigdelset)(&interrupting, number);
	action.sa_flags = interrupt ? action.sa_flags & ~SA_RESTART : action.sa_flags | SA_RESTART;
	return sigaction(number, &action, NULL);
}

sighandler_t signal(int number, sighandler_t handler) { return install(number, handler, sigismember(&interrupting, number) ? 0 : SA_RESTART); }
sighandler_t bsd_signal(int number, sighandler_t handler) { return signal(number, handler); }
sighandler_t ssignal(int number, sighandler_t handler) { return signal(number, handler); }

// This is what signal stands for under a strict -std.
sighandler_t __sysv_signal(int number, sighandler_t handler) { return install(number, handler, SA_RESETHAND | SA_NODEFER); }
sighandler_t sysv_signal(int number, sighandler_t handler) { return __sysv_signal(number, handler); }

sighandler_t sigset(int number, sighandler_t handler) {
	struct sigaction old;
	sigset_t one, before;
	sigemptyset(&one);
	if (sigaddset(&one, number) || sigaction(number, handler == SIG_HOLD ? NULL : &(struct sigaction){.sa_handler = handler}, &old))
		return SIG_ERR;
	pthread_sigmask(handler == SIG_HOLD ? SIG_BLOCK : SIG_UNBLOCK, &one, &before);
	return sigismember(&before, number) ? SIG_HOLD : old.sa_handler;
}
