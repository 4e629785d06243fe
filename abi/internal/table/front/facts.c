// What Go has noted for the calls that are answered in C. This is cmpi.Facts, which tells the ordering rules.

struct comm_facts {
	int32_t handle, rank, size;
	int32_t peers; // the ranks that a message can name
};

struct type_facts {
	int32_t handle;
	int32_t dense; // any number of items are one run of bytes, from the buffer's address on
	long size, lb, extent, true_lb, true_extent;
};

struct request_facts {
	int32_t handle;
	enum { UNUSED, IDLE, PENDING, OVER, SUCCEEDED } state;
	enum { ONCE, SHARED, PERSISTENT, SHORT_RECEIVE, SHORT_SEND } role;
	int32_t next_spent;
	int32_t source, tag;
	long bytes;
};

enum { QUEUE_LENGTH = 32, SHORT_BYTES = 8 << 10 };

struct queued_call {
	void *buffer;
	int32_t request;
	int32_t restart; // if not 0, the persistent request to start; the rest is then unused
	int32_t sending, count, type, peer, tag, comm;
};

enum { PART_PLACES = 1 << 12, PART_SPREAD = 257, TALLY_CALLS = 512 };
enum direction { PUT, GET };

struct part_facts {
	uint64_t key;
	char *memory;
	long size, unit;
	const uint32_t *locked, *broken;
	long whole; // all parts of the window are mapped here
	uint64_t tallies[2]; // by direction
};

enum { TALLY_BITS = 12, SAMPLE_CALLS = 1, EVERY_CALL = 2 };

struct tally {
	word caller;
	int32_t number;
	int32_t untimed; // how many more calls may be
	long calls, bytes;
};

static struct facts {
	int32_t initialized, finalized, running, thread_level;
	int32_t errors_return; // those of MPI_COMM_WORLD
	int32_t launcher;      // the descriptor of the connection to the launcher, or 0
	int32_t exact;         // a tool wants the caller of every call
	int32_t recording;     // 0, SAMPLE_CALLS or EVERY_CALL
	int32_t waited;        // a call has waited, and Go must be told which
	int32_t spent;         // the latest request that C has finished
	int64_t moved;         // the bytes of the latest collective, while calls are recorded
	struct {
		uint32_t head, tail, asleep;
		uint32_t sends_end; // the tail after the latest send
		int32_t direct;     // how many sends must go straight into Go
		int64_t stamp;      // when a send that is being timed was queued, or 0
		struct queued_call entries[QUEUE_LENGTH];
	} queue;
	struct comm_facts comms[256 + (1 << 16)];
	struct type_facts types[1 << 14];
	struct request_facts requests[1 << 16];
	struct part_facts parts[PART_PLACES];
	struct { uint8_t length; char message[63]; } aborts[256]; // for the launcher, by exit code
	struct tally tallies[1 << TALLY_BITS];
} facts;

// FIND returns the entry of a handle in one of those arrays, or NULL.
#define FIND(array, h) ({ \
	uint32_t index = index_of(h); \
	index < sizeof array / sizeof *array && (h) && LOAD(array[index].handle) == (h) ? &array[index] : NULL; \
})

static int running(void) { return LOAD(facts.running); }

static inline struct comm_facts *find_comm(int comm) { return running() ? FIND(facts.comms, comm) : NULL; }
static inline struct type_facts *find_type(int type) { return FIND(facts.types, type); }
static inline struct request_facts *find_request(int request) { return FIND(facts.requests, request); }
