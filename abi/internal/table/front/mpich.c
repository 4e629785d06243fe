// All that the C side knows of MPICH's binary interface. cmpi/mpich.go has the same values.

enum { ANY_SOURCE = -2, ANY_TAG = -1, REQUEST_NULL = 0x2c000000, SESSION_NULL = 0x38000000, THREAD_MULTIPLE = 3 };
enum { ERR_OTHER = 15, LAST_CODE = 0x3fffffff, CLASS_MASK = 0xff, MAX_ERROR_STRING = 512 };

typedef struct {
	uint32_t bytes_low, bytes_high_and_canceled;
	int source, tag, code;
} MPI_Status;

// status_at returns element i of an array of statuses, or NULL if they are not wanted.
static MPI_Status *status_at(MPI_Status *statuses, int i) { return (uintptr_t)statuses > 1 ? statuses + i : NULL; }

static long bytes_in(const MPI_Status *s) { return (long)(s->bytes_high_and_canceled >> 1) << 32 | s->bytes_low; }

// fill_status leaves the error field alone, as the standard asks.
static void fill_status(MPI_Status *s, int source, int tag, long bytes) {
	s->source = source, s->tag = tag, s->bytes_low = bytes, s->bytes_high_and_canceled = bytes >> 32 << 1;
}

// The handle of a basic type holds its size.
static int is_basic(uint32_t type) { return type >> 24 == 0x4c; }
static int size_of_basic(uint32_t type) { return type >> 8 & 0xff; }

// index_of is cmpi's handle.index.
static uint32_t index_of(uint32_t handle) {
	return handle >= 0xc0000000 ? 256 + (handle & 0x3ffffff) : (uint8_t)(handle ^ handle >> 24);
}
