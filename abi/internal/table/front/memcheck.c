// What valgrind's memcheck must know of Go's heap.
//
// It takes what has once been a goroutine's stack for dead memory ever after. Go uses that
// again, also for what the program is given, such as an operator's buffers.

enum { REPORT_IN_RANGE = 0x4d43000d, IGNORE_RANGE = 0x4d43000e };

static word go_heap; // an address in it

// A client request is a sequence that does nothing on a real processor. Go's heap
// starts far from all else, and grows upwards.
static void tell_memcheck(word request) {
	const word gibibyte = 1 << 30;
	volatile word words[6] = {request, go_heap - gibibyte, 256 * gibibyte};
#if defined __x86_64__
	__asm__ volatile("rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi; rolq $51, %%rdi; xchgq %%rbx, %%rbx" : : "a"(words) : "rdx", "cc", "memory");
#elif defined __aarch64__
	__asm__ volatile("mov x4, %0; ror x12, x12, #3; ror x12, x12, #13; ror x12, x12, #51; ror x12, x12, #61; orr x10, x10, x10" : : "r"(words) : "x3", "x4", "memory");
#endif
}

// It warns of a range that is still ignored at the end.
__attribute__((destructor)) static void end_ignoring(void) {
	if (go_heap)
		tell_memcheck(REPORT_IN_RANGE);
}
