// Translating between another binary interface and the core's, which is MPICH's.
//
// An in_ function takes a value of the program's, and an out_ function one of the core's. Those for
// constants are generated from the interface's description, as are THEIR_X and CORE_X for the two values of MPI_X.

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define COLD __attribute__((noinline, cold))

enum { UNSET = INT_MIN }; // what a result holds until the core gives one

// Handles
//
// One that is not predefined is the core's, widened with its sign. So it is no address, and no small number.

enum { LOWEST_MADE = -(1 << 30), SLOTS = 1024 };

// These take the place of a handle that the core has no name for. cmpi/interfaces.go says what is wrong with each.
enum { NEVER_MADE = 0x7f000001, OF_MPICH, OF_STANDARD, OF_OPENMPI };

// The predefined handles, hashed by either value. A handle is never followed, since an
// argument that counts only at the root may be anything on other ranks.
static struct handle_pair by_theirs[SLOTS], by_ours[SLOTS];

static inline unsigned their_slot(word h) { return (uintptr_t)h >> ADDRESS_SHIFT & (SLOTS - 1); }
static inline unsigned our_slot(int h) { return (uint32_t)h * 0x9e3779b1 >> 22; }

static COLD int foreign_handle(word h) {
	uint32_t low = h, kind = low >> 26;
	if (h >= 0x20 && h < 0x300)
		return ADDRESS_SHIFT ? OF_STANDARD : NEVER_MADE;
	if ((h == low || h == (int32_t)low) && (kind >> 4 == 1 || kind == CORE_FLOAT_INT >> 26 || (kind && low == kind << 26)))
		return OF_MPICH;
	return h >= FIRST_PAGE && !ADDRESS_SHIFT ? OF_OPENMPI : NEVER_MADE;
}

static __attribute__((noinline)) int search_theirs(word h) {
	for (unsigned i = their_slot(h); by_theirs[i].theirs; i = (i + 1) % SLOTS)
		if (by_theirs[i].theirs == h)
			return by_theirs[i].ours;
	return foreign_handle(h);
}

static ALWAYS_INLINE int in_handle(word h) {
	if ((uintptr_t)h >= (uintptr_t)LOWEST_MADE)
		return h;
	struct handle_pair *p = &by_theirs[their_slot(h)];
	return LIKELY(p->theirs == h) ? p->ours : search_theirs(h);
}

static ALWAYS_INLINE int in_comm(word h) { return LIKELY(h == THEIR_COMM_WORLD) ? CORE_COMM_WORLD : in_handle(h); }

static word out_handle(int h) {
	if ((uint32_t)h < (uint32_t)LOWEST_MADE)
		for (unsigned i = our_slot(h); by_ours[i].theirs; i = (i + 1) % SLOTS)
			if (by_ours[i].ours == h)
				return by_ours[i].theirs;
	return h;
}

#define out_comm out_handle

// Of the requests only the null one has another value, which the core gives to the null message too.
static ALWAYS_INLINE int in_request(word h) { return h == THEIR_REQUEST_NULL ? REQUEST_NULL : (int)h; }
static ALWAYS_INLINE word out_request(int h) { return h == REQUEST_NULL ? THEIR_REQUEST_NULL : h; }

// Error codes
//
// A code is its class, since programs compare it with MPI_ERR_LASTCODE, and Open MPI's with the classes.

static __thread int latest_code[CLASS_MASK + 1]; // the core's, by class, which finds the message

static int in_code(int code) { return code > 0 && code <= LAST_CODE ? in_class(code) : code; }

static COLD int out_failure(int code) {
	if (code < 0 || code > LAST_CODE)
		return as_given(code);
	if (code > CLASS_MASK)
		latest_code[code & CLASS_MASK] = code;
	return out_class(code & CLASS_MASK);
}

static ALWAYS_INLINE int out_code(int code) { return LIKELY(!code) ? 0 : out_failure(code); }

// Addresses that are constants

static ALWAYS_INLINE void *in_buffer(void *p) { return (word)p == THEIR_IN_PLACE ? (void *)CORE_IN_PLACE : p; }
static void *in_attached(void *p) { return (word)p == THEIR_BUFFER_AUTOMATIC ? (void *)CORE_BUFFER_AUTOMATIC : p; }
static void *out_attached(void *p) { return (word)p == CORE_BUFFER_AUTOMATIC ? (void *)THEIR_BUFFER_AUTOMATIC : p; }
static void *in_pvar(void *p) { return (word)p == THEIR_T_PVAR_ALL_HANDLES ? (void *)ALL_HANDLES : p; }
static long in_displacement(long d) { return d == THEIR_DISPLACEMENT_CURRENT ? CORE_DISPLACEMENT_CURRENT : d; }

static int *in_weights(int *p) {
	return (word)p == THEIR_UNWEIGHTED ? (int *)UNWEIGHTED : (word)p == THEIR_WEIGHTS_EMPTY ? (int *)WEIGHTS_EMPTY : p;
}

// Statuses

struct __attribute__((packed, aligned(4))) their_status {
	int source, tag, code, canceled;
	long bytes;
	int unused[THEIR_F_STATUS_SIZE - 6];
};

// The core leaves some statuses alone, and the error field of most.
static ALWAYS_INLINE MPI_Status *blank_status(MPI_Status *s, struct their_status *wanted) {
	s->source = s->code = UNSET;
	return wanted ? s : NULL;
}

static ALWAYS_INLINE void out_length(struct their_status *to, const MPI_Status *s) {
	if (LIKELY(!s->bytes_high_and_canceled))
		to->canceled = 0, to->bytes = s->bytes_low;
	else
		to->canceled = s->bytes_high_and_canceled & 1, to->bytes = bytes_in(s);
}

static ALWAYS_INLINE void out_status(struct their_status *to, const MPI_Status *s) {
	int source = s->source, tag = s->tag;
	if (LIKELY(source >= 0) || source != UNSET) {
		to->source = out_rank(source), to->tag = out_tag(tag);
		out_length(to, s);
	}
	if (!LIKELY(s->code == UNSET))
		to->code = out_code(s->code);
}

// in_length is for the calls that ask only about a message's length, and whether it was canceled.
static ALWAYS_INLINE MPI_Status *in_length(MPI_Status *s, const struct their_status *from) {
	if (!from)
		return NULL;
	s->bytes_low = from->bytes, s->bytes_high_and_canceled = from->bytes >> 32 << 1 | !!from->canceled;
	return s;
}

// Arrays

enum { FEW = 128 };

static void *allocate(size_t size) {
	void *memory = malloc(size);
	if (!memory)
		fail("there is no memory to translate the arguments of a call");
	return memory;
}

// ROOM declares an array of n, which is null if the program's is. RELEASE must follow.
#define ROOM(type, name, theirs, n) \
	type name##_few[FEW], *name = !(theirs) ? NULL : LIKELY((n) <= FEW) ? name##_few : allocate((n) * sizeof(type))
#define RELEASE(name, n) if (!LIKELY((n) <= FEW)) free(name)
#define EACH(name, n) if (name) for (long i = 0; i < (n); i++)

// Arrays of requests are the ones that are long and passed often, so they go four at a time.
typedef int32_t four __attribute__((vector_size(16), aligned(4), may_alias));
typedef word two __attribute__((vector_size(16), aligned(8), may_alias));

static ALWAYS_INLINE void in_requests(int *to, const word *from, long n) {
	const int null_low = THEIR_REQUEST_NULL, null_high = (word)THEIR_REQUEST_NULL >> 32;
	long i = 0;
	for (; i + 4 <= n; i += 4) {
		four a = *(four *)(from + i), b = *(four *)(from + i + 2), low = {a[0], a[2], b[0], b[2]}, null = low == null_low;
		if (ADDRESS_SHIFT)
			null &= (four){a[1], a[3], b[1], b[3]} == null_high;
		*(four *)(to + i) = low ^ (null & (null_low ^ REQUEST_NULL));
	}
	for (; i < n; i++)
		to[i] = in_request(from[i]);
}

// The core changes a request only to the null one.
static ALWAYS_INLINE void out_requests(word *to, const int *from, long n) {
	const uint64_t both_null = REQUEST_NULL * 0x100000001;
	long i = 0;
	for (uint64_t pairs[2]; i + 4 <= n && (memcpy(pairs, from + i, sizeof pairs), pairs[0] == both_null && pairs[1] == both_null); i += 4)
		*(two *)(to + i) = *(two *)(to + i + 2) = (two){THEIR_REQUEST_NULL, THEIR_REQUEST_NULL};
	for (; i < n; i++)
		if (from[i] == REQUEST_NULL)
			to[i] = THEIR_REQUEST_NULL;
}

static long total(int n, const int *counts) {
	long sum = 0;
	EACH(counts, n) sum += counts[i] > 0 ? counts[i] : 0;
	return sum;
}

// out_string gives the program as much of a string as its array has room for.
static void out_string(char *to, int room, const char *s, int *length) {
	int n = strnlen(s, room - 1);
	if (to)
		memcpy(to, s, n), to[n] = 0;
	if (length && *length > n)
		*length = n;
}

// This is cmpi.Interface.
static struct interface {
	struct handle_pair *by_theirs;
	word shift;
	uint8_t classes[CLASS_MASK + 1];
} interface = {by_theirs, ADDRESS_SHIFT};

// It runs before those of the libraries that need this one, and after the loader has given
// the program its own copies of Open MPI's variables.
__attribute__((constructor)) static void hash_handles(void) {
	by_theirs[0].ours = NEVER_MADE; // which the handle 0 finds
	for (size_t n = 0; n < sizeof predefined / sizeof *predefined; n++) {
		struct handle_pair p = predefined[n];
		unsigned i = their_slot(p.theirs);
		while (by_theirs[i].theirs)
			i = (i + 1) % SLOTS;
		by_theirs[i] = p;
		for (i = our_slot(p.ours); by_ours[i].theirs;)
			i = (i + 1) % SLOTS;
		by_ours[i] = p;
	}
	for (int class = 0; class <= CLASS_MASK; class++)
		interface.classes[class] = out_class(class);
	other_interface = &interface;
}
