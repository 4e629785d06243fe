// Where operators run, and how long the handles that callbacks get stay valid.
#include "check.h"
#include <pthread.h>
#include <setjmp.h>

static __thread long modulus = 1000003;

static void add_modulo(void *in, void *inout, int *count, MPI_Datatype *type) {
	*(long *)inout = (*(long *)in + *(long *)inout) % modulus;
}

static void operator_thread(void) {
	long term = 5, sum;
	MPI_Op op;
	MPI_Request request;
	start(), modulus = 7;
	MPI_Op_create(add_modulo, 1, &op);
	usleep(rank * 50000);
	MPI_Iallreduce(&term, &sum, 1, MPI_LONG, op, WORLD, &request);
	usleep(150000);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	CHECK(sum == 3);
}

static pthread_mutex_t interpreter = PTHREAD_MUTEX_INITIALIZER;
static volatile int in_operator, holding;

static void add_under_lock(void *in, void *inout, int *count, MPI_Datatype *type) {
	in_operator = 1;
	pthread_mutex_lock(&interpreter);
	*(int *)inout += *(int *)in;
	pthread_mutex_unlock(&interpreter);
}

static void *call_under_lock(void *unused) {
	pthread_mutex_lock(&interpreter);
	for (holding = 1; !in_operator;)
		usleep(1000);
	MPI_Barrier(MPI_COMM_SELF);
	pthread_mutex_unlock(&interpreter);
	return unused;
}

// The operator wants a lock whose holder calls MPI, as with Python's.
static void operator_lock(void) {
	MPI_Op op;
	start_at(MPI_THREAD_MULTIPLE);
	MPI_Op_create(add_under_lock, 1, &op);
	for (int round = 0; round < 100; round++) { // the later ones have a shared segment
		int sum = 1;
		pthread_t other;
		MPI_Request request = MPI_REQUEST_NULL;
		in_operator = holding = 0;
		for (pthread_create(&other, NULL, call_under_lock, NULL); !holding;)
			usleep(100);
		round % 4 ? MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, op, WORLD) : MPI_Iallreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, op, WORLD, &request);
		MPI_Wait(&request, MPI_STATUS_IGNORE);
		in_operator = 1, pthread_join(other, NULL);
		CHECK(sum == 2);
	}
}

static void add_by_size(void *in, void *inout, int *count, MPI_Datatype *type) {
	int bytes;
	MPI_Type_size(*type, &bytes);
	for (int i = 0; i < *count * bytes / 4; i++)
		((int *)inout)[i] += ((int *)in)[i];
}

static int deleted;

static int note_deletion(MPI_Datatype type, int key, void *value, void *extra) { return deleted++, MPI_SUCCESS; }

static void freed_type(void) {
	int key;
	start();
	MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, note_deletion, &key, NULL);
	for (int persistent = 0; persistent < 2; persistent++) {
		int terms[4] = {1, 1, 1, 1};
		MPI_Datatype four, other;
		MPI_Op op;
		MPI_Request request;
		MPI_Type_contiguous(4, MPI_INT, &four), MPI_Type_commit(&four), MPI_Type_set_attr(four, key, NULL);
		MPI_Op_create(add_by_size, 1, &op);
		usleep(rank * 50000);
		if (persistent)
			MPI_Allreduce_init(MPI_IN_PLACE, terms, 1, four, op, WORLD, MPI_INFO_NULL, &request);
		else
			MPI_Iallreduce(MPI_IN_PLACE, terms, 1, four, op, WORLD, &request);
		MPI_Type_free(&four), MPI_Op_free(&op), MPI_Type_contiguous(1, MPI_INT, &other);
		if (persistent)
			MPI_Start(&request);
		MPI_Wait(&request, MPI_STATUS_IGNORE);
		if (persistent)
			MPI_Request_free(&request);
		CHECK(terms[0] == 2 && terms[3] == 2 && deleted == persistent + 1);
	}
}

static jmp_buf recovery;
static char blamed[MPI_MAX_OBJECT_NAME];

static void name_and_jump(MPI_Comm *comm, int *code, ...) {
	int length;
	MPI_Comm_get_name(*comm, blamed, &length);
	longjmp(recovery, 1);
}

static void freed_comm(void) {
	int two[2] = {0};
	MPI_Comm comm, other;
	MPI_Errhandler handler;
	MPI_Request request;
	start();
	MPI_Comm_dup(WORLD, &comm), MPI_Comm_set_name(comm, "freed");
	MPI_Comm_create_errhandler(name_and_jump, &handler), MPI_Comm_set_errhandler(comm, handler), MPI_Errhandler_free(&handler);
	MPI_Recv_init(two, 1, MPI_INT, 1 - rank, 0, comm, &request);
	MPI_Send(two, 2, MPI_INT, 1 - rank, 0, comm);
	MPI_Comm_free(&comm), MPI_Comm_dup(WORLD, &other);
	MPI_Start(&request);
	if (!setjmp(recovery))
		MPI_Wait(&request, MPI_STATUS_IGNORE);
	CHECK(!strcmp(blamed, "freed"));
	MPI_Request_free(&request), MPI_Barrier(other);
}

int main(int argc, char **argv) {
	CASE(operator_thread); CASE(operator_lock); CASE(freed_type); CASE(freed_comm);
	return 2;
}
