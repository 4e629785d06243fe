// Ranks that stay outside MPI, each in its own way, until the file that the argument names is there.
// Those that sleep check that nothing has woken them.
#include "check.h"
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>

static const char *release;
static volatile int released;
static int ends[2];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void *releaser(void *unused) {
	while (access(release, F_OK))
		usleep(10000);
	released = 1;
	pthread_mutex_unlock(&mutex);
	CHECK(write(ends[1], "", 1) == 1);
	return NULL;
}

static void *drainer(void *unused) {
	static char sink[1 << 20];
	while (access(release, F_OK))
		usleep(10000);
	while (read(ends[0], sink, sizeof sink) > 0)
		;
	return NULL;
}

static void polls(void) { CHECK(poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, 1000000) == 1); }

static void locks(void) { pthread_mutex_lock(&mutex); }

static void spins(void) { while (!released); }

// A signal would make this write a short one.
static void writes(void) {
	static char data[1 << 20];
	CHECK(write(ends[1], data, sizeof data) == sizeof data);
}

#ifdef __x86_64__
// It puts a bad address where its description says that the return address is.
void misleads(volatile int *until);
__asm__(".text; .type misleads, @function; misleads: .cfi_startproc; push $8; 1: cmpl $0, (%rdi); je 1b; pop %rax; ret; .cfi_endproc;"
	".size misleads, .-misleads");
#else
static void misleads(volatile int *until) { while (!*until); }
#endif

static void fatal(int number) { _exit(9); }

int main(int argc, char **argv) {
	pthread_t thread;
	start();
	signal(SIGURG, fatal); // as PETSc has it
	release = argv[1];
	CHECK(!pipe(ends));
	pthread_mutex_lock(&mutex);
	pthread_create(&thread, NULL, rank == 3 ? drainer : releaser, NULL);
	puts("ready");
	switch (rank) {
	case 0: polls(); break;
	case 1: locks(); break;
	case 2: spins(); break;
	case 3: writes(); break;
	case 4: misleads(&released); break;
	}
	CHECK(signal(SIGURG, SIG_DFL) == fatal);
	return MPI_Finalize();
}
