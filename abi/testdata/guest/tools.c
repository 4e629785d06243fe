// The tool interface, as a profiler or a tuner uses it.
#include "check.h"

#define OK(call) CHECK((call) == MPI_SUCCESS)

static MPI_T_cvar_handle control(const char *name, MPI_Datatype want) {
	int index, count;
	MPI_Datatype type;
	MPI_T_cvar_handle handle;
	OK(MPI_T_cvar_get_index(name, &index));
	OK(MPI_T_cvar_get_info(index, NULL, NULL, NULL, &type, NULL, NULL, NULL, NULL, NULL));
	CHECK(type == want);
	OK(MPI_T_cvar_handle_alloc(index, NULL, &handle, &count));
	return handle;
}

static void controls(void) {
	int n, total = 0, categories;
	CHECK(MPI_T_cvar_get_num(&n) == MPI_T_ERR_NOT_INITIALIZED);
	setenv("OMPI_MCA_mpi_spin_time", "2ms", 1);
	setenv("OMPI_MCA_mpi_rebalance", "perhaps", 1);
	OK(MPI_T_init_thread(MPI_THREAD_SINGLE, &n));

	MPI_T_cvar_handle spin = control("mpi_spin_time", MPI_DOUBLE), limit = control("mpi_bsend_limit", MPI_COUNT);
	MPI_T_cvar_handle list = control("coll", MPI_CHAR), rebalance = control("mpi_rebalance", MPI_INT);
	double seconds;
	char text[2048];
	MPI_Count bytes;
	OK(MPI_T_cvar_read(spin, &seconds));
	CHECK(seconds == 0.002);
	OK(MPI_T_cvar_write(limit, &(MPI_Count){1000})); // though another value is still bad
	CHECK(MPI_T_cvar_write(limit, &(MPI_Count){-1}) == MPI_T_ERR_INVALID);
	CHECK(MPI_T_cvar_write(list, "no_such") == MPI_T_ERR_INVALID);
	OK(MPI_T_cvar_write(list, "^shm"));
	OK(MPI_T_cvar_write(rebalance, &(int){0}));
	unsetenv("OMPI_MCA_mpi_rebalance");

	start();
	OK(MPI_T_cvar_read(limit, &bytes));
	OK(MPI_T_cvar_read(list, text));
	CHECK(bytes == 1000 && !strcmp(text, "^shm"));
	CHECK(MPI_T_cvar_write(limit, &bytes) == MPI_T_ERR_CVAR_SET_NEVER);
	static char large[1 << 20];
	MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
	MPI_Error_class(MPI_Bsend(large, sizeof large, MPI_CHAR, 1 - rank, 0, WORLD), &n);
	CHECK(n == MPI_ERR_BUFFER);

	MPI_T_cvar_handle stale = spin;
	OK(MPI_T_cvar_handle_free(&spin));
	CHECK(spin == MPI_T_CVAR_HANDLE_NULL && MPI_T_cvar_read(stale, &seconds) == MPI_T_ERR_INVALID_HANDLE);

	MPI_T_enum choices;
	int value, length = sizeof text;
	OK(MPI_T_cvar_get_index("topo_virtual_mapping", &n));
	OK(MPI_T_cvar_get_info(n, NULL, NULL, NULL, NULL, &choices, NULL, NULL, NULL, &value));
	CHECK(value == MPI_T_SCOPE_ALL_EQ);
	OK(MPI_T_enum_get_item(choices, 1, &value, text, &length));
	CHECK(value == 1 && !strcmp(text, "cyclic") && length == sizeof "cyclic");

	OK(MPI_T_category_get_num(&categories));
	for (int i = 0; i < categories; i++, total += n)
		OK(MPI_T_category_get_info(i, NULL, NULL, NULL, NULL, &n, NULL, NULL));
	OK(MPI_T_cvar_get_num(&n));
	CHECK(total == n && n > 100);
	OK(MPI_T_finalize());
}

static MPI_T_pvar_session session;

static MPI_T_pvar_handle meter(const char *name, int class) {
	int index, count;
	MPI_T_pvar_handle handle;
	OK(MPI_T_pvar_get_index(name, class, &index));
	OK(MPI_T_pvar_handle_alloc(session, index, NULL, &handle, &count));
	return handle;
}

static unsigned long long reading(MPI_T_pvar_handle handle) {
	unsigned long long value;
	OK(MPI_T_pvar_read(session, handle, &value));
	return value;
}

static void meters(void) {
	int n;
	OK(MPI_T_init_thread(MPI_THREAD_SINGLE, &n));
	OK(MPI_T_pvar_session_create(&session));
	MPI_T_pvar_handle all = meter("ompi_coll_operations_total", MPI_T_PVAR_CLASS_COUNTER);
	MPI_T_pvar_handle barriers = meter("ompi_coll_operations_total{operation=\"barrier\"}", MPI_T_PVAR_CLASS_COUNTER);
	MPI_T_pvar_handle pending = meter("ompi_pml_pending_receives", MPI_T_PVAR_CLASS_LEVEL);
	CHECK(MPI_T_pvar_get_index("ompi_coll_operations_total{btl=\"tcp\"}", MPI_T_PVAR_CLASS_COUNTER, &n) == MPI_T_ERR_INVALID_NAME);
	CHECK(MPI_T_pvar_start(session, pending) == MPI_T_ERR_PVAR_NO_STARTSTOP);
	CHECK(reading(all) == 0);

	start();
	MPI_Barrier(WORLD);
	OK(MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES));
	MPI_Barrier(WORLD), MPI_Bcast(&n, 1, MPI_INT, 0, WORLD);
	OK(MPI_T_pvar_stop(session, all));
	MPI_Barrier(WORLD);
	unsigned long long value;
	OK(MPI_T_pvar_readreset(session, barriers, &value));
	CHECK(reading(all) == 2 && value == 2 && reading(barriers) == 0);

	MPI_Request request;
	MPI_Irecv(NULL, 0, MPI_INT, rank, 0, WORLD, &request);
	CHECK(reading(pending) == 1);
	MPI_Send(NULL, 0, MPI_INT, rank, 0, WORLD), MPI_Wait(&request, MPI_STATUS_IGNORE);
	MPI_T_pvar_session stale = session;
	OK(MPI_T_pvar_session_free(&session));
	CHECK(MPI_T_pvar_read(stale, all, &value) == MPI_T_ERR_INVALID_SESSION);
	OK(MPI_T_finalize());
}

#ifndef OPEN_MPI // whose interface has no events
static MPI_Count began;

static void on_revocation(MPI_T_event_instance event, MPI_T_event_registration registration, MPI_T_cb_safety safety, void *calls) {
	MPI_Count number, copy, when, now;
	int source;
	OK(MPI_T_event_read(event, 0, &number));
	OK(MPI_T_event_copy(event, &copy));
	OK(MPI_T_event_get_source(event, &source));
	OK(MPI_T_event_get_timestamp(event, &when));
	OK(MPI_T_source_get_timestamp(source, &now));
	CHECK(number > 0 && copy == number && began <= when && when <= now);
	++*(int *)calls;
}

static void on_free(MPI_T_event_registration registration, MPI_T_cb_safety safety, void *calls) { *(int *)calls += 10; }

static void events(void) {
	int index, calls = 0, elements = 1;
	MPI_Datatype type;
	MPI_Aint displacement;
	MPI_T_event_registration registration;
	OK(MPI_T_init_thread(MPI_THREAD_SINGLE, &index));
	OK(MPI_T_event_get_index("ompi_comm_revoked", &index));
	OK(MPI_T_event_get_info(index, NULL, NULL, NULL, &type, &displacement, &elements, NULL, NULL, NULL, NULL, NULL));
	CHECK(elements == 1 && type == MPI_COUNT && displacement == 0);
	OK(MPI_T_event_handle_alloc(index, NULL, MPI_INFO_NULL, &registration));
	OK(MPI_T_event_register_callback(registration, MPI_T_CB_REQUIRE_THREAD_SAFE, MPI_INFO_NULL, &calls, on_revocation));
	OK(MPI_T_source_get_timestamp(0, &began));

	start();
	MPI_Comm comm;
	MPI_Comm_dup(WORLD, &comm), MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
	MPI_Barrier(WORLD);
	if (rank == 0)
		MPIX_Comm_revoke(comm);
	CHECK(MPI_Barrier(comm) != MPI_SUCCESS && calls == 1);
	OK(MPI_T_event_handle_free(registration, &calls, on_free));
	CHECK(calls == 11);
	OK(MPI_T_finalize());
}
#endif

int main(int argc, char **argv) {
	CASE(controls);
	CASE(meters);
#ifndef OPEN_MPI
	CASE(events);
#endif
	return 2;
}
