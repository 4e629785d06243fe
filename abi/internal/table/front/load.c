// Loading the Go library, and leaving the process as the program had it.

// raised is cmpi.Raised: an error handler to call once Go has returned.
struct raised {
	word fn, extra, object;
	enum { PLAIN_HANDLER, HANDLER_WITH_STATE, CXX_HANDLER } style;
	int32_t kind, code;
};

static int (*go_call)(int number, word *arguments, struct raised *);
static void (*go_attach)(void), (*go_record)(void *note);
static void *other_interface; // the cmpi.Interface, unless this library has MPICH's
static int forked; // Go's threads do not survive a fork

static void fail(const char *why) {
	fprintf(stderr, "ompi-go: %s\n", why);
	fflush(NULL);
	_Exit(1);
}

static void in_child(void) {
	changing = 0;
	if (relaying) {
		relaying = getpid(), forked = 1, facts.launcher = 0;
		self.place = UNKNOWN_TO_GO;
	}
}

__attribute__((constructor)) static void construct(void) {
	pthread_key_create(&stack_key, drop_stack);
	pthread_atfork(NULL, NULL, in_child);
	libc_sigaction(SIGSEGV, NULL, NULL); // a handler could not look it up
}

// AddressSanitizer otherwise refuses to start behind a preloaded library.
const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }

int PMPII_Catch_up(void);

// call_back is how Go calls any function of the program's, which may call MPI in turn.
static int call_back(int (*fn)(word, ...), const word *a) {
	word caller = self.caller;
	self.place = IN_PROGRAM;
	restore_traps(self.traps);
	int result = fn(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
	if (LOAD(facts.queue.head) != LOAD(facts.queue.tail))
		PMPII_Catch_up(); // Go may be about to free what those calls name
	self.traps = hold_traps();
	self.caller = caller, self.place = IN_GO;
	return result;
}

static int has_room(size_t mebibytes) {
	void *room = mmap(NULL, mebibytes << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	return room != MAP_FAILED && !munmap(room, mebibytes << 20);
}

// Go's runtime dies with a page of stack traces if it cannot reserve its address space.
static void check_address_space(void) {
	enum { NEEDED_MIB = 1400, AMPLE_MIB = 4096 };
	struct rlimit limit;
	if (getrlimit(RLIMIT_AS, &limit) || limit.rlim_cur == RLIM_INFINITY || has_room(AMPLE_MIB))
		return;
	if (!has_room(NEEDED_MIB)) {
		char why[200];
		snprintf(why, sizeof why, "ulimit -v is %llu KiB, which is too low: the library needs %d KiB of address space "
			"beyond the program's, though it uses little of it", (unsigned long long)limit.rlim_cur >> 10, NEEDED_MIB << 10);
		fail(why);
	}
	mallopt(M_ARENA_MAX, 1); // or each of Go's threads would reserve 64 MiB for a malloc of its own
}

static void *open_go_library(void) {
	Dl_info own;
	char path[PATH_MAX + sizeof CORE];
	if (!dladdr(&facts, &own) || !realpath(own.dli_fname, path))
		fail("libmpi.so cannot find its own folder");
	strcpy(strrchr(path, '/') + 1, CORE);
	return dlopen(path, RTLD_NOW);
}

static void *find(void *library, const char *name) {
	void *found = library ? dlsym(library, name) : NULL;
	if (!found) {
		fprintf(stderr, "ompi-go: %s\n", dlerror());
		fail("keep " CORE " in the folder of " LIBRARY ", as \"go run ./abi\" leaves it");
	}
	return found;
}

// load runs with all signals blocked, which Go's threads inherit.
static void load(void) {
	struct rlimit files;
	self.is_main = 1;
	check_address_space();
	getrlimit(RLIMIT_NOFILE, &files);
	find_python();
	start_relaying();
	void *library = open_go_library();
	STORE(is_go_thread, find(library, "ompiGoOwnsThread"));
	STORE(go_handler, find(library, "ompiGoHandler"));
	((void (*)(void))find(library, "ompiGoRelease"))();
	go_attach = find(library, "ompiGoAttach"), go_call = find(library, "ompiGoCall"), go_record = find(library, "ompiGoRecord");
	static const void *const services[] = {call_back, current_caller, python_line_in, thread_id, position_of}; // as core's host has them
	go_heap = ((word (*)(struct facts *, size_t, const void *, void *))find(library, "ompiGoStart"))(&facts, sizeof facts, services, other_interface);
	if (!go_heap)
		fail(CORE " is from another build than " LIBRARY);
	tell_memcheck(IGNORE_RANGE);
	setrlimit(RLIMIT_NOFILE, &files); // which Go has raised, and select cannot bear
}

static void need_stack(void) {
	if (!make_stack())
		fail("there is no memory for a thread's signal stack; is ulimit -v too low?");
}

// attach makes the thread known to Go, which changes its signal mask on that occasion.
static void attach(void) {
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	sigset_t mask;
	stack_t now;
	unsigned traps = hold_traps(); // or Go's threads would inherit them
	block_signals(&mask);
	need_stack();
	if (!kernel_sigaltstack(NULL, &now) && now.ss_flags & SS_DISABLE)
		use_our_stack();
	self.place = IN_GO;
	pthread_once(&once, load);
	go_attach();
	self.place = IN_PROGRAM;
	restore_traps(traps);
	restore_signals(&mask);
}

// A launcher gives a rank a pipe, for which the C library would keep lines until it has 4 KiB.
static void buffer_output_by_lines(void) {
	static char buffer[BUFSIZ];
	if (!__flbf(stdout) && __fbufsize(stdout) != 1) {
		fflush(stdout);
		setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
	}
}
