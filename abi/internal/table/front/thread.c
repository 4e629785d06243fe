// libmpi.so is the files of this folder, one after the other, and then the generated entry points.
//
// It is plain C, and loads the Go library at the first call that needs it. So a shell
// or an interpreter that only inherits LD_PRELOAD gets no threads or signal handlers.
//
// This file has what the library knows of each thread, and the thread's signal stack.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <limits.h>
#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

typedef intptr_t word;

enum { FIRST_PAGE = 4096 }; // an address below it is null, or a constant of MPI's

#define LOAD(variable) __atomic_load_n(&(variable), __ATOMIC_ACQUIRE)
#define STORE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELEASE)

// A signal_stack is as large as a thread's own usually is. Only the pages in use take memory.
struct signal_stack {
	char guard[64 << 10];
	char room[8 << 20];
	ucontext_t there, back; // for a handler that moves to it
};

static __thread struct {
	volatile enum { UNKNOWN_TO_GO, IN_PROGRAM, IN_GO } place;
	volatile int handlers; // how many signal handlers are running
	volatile int refused;  // one of them has made a call whose failure is fatal
	volatile int copying;  // C is carrying out a put or a get
	int is_main;           // it was the first to enter Go
	unsigned traps;        // the program's floating-point traps, while it is in Go
	word caller;           // of the call that is in Go; see callers.c
	struct signal_stack *stack;
	struct delivery *moving;
	sigjmp_buf *volatile escape; // from a fault, while the stack is being unwound
} self __attribute__((tls_model("initial-exec")));

static void block_signals(sigset_t *before) {
	sigset_t all;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, before);
}

static void restore_signals(const sigset_t *before) { pthread_sigmask(SIG_SETMASK, before, NULL); }

static int kernel_sigaltstack(const stack_t *wanted, stack_t *old) { return syscall(SYS_sigaltstack, wanted, old); }

static int is_ours(const stack_t *stack) { return self.stack && stack->ss_sp == self.stack->room; }

static stack_t our_stack(void) { return (stack_t){.ss_sp = self.stack->room, .ss_size = sizeof self.stack->room}; }

static pthread_key_t stack_key;

// make_stack is safe in a signal handler. It returns 0 if there is no memory.
static int make_stack(void) {
	if (!self.stack) {
		struct signal_stack *s = mmap(NULL, sizeof *s, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
		if (s == MAP_FAILED)
			return 0;
		mprotect(s->guard, sizeof s->guard, PROT_NONE);
		pthread_setspecific(stack_key, self.stack = s);
	}
	return 1;
}

// run_on_our_stack must be called with signals blocked.
static void run_on_our_stack(void (*fn)(void)) {
	struct signal_stack *s = self.stack;
	volatile int returned = 0;
	getcontext(&s->there);
	s->there.uc_stack = our_stack(), s->there.uc_link = &s->back;
	makecontext(&s->there, fn, 0);
	getcontext(&s->back); // not swapcontext, of which AddressSanitizer warns
	if (!returned++)
		setcontext(&s->there);
}

// The kernel refuses this to a thread that is on its present signal stack.
static void use_our_stack(void) {
	stack_t ours = our_stack();
	kernel_sigaltstack(&ours, NULL);
}

// in_handler also notices that the program has left its handlers by a jump.
static int in_handler(void) {
	stack_t now;
	if (self.handlers && !kernel_sigaltstack(NULL, &now) && !(now.ss_flags & (SS_ONSTACK | SS_DISABLE)))
		self.handlers = 0;
	return self.handlers;
}

// drop_stack runs as a thread ends.
static void drop_stack(void *stack) {
	stack_t now;
	kernel_sigaltstack(NULL, &now);
	if (is_ours(&now) && kernel_sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL))
		return; // it ends inside a handler
	self.stack = NULL, self.place = UNKNOWN_TO_GO;
	munmap(stack, sizeof(struct signal_stack));
}

// A thread that enters Go must always have a signal stack, since a goroutine's is too small
// for any handler. Ours stands in while the program has set none, and does not show.
int sigaltstack(const stack_t *wanted, stack_t *old) {
	stack_t ours;
	if (wanted && wanted->ss_flags & SS_DISABLE && self.place != UNKNOWN_TO_GO)
		ours = our_stack(), wanted = &ours;
	if (kernel_sigaltstack(wanted, old))
		return -1;
	if (old && is_ours(old))
		*old = (stack_t){.ss_flags = SS_DISABLE};
	return 0;
}

// Go's arithmetic counts on having no floating-point traps, which gfortran's -ffpe-trap sets.
// hold_traps turns them off, and returns those that were on.
#ifdef __x86_64__
enum { TRAP_MASKS = 0x1f80 }; // of MXCSR

static unsigned hold_traps(void) {
	unsigned mode = __builtin_ia32_stmxcsr(), traps = ~mode & TRAP_MASKS;
	if (traps)
		__builtin_ia32_ldmxcsr(mode | traps);
	return traps;
}

static void restore_traps(unsigned traps) {
	if (traps)
		__builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() & ~traps);
}
#else
static unsigned hold_traps(void) { return 0; } // few other processors can trap
static void restore_traps(unsigned traps) { (void)traps; }
#endif
