// Sessions without the world model, beside it, and one after another.
#include "check.h"

static MPI_Session open_session(void) {
	MPI_Session session;
	MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
	return session;
}

static MPI_Comm comm_of(MPI_Session session, const char *pset) {
	MPI_Group group, copy;
	MPI_Comm comm;
	CHECK(MPI_Group_from_session_pset(session, pset, &group) == MPI_SUCCESS);
	MPI_Group_union(group, MPI_GROUP_EMPTY, &copy);
	MPI_Comm_create_from_group(copy, "org.example", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
	MPI_Group_free(&group), MPI_Group_free(&copy);
	MPI_Comm_rank(comm, &rank), MPI_Comm_size(comm, &size);
	return comm;
}

static int deletions;

static int on_delete(MPI_Comm comm, int key, void *value, void *extra) { return deletions++, MPI_SUCCESS; }

static void use_one(void) {
	MPI_Session session = open_session();
	MPI_Comm comm = comm_of(session, "mpi://WORLD"), forgotten;
	MPI_Group none;
	int key, before = deletions, class;
	CHECK(size == 2 && all(comm, 1));
	MPI_Error_class(MPI_Group_from_session_pset(session, "mpi://NOWHERE", &none), &class);
	CHECK(class == MPI_ERR_ARG);
	MPI_Comm_dup(comm, &forgotten);
	MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, NULL), MPI_Comm_set_attr(forgotten, key, NULL);
	MPI_Comm_disconnect(&comm);
	CHECK(MPI_Session_finalize(&session) == MPI_SUCCESS && session == MPI_SESSION_NULL && deletions == before + 1);
}

static void alone(void) {
	int flag;
	use_one(), use_one();
	MPI_Initialized(&flag);
	CHECK(!flag);
}

static void beside(void) {
	MPI_Session early = open_session();
	MPI_Comm comm = comm_of(early, "mpi://WORLD");
	start();
	use_one();
	CHECK(all(WORLD, 1));
	MPI_Finalize();
	CHECK(all(comm, 1));
	MPI_Comm_free(&comm), MPI_Session_finalize(&early);
	use_one();
}

static void after(void) {
	start(), MPI_Finalize();
	use_one();
}

// Rank 1 ends a session while rank 0, which shares none of its communicators, waits for it in another.
static void apart(void) {
	MPI_Session shared = open_session();
	MPI_Comm comm = comm_of(shared, "mpi://WORLD");
	if (rank == 1) {
		MPI_Session own = open_session();
		comm_of(own, "mpi://SELF");
		MPI_Session_finalize(&own);
	}
	MPI_Barrier(comm), MPI_Session_finalize(&shared);
}

// Rank 1 fails once it has finalized all MPI sessions, and must not wait at its exit for rank 0, which waits for ever.
static void failing(void) {
	use_one();
	rank == 1 ? exit(3) : (void)pause();
}

int main(int argc, char **argv) {
#define SESSION_CASE(name) if (!strcmp(argv[1], #name)) return name(), puts("ok"), 0
	SESSION_CASE(alone);
	SESSION_CASE(beside);
	SESSION_CASE(after);
	SESSION_CASE(apart);
	SESSION_CASE(failing);
	return 2;
}
