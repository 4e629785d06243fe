// What a profile or a trace needs of each call. cmpi/record.go has the other end.
//
// For a profile, the main thread counts short calls in facts.tallies, and times one when Go has asked for that.
// In a trace, and on threads that may call at once, Go hears of the start and the end of every call.

// note is a cmpi.Note.
struct note {
	enum { UNRECORDED, COUNTED, MISJUDGED, TIMED, SAMPLED, ENTERED, LEFT, EVICTED, REGION_ENTERED, REGION_LEFT } kind;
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

// OF_COLLECTIVE is profile.OfCollective. Go then leaves the call's bytes in facts.moved.
enum { OF_COLLECTIVE = -1 };

// bytes_of takes the call's first buffer. A call that has none gives no type.
static ALWAYS_INLINE long bytes_of(long count, int type) {
	struct type_facts *t;
	long bytes;
	if (__builtin_expect(is_basic(type) && (unsigned long)count <= INT_MAX, 1))
		return count * size_of_basic(type);
	return !type || !(t = find_type(type)) || count < 0 || __builtin_mul_overflow(count, t->size, &bytes) ? 0 : bytes;
}

static ALWAYS_INLINE int count_call(struct note *n, int number, word caller, long bytes) {
	struct tally *t = tally_of(number, caller);
	if (__builtin_expect(t->caller != caller || t->number != number || t->untimed <= 0 || bytes > SHORT_BYTES, 0))
		return 0;
	t->untimed--, t->calls++, t->bytes += bytes == OF_COLLECTIVE ? 0 : bytes;
	n->tally = t;
	return 1;
}

__attribute__((noinline)) static int begin_timing(struct note *n, int number, word caller, long bytes) {
	if (!may_record())
		return UNRECORDED;
	caller = exact_caller(caller);
	*n = (struct note){ENTERED, number, caller, bytes};
	if (facts.recording == EVERY_CALL || !self.is_main || facts.thread_level == THREAD_MULTIPLE)
		return tell_go(n), ENTERED;
	if (count_call(n, number, caller, bytes))
		return COUNTED;
	struct tally *t = n->tally = tally_of(number, caller);
	if (t->caller != caller || t->number != number) {
		if (t->calls)
			tell_go(&(struct note){EVICTED, .tally = t});
		*t = (struct tally){caller, number};
	}
	n->value = clock_cost();
	n->value += nanoseconds();
	return bytes > SHORT_BYTES ? TIMED : SAMPLED;
}

// begin_record returns the kind of the call's note, and fills in only as much as that needs.
static ALWAYS_INLINE int begin_record(struct note *n, int number, word caller, long bytes) {
	if (__builtin_expect(self.is_main && !self.handlers && may_enter(), 1) && count_call(n, number, caller, bytes))
		return COUNTED;
	return begin_timing(n, number, caller, bytes);
}

__attribute__((noinline)) static void end_record(struct note *n, int kind, int of_collective) {
	long moved = of_collective ? LOAD(facts.moved) : 0;
	if (kind == COUNTED && moved <= SHORT_BYTES) {
		n->tally->bytes += moved;
		if (!LOAD(facts.waited))
			return;
	} else if (kind == COUNTED)
		n->tally->calls--, kind = MISJUDGED;
	else if (kind == ENTERED)
		kind = LEFT;
	else
		n->value = nanoseconds() - n->value, kind = moved > SHORT_BYTES ? TIMED : kind;
	n->kind = kind;
	if (!forked)
		tell_go(n);
}

// RECORDED has the call twice, so that it runs with no jump whether it is recorded or not.
#define RECORDED(number, count, type, call) (__builtin_expect(!LOAD(facts.recording), 1) ? (call) : ({ \
	struct note note; \
	int of_collective = __builtin_constant_p(type) && !(type) && (count) < 0; \
	if (of_collective && facts.thread_level != THREAD_MULTIPLE) \
		STORE(facts.moved, 0); /* or a call that fails early would have the last one's */ \
	int kind = begin_record(&note, number, (word)__builtin_return_address(0), of_collective ? OF_COLLECTIVE : bytes_of(count, type)); \
	int code = (call); \
	if (__builtin_expect(kind != COUNTED || of_collective || LOAD(facts.waited), 0) && kind != UNRECORDED) \
		end_record(&note, kind, of_collective); \
	code; \
}))

// A program marks its regions with MPI_Pcontrol, which any other library ignores. Lower levels come with no name.
enum { REGION_LEVEL = 100 };

static void mark_region(int level, va_list rest) {
	const char *name;
	if ((level == REGION_LEVEL || level == -REGION_LEVEL) && LOAD(facts.recording) && (word)(name = va_arg(rest, const char *)) >= FIRST_PAGE && may_record())
		tell_go(&(struct note){level > 0 ? REGION_ENTERED : REGION_LEFT, .caller = (word)name});
}
