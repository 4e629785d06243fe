// What only Open MPI's interface exports.

// As an integer a handle is the core's. But C programs that take a communicator from Fortran often give 0 for the world.
static const word numbered_comms[] = {THEIR_COMM_WORLD, THEIR_COMM_SELF, THEIR_COMM_NULL};

static int in_numbered(word h) {
	for (int i = 0; i < 3; i++)
		if (numbered_comms[i] == h)
			return i;
	return in_handle(h);
}

static word out_numbered(int h) { return h >= 0 && h < 3 ? numbered_comms[h] : out_handle(h); }

#define AS_INTEGER(kind, as) \
	ENTRY(int, MPI_##kind##_c2f, (word handle)) { return in_##as(handle); } \
	ENTRY(word, MPI_##kind##_f2c, (int handle)) { return out_##as(handle); }

AS_INTEGER(Comm, numbered) AS_INTEGER(Group, handle) AS_INTEGER(Type, handle) AS_INTEGER(Op, handle)
AS_INTEGER(Request, request) AS_INTEGER(Message, handle) AS_INTEGER(Win, handle) AS_INTEGER(Info, handle)
AS_INTEGER(Errhandler, handle) AS_INTEGER(Session, handle) AS_INTEGER(File, handle)

// A status has the same layout in every language.
#define STATUS_COPY(way) ENTRY(int, MPI_Status_##way, (struct their_status *from, struct their_status *to)) { return *to = *from, 0; }

STATUS_COPY(c2f) STATUS_COPY(f2c) STATUS_COPY(c2f08) STATUS_COPY(f082c) STATUS_COPY(f2f08) STATUS_COPY(f082f)

void *MPI_F_STATUS_IGNORE, *MPI_F_STATUSES_IGNORE, *MPI_F08_STATUS_IGNORE, *MPI_F08_STATUSES_IGNORE;

// MPI_COMM_DUP_FN and its kin are functions.
#define ATTRIBUTE_CALLBACKS(kind) \
	int OMPI_C_MPI_##kind##DUP_FN(word object, int key, void *extra, void *value, void **copy, int *keep) { return *copy = value, *keep = 1, 0; } \
	int OMPI_C_MPI_##kind##NULL_COPY_FN(word object, int key, void *extra, void *value, void **copy, int *keep) { return *keep = 0; } \
	int OMPI_C_MPI_##kind##NULL_DELETE_FN(word object, int key, void *value, void *extra) { return 0; }

ATTRIBUTE_CALLBACKS() ATTRIBUTE_CALLBACKS(COMM_) ATTRIBUTE_CALLBACKS(TYPE_) ATTRIBUTE_CALLBACKS(WIN_)

ENTRY(int, MPIX_Query_rocm_support, (void)) { return 0; }

// No hint of a session's can change, and the standard lets a library ignore hints.
ENTRY(int, MPI_Session_set_info, (word session, word info)) { return 0; }
