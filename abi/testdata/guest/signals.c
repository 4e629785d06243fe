// Signal handlers beside Go's runtime.
#include "check.h"
#include <fenv.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>

static volatile sig_atomic_t ticks, strays;
static __thread int is_programs = 0;

static void count(int number) {
	volatile char locals[64 << 10];
	for (size_t i = 0; i < sizeof locals; i += 64)
		locals[i] = number;
	ticks++, strays += !is_programs;
}

static void handle(int number, void (*handler)(int), int flags) {
	CHECK(!sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL));
}

static void tick_every(long microseconds) {
	struct itimerval every = {{0, microseconds}, {0, microseconds}};
	setitimer(ITIMER_REAL, &every, NULL), setitimer(ITIMER_PROF, &every, NULL);
}

// work makes garbage, messages, communicators and windows until there have been enough ticks.
static void *work(void *comm) {
	enum { N = 50000 };
	int *out = calloc(N, sizeof *out), *in = calloc(N, sizeof *in), *base;
	is_programs = 1;
	for (int round = 0, done = 0; !done; round++) {
		MPI_Comm own;
		MPI_Datatype type;
		MPI_Win win;
		MPI_Comm_dup(*(MPI_Comm *)comm, &own);
		for (int i = 0; i < 300; i++)
			MPI_Type_vector(3, 1, 2, MPI_INT, &type), MPI_Type_free(&type);
		out[N - 1] = round;
		MPI_Sendrecv(out, N, MPI_INT, 1 - rank, 0, in, N, MPI_INT, 1 - rank, 0, own, MPI_STATUS_IGNORE);
		CHECK(in[N - 1] == round);
		MPI_Win_allocate(1 << 20, 1, MPI_INFO_NULL, own, &base, &win), MPI_Win_free(&win);
		done = all(own, ticks > 1000 && round > 20);
		MPI_Comm_free(&own);
	}
	free(out), free(in);
	return NULL;
}

static void work_and_stop(void) {
	work(&(MPI_Comm){WORLD});
	tick_every(0);
	CHECK(!strays);
}

// Without SA_RESTART, any system call of the library's may be interrupted, those of MPI_Init too.
static void before(void) {
	is_programs = 1;
	handle(SIGALRM, count, 0), handle(SIGPROF, count, 0), tick_every(250);
	start();
	work_and_stop();
}

static void after(void) {
	is_programs = 1;
	start();
	signal(SIGALRM, count), sigset(SIGPROF, count), tick_every(250);
	work_and_stop();
}

static void *work_on_small_stack(void *comm) {
	static char small[16 << 10];
	stack_t shown;
	sigaltstack(&(stack_t){.ss_sp = small, .ss_size = sizeof small}, NULL);
	work(comm);
	CHECK(!sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, &shown) && shown.ss_sp == small);
	ticks = 0;
	return work(comm);
}

// Only the workers take the signals.
static void threads(void) {
	void *(*bodies[])(void *) = {work, work_on_small_stack};
	pthread_t workers[2];
	MPI_Comm comms[2];
	sigset_t timers;
	start_at(MPI_THREAD_MULTIPLE);
	signal(SIGALRM, count), signal(SIGPROF, count);
	for (int i = 0; i < 2; i++)
		MPI_Comm_dup(WORLD, &comms[i]), pthread_create(&workers[i], NULL, bodies[i], &comms[i]);
	sigemptyset(&timers), sigaddset(&timers, SIGALRM), sigaddset(&timers, SIGPROF);
	pthread_sigmask(SIG_BLOCK, &timers, NULL);
	tick_every(250);
	for (int i = 0; i < 2; i++)
		pthread_join(workers[i], NULL);
	tick_every(0);
}

static void shown(void) {
	struct sigaction action;
	sigset_t mask;
	stack_t stack;
	handle(SIGUSR1, count, SA_RESETHAND);
	sigemptyset(&mask), sigaddset(&mask, SIGCHLD), sigprocmask(SIG_SETMASK, &mask, NULL);
	start();
	CHECK(!sigaction(SIGUSR1, NULL, &action) && action.sa_handler == count && !(action.sa_flags & (SA_ONSTACK | SA_SIGINFO)));
	raise(SIGUSR1);
	CHECK(ticks == 1 && signal(SIGUSR1, SIG_IGN) == SIG_DFL);
	CHECK(signal(SIGSEGV, SIG_DFL) == SIG_DFL && signal(SIGPIPE, SIG_DFL) == SIG_DFL && signal(SIGURG, SIG_DFL) == SIG_DFL);
	CHECK(!sigprocmask(SIG_BLOCK, NULL, &mask) && sigismember(&mask, SIGCHLD) && !sigismember(&mask, SIGTERM));
	CHECK(!sigaltstack(NULL, &stack) && stack.ss_flags == SS_DISABLE);

	// A child of vfork shares the memory in which the library keeps handlers.
	signal(SIGUSR1, count);
	if (!vfork())
		signal(SIGUSR1, _exit), _exit(0);
	wait(NULL), raise(SIGUSR1);
	CHECK(ticks == 2);
}

static void stray(int number) { dprintf(2, "signal %d\n", number), _Exit(59); }

static void none_is_sent(void) {
	start();
	for (int number = 1; number < NSIG; number++)
		signal(number, stray);
	for (double began = MPI_Wtime(); !all(WORLD, MPI_Wtime() - began > 0.5);)
		;
	ticks = 10000;
	work(&(MPI_Comm){WORLD});
}

// The survivor writes to a connection whose other end has gone.
static void no_sigpipe(void) {
	static char data[4000];
	start();
	MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
	signal(SIGPIPE, stray);
	MPI_Barrier(WORLD);
	if (rank)
		puts("ok"), raise(SIGKILL);
	while (MPI_Send(data, sizeof data, MPI_CHAR, 1, 0, WORLD) == MPI_SUCCESS)
		;
}

static void own_sigpipe(void) {
	int ends[2];
	start();
	CHECK(!pipe(ends) && !close(ends[0]));
	CHECK(write(ends[1], "x", 1) == 1);
}

enum { GUARDED = 1 << 20 };

static void mend(int number, siginfo_t *info, void *context) {
	count(number);
	CHECK(!mprotect((void *)((uintptr_t)info->si_addr & -(uintptr_t)getpagesize()), getpagesize(), PROT_READ | PROT_WRITE));
}

static void touch_guarded_pages(void) {
	char *out = mmap(NULL, 2 * GUARDED, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), *in = out + GUARDED;
	for (int length = 8; length <= GUARDED; length *= 2) {
		MPI_Request requests[2];
		memset(out, length % 101, length), memset(in, 0, length), ticks = 0;
		mprotect(out, 2 * GUARDED, PROT_NONE);
		MPI_Irecv(in, length, MPI_CHAR, 1 - rank, 0, WORLD, &requests[0]);
		MPI_Isend(out, length, MPI_CHAR, 1 - rank, 0, WORLD, &requests[1]);
		if (length == GUARDED / 2)
			usleep(100000); // so that the library's own thread has the faults
		MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
		CHECK(ticks >= 2 && in[0] == length % 101 && in[length - 1] == length % 101);
		mprotect(out, 2 * GUARDED, PROT_READ | PROT_WRITE);
	}
}

static void mend_faults(void) { sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = mend, .sa_flags = SA_SIGINFO}, NULL); }
static void faults_before(void) { mend_faults(), start(), touch_guarded_pages(); }
static void faults_after(void) { start(), mend_faults(), touch_guarded_pages(); }

// PETSc's handler asks for the rank first. A call that needs Go is refused if it has interrupted Go.
static void quit(int number) {
	int told;
	MPI_Datatype type;
	CHECK(MPI_Comm_rank(WORLD, &told) == MPI_SUCCESS && told == rank);
	MPI_Type_contiguous(2, MPI_INT, &type);
	puts("last words");
	MPI_Abort(WORLD, 42);
}

static void wait_for_alarm(int busy) {
	if (!rank)
		ualarm(200000, 0);
	for (;;)
		busy ? MPI_Barrier(WORLD) : MPI_Recv(NULL, 0, MPI_INT, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
}

static void abort_before(void) { signal(SIGALRM, quit), start(), wait_for_alarm(0); }
static void abort_after(void) { start(), signal(SIGALRM, quit), wait_for_alarm(0); }
static void abort_busy(void) { start(), signal(SIGALRM, quit), wait_for_alarm(1); }

// A handler that has interrupted the program may communicate, while other signals come.
static void work_in_handler(int number) { work_and_stop(); }

static void nested(void) {
	is_programs = 1;
	start();
	signal(SIGUSR1, work_in_handler), signal(SIGALRM, count), signal(SIGPROF, count), tick_every(250);
	raise(SIGUSR1);
}

static sigjmp_buf back;

static void jump(int number) { siglongjmp(back, 1); }

static void jump_from_program(void) {
	start(), signal(SIGUSR1, jump);
	if (!sigsetjmp(back, 1))
		raise(SIGUSR1);
	CHECK(all(WORLD, 1));
	MPI_Abort(WORLD, 7);
}

// The fault is sure to interrupt the call.
static void fault_in_call(void (*handler)(int, siginfo_t *, void *)) {
	int *guarded = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), sum = 0;
	start();
	sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, NULL);
	if (!sigsetjmp(back, 1))
		MPI_Reduce_local(guarded, &sum, 1, MPI_INT, MPI_SUM);
	all(WORLD, 1);
}

static void ask_and_mend(int number, siginfo_t *info, void *context) { all(WORLD, 1), mend(number, info, context); }
static void jump_from_call(void) { fault_in_call((void *)jump); }
static void bad_buffer(void) { fault_in_call((void *)SIG_DFL); }
static void refused_call(void) { fault_in_call(ask_and_mend); }

static void divide(void *in, void *inout, int *n, MPI_Datatype *type) { *(double *)inout /= *(double *)in; }
static void trapped(int number) { MPI_Abort(WORLD, 8); }

// The program's floating-point traps are for its own arithmetic.
static void traps(void) {
	MPI_Op op;
	feenableexcept(FE_ALL_EXCEPT);
	start();
	ticks = 10000;
	work(&(MPI_Comm){WORLD});
	MPI_Op_create(divide, 1, &op);
	signal(SIGFPE, trapped);
	MPI_Reduce_local(&(double){0}, &(double){1}, 1, MPI_DOUBLE, op);
}

int main(int argc, char **argv) {
	CASE(before); CASE(after); CASE(threads); CASE(shown); CASE(none_is_sent); CASE(no_sigpipe); CASE(own_sigpipe);
	CASE(faults_before); CASE(faults_after); CASE(abort_before); CASE(abort_after); CASE(abort_busy);
	CASE(nested); CASE(jump_from_program); CASE(jump_from_call); CASE(refused_call); CASE(bad_buffer); CASE(traps);
	return 2;
}
