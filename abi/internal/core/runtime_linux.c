// The linker sends three calls that Go's runtime makes into the C library here instead.
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

// The runtime installs no signal handler. libmpi.so passes on the faults that are Go's own.
static void *handlers[NSIG];

void *ompiGoHandler(int number) { return handlers[number]; }

int __wrap_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
	if (number > SIGSYS && number < SIGRTMIN)
		return errno = EINVAL, -1; // the C library's own, to which Go then adds SA_ONSTACK by itself
	if (old)
		memset(old, 0, sizeof *old);
	if (action)
		handlers[number] = action->sa_sigaction;
	return 0;
}

// The runtime's threads are marked, so that a handler can tell them from the program's.
static __thread int owned __attribute__((tls_model("initial-exec")));

int ompiGoOwnsThread(void) { return owned; }

// The first one is made inside dlopen. It keeps signals blocked until libmpi.so can ask the above.
static int released;

void ompiGoRelease(void) { __atomic_store_n(&released, 1, __ATOMIC_RELEASE); }

struct start {
	void *(*fn)(void *);
	void *argument;
	long slack; // of its timers, in nanoseconds
};

static void *start_thread(void *p) {
	struct start start = *(struct start *)p;
	owned = 1;
	free(p);
	prctl(PR_SET_NAME, "ompi-go"); // for a debugger, and for cmpi/asleep.go
	prctl(PR_SET_TIMERSLACK, start.slack);
	while (!__atomic_load_n(&released, __ATOMIC_ACQUIRE))
		sched_yield();
	return start.fn(start.argument);
}

// The runtime's second thread is its monitor. That takes a thread which is in C for one that is stuck
// in a system call, and then wakes every 20 µs for a while, taking the CPU from a rank each time.
// Slack stretches those naps, though not beyond the 10 ms that it sleeps in a Go program.
static long next_slack(void) {
	static long usual, threads;
	long before = __atomic_fetch_add(&threads, 1, __ATOMIC_RELAXED);
	if (before == 0)
		usual = prctl(PR_GET_TIMERSLACK);
	return before == 1 ? 4000000 : usual; // a thread would inherit the monitor's
}

int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*fn)(void *), void *argument) {
	struct start *start = malloc(sizeof *start);
	if (!start)
		return EAGAIN;
	*start = (struct start){fn, argument, next_slack()};
	int error = __real_pthread_create(thread, attributes, start_thread, start);
	if (error)
		free(start);
	return error;
}

// At each call from a stack that is not the thread's own, such as a fiber's, the runtime asks
// for the bounds of the thread's. For the main thread the C library would read /proc every time.
int __real_pthread_getattr_np(pthread_t, pthread_attr_t *);

int __wrap_pthread_getattr_np(pthread_t self, pthread_attr_t *attributes) {
	static __thread void *low;
	static __thread size_t size;
	if (size)
		return pthread_attr_setstack(attributes, low, size);
	int error = __real_pthread_getattr_np(self, attributes);
	return error ? error : pthread_attr_getstack(attributes, &low, &size);
}
