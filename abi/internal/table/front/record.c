// What a profile or a trace needs of each call. cmpi/record.go has the other end.
//
// For a profile, the main thread counts short calls in facts.tallies, and times one when Go has asked for that.
// In a trace, and on threads that may call at once, Go hears of the start and the end of every call.

// note is a cmpi.Note.
struct note {
	enum { UNRECORDED, COUNTED, TIMED, SAMPLED, ENTERED, LEFT, EVICTED, REGION_ENTERED, REGION_LEFT } kind;
	int32_t number;
	word caller; // or a region's name
	long bytes;
	long value; // a time, or what Go has returned for ENTERED
	struct tally *tally;
};

static long nanoseconds(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1000000000L + t.tv_nsec;
}

// clock_cost is what two readings add to the time between them.
static long clock_cost(void) {
	static long cost = LONG_MAX;
	for (int tries = cost == LONG_MAX ? 64 : 0; tries; tries--) {
		long began = nanoseconds(), took = nanoseconds() - began;
		cost = took < cost ? took : cost;
	}
	return cost;
}

static void tell_go(struct note *n) {
	STORE(facts.queue.stamp, 0); // or this delay would count against the queue
	unsigned traps = hold_traps();
	self.place = IN_GO;
	go_record(n);
	self.place = IN_PROGRAM;
	restore_traps(traps);
}

static int may_record(void) {
	if (self.handlers || (!may_enter() && why_not()))
		return 0;
	if (!may_enter())
		attach();
	return 1;
}

static inline struct tally *tally_of(int number, word caller) {
	return &facts.tallies[(uint32_t)((caller + number) * 0x9e3779b1u) >> (32 - TALLY_BITS)];
}

static inline int count_call(struct note *n, struct tally *t) {
	if (t->caller != n->caller || t->number != n->number || t->untimed <= 0 || (unsigned long)n->bytes > SHORT_BYTES)
		return 0;
	t->untimed--, t->calls++, t->bytes += n->bytes;
	n->tally = t, n->kind = COUNTED;
	return 1;
}

__attribute__((noinline)) static int begin_timing(struct note *n) {
	if (!may_record())
		return 0;
	n->caller = exact_caller(n->caller);
	if (facts.recording == EVERY_CALL || !self.is_main || facts.thread_level == THREAD_MULTIPLE)
		return n->kind = ENTERED, tell_go(n), 1;
	struct tally *t = n->tally = tally_of(n->number, n->caller);
	if (count_call(n, t))
		return 1;
	if (t->caller != n->caller || t->number != n->number) {
		if (t->calls)
			tell_go(&(struct note){EVICTED, .tally = t});
		*t = (struct tally){n->caller, n->number};
	}
	n->kind = (unsigned long)n->bytes > SHORT_BYTES ? TIMED : SAMPLED;
	n->value = clock_cost();
	n->value += nanoseconds();
	return 1;
}

// begin_record takes the call's first buffer. Without a type, the count is 0 or profile.OfCollective.
__attribute__((noinline)) static int begin_record(struct note *n, int number, word caller, long count, int type) {
	struct type_facts *t;
	n->number = number, n->caller = caller;
	if (!type)
		n->bytes = count < 0 ? -1 : 0;
	else if (!(t = find_type(type)) || count < 0 || __builtin_mul_overflow(count, t->size, &n->bytes))
		n->bytes = 0;
	return (self.is_main && !self.handlers && may_enter() && count_call(n, tally_of(number, caller))) || begin_timing(n);
}

__attribute__((noinline)) static void end_record(struct note *n) {
	if (n->kind == ENTERED)
		n->kind = LEFT;
	else if (n->kind != COUNTED)
		n->value = nanoseconds() - n->value;
	if (!forked)
		tell_go(n);
}

#define RECORDED(number, count, type, call) ({ \
	struct note note; \
	int recorded = __builtin_expect(LOAD(facts.recording), 0) && begin_record(&note, number, (word)__builtin_return_address(0), count, type); \
	int code = (call); \
	if (__builtin_expect(recorded, 0) && (note.kind != COUNTED || LOAD(facts.waited))) \
		end_record(&note); \
	code; \
})

// A program marks its regions with MPI_Pcontrol, which any other library ignores. Lower levels come with no name.
enum { REGION_LEVEL = 100 };

static void mark_region(int level, va_list rest) {
	const char *name;
	if ((level == REGION_LEVEL || level == -REGION_LEVEL) && LOAD(facts.recording) && (word)(name = va_arg(rest, const char *)) >= FIRST_PAGE && may_record())
		tell_go(&(struct note){level > 0 ? REGION_ENTERED : REGION_LEFT, .caller = (word)name});
}
