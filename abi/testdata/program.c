// Checks what the C layer translates. With an argument it makes a mistake instead.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
	if (!(condition)) fprintf(stderr, "line %d: %s\n", __LINE__, #condition), MPI_Abort(WORLD, 1)
#define WORLD MPI_COMM_WORLD

static int rank, size, next, previous, sends;

int MPI_Send(const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
	return sends++, PMPI_Send(data, count, type, to, tag, comm);
}

static int class_of(int code) { return MPI_Error_class(code, &code), code; }

static void accumulate_with_marker(void) {
	int cells[4] = {0}, origin[2] = {-1, rank + 1};
	MPI_Datatype type;
	MPI_Aint lb, extent;
	MPI_Win win;
	MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, sizeof(int)}, (MPI_Datatype[]){MPI_LB, MPI_INT}, &type);
	MPI_Type_commit(&type);
	MPI_Type_get_extent(type, &lb, &extent);
	CHECK(lb == 0 && extent == 2 * sizeof(int));
	MPI_Win_create(cells, sizeof cells, 2 * sizeof(int), MPI_INFO_NULL, WORLD, &win);
	MPI_Win_fence(MPI_MODE_NOPRECEDE, win);
	MPI_Accumulate(origin, 1, type, 0, 1, 1, type, MPI_SUM, win);
	MPI_Win_fence(0, win);
	CHECK(!cells[0] && !cells[1] && !cells[2] && cells[3] == (rank ? 0 : size * (size + 1) / 2));
	MPI_Win_free(&win);
	MPI_Type_free(&type);
	CHECK(win == MPI_WIN_NULL && type == MPI_DATATYPE_NULL);
}

static void absolute_addresses(void) {
	static int far;
	double near = rank + 0.5, got;
	MPI_Aint places[2];
	MPI_Datatype type, parts[2];
	MPI_Status status;
	int ints[3], n;
	far = rank, got = near;
	MPI_Get_address(&far, &places[0]);
	MPI_Get_address(&got, &places[1]);
	MPI_Type_create_struct(2, (int[]){1, 1}, places, (MPI_Datatype[]){MPI_INT32_T, MPI_DOUBLE}, &type);
	MPI_Type_commit(&type);
	MPI_Sendrecv_replace(MPI_BOTTOM, 1, type, next, 7, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
	MPI_Get_elements(&status, type, &n);
	CHECK(far == previous && got == previous + 0.5 && n == 2 && status.MPI_SOURCE == previous && status.MPI_TAG == 7);
	MPI_Type_get_contents(type, 3, 2, 2, ints, places, parts);
	CHECK(ints[0] == 2 && parts[0] == MPI_INT32_T && parts[1] == MPI_DOUBLE);
	MPI_Barrier(WORLD);
}

static void requests(void) {
	int in[2], unused, flag;
	MPI_Request r[3] = {MPI_REQUEST_NULL};
	MPI_Status s[3];
	MPI_Count n;
	MPI_Recv_init(in, 2, MPI_INT, previous, 1, WORLD, &r[1]);
	MPI_Start(&r[1]);
	MPI_Irecv_c(&unused, 1, MPI_INT, previous, 2, WORLD, &r[2]);
	MPI_Cancel(&r[2]);
	MPI_Send(&rank, 1, MPI_INT, next, 1, WORLD);
	MPI_Waitall(3, r, s);
	MPI_Test_cancelled(&s[2], &flag);
	MPI_Get_count_c(&s[1], MPI_INT, &n);
	CHECK(sends == 1 && flag && n == 1 && in[0] == previous && s[0].MPI_SOURCE == MPI_ANY_SOURCE);
	CHECK(r[1] != MPI_REQUEST_NULL && r[2] == MPI_REQUEST_NULL);
	MPI_Request_free(&r[1]);
}

static void append_digit(void *in, void *inout, int *n, MPI_Datatype *type) {
	CHECK(*type == MPI_INT32_T && *n == 2);
	int *a = in, *b = inout; // a number, and 10 to the power of its length
	b[0] += a[0] * b[1], b[1] *= a[1];
}

static void collectives(void) {
	int digits[2] = {rank + 1, 10}, all[3] = {0};
	long double sum = 1 + 0x1p-60L;
	struct { long double value; int index; } least = {-rank, rank};
	MPI_Op op;
	MPI_Op_create(append_digit, 0, &op);
	MPI_Allreduce(MPI_IN_PLACE, digits, 2, MPI_INT32_T, op, WORLD);
	MPI_Op_free(&op);
	MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_LONG_DOUBLE, MPI_SUM, WORLD);
	MPI_Allreduce(MPI_IN_PLACE, &least, 1, MPI_LONG_DOUBLE_INT, MPI_MINLOC, WORLD);
	CHECK(digits[0] == 123 && sum == 3 + 0x3p-60L && least.value == -2 && least.index == 2);
	if (rank == 0) {
		MPI_Gatherv(&rank, 1, MPI_INT, all + 2, (int[]){1, 1, 1}, (int[]){0, -1, -2}, MPI_INT, 0, WORLD);
		CHECK(all[0] == 2 && all[1] == 1);
	} else {
		MPI_Gatherv(&rank, 1, MPI_INT, (void *)8, (int *)8, (int *)8, MPI_DATATYPE_NULL, 0, WORLD);
	}
}

static MPI_Aint total_at;

static void add_total(void *in, void *inout, int *n, MPI_Datatype *type) {
	*(double *)((MPI_Aint)inout + total_at) += *(double *)((MPI_Aint)in + total_at);
}

static void reduction_at_absolute_address(void) {
	double total = rank + 1;
	MPI_Datatype type;
	MPI_Op op;
	MPI_Get_address(&total, &total_at);
	MPI_Type_create_hindexed_block(1, 1, &total_at, MPI_DOUBLE, &type);
	MPI_Type_commit(&type);
	MPI_Op_create(add_total, 1, &op);
	MPI_Allreduce(MPI_IN_PLACE, MPI_BOTTOM, 1, type, op, WORLD);
	CHECK(total == 6);
	MPI_Allreduce(MPI_IN_PLACE, MPI_BOTTOM, 1, type, MPI_SUM, WORLD);
	CHECK(total == 18);
}

// Each callback of a generalized request adds a digit to its log.
static int on_query(void *log, MPI_Status *status) { return *(int *)log = *(int *)log * 10 + 1, status->MPI_TAG = 9, 0; }
static int on_free(void *log) { return *(int *)log = *(int *)log * 10 + 2, 0; }
static int on_cancel(void *log, int complete) { return *(int *)log = *(int *)log * 10 + 3 + complete, 0; }

static void generalized_requests(void) {
	int log = 0, done, got;
	MPI_Request r[2], copy;
	MPI_Status s[2];
	MPI_Grequest_start(on_query, on_free, on_cancel, &log, &r[0]);
	MPI_Isendrecv(&rank, 1, MPI_INT, next, 3, &got, 1, MPI_INT, previous, 3, WORLD, &r[1]);
	MPI_Waitany(2, r, &done, s);
	CHECK(done == 1 && got == previous);
	MPI_Cancel(&r[0]);
	MPI_Grequest_complete(r[0]);
	MPI_Waitall(2, r, s);
	CHECK(log == 312 && s[0].MPI_TAG == 9 && r[0] == MPI_REQUEST_NULL);
	MPI_Grequest_start(on_query, on_free, on_cancel, &log, &r[0]);
	copy = r[0];
	MPI_Request_free(&r[0]);
	CHECK(log == 312);
	MPI_Grequest_complete(copy);
	CHECK(log == 3122);
}

static void from_groups(void) {
	MPI_Group all, sides[2];
	MPI_Comm inter;
	int n;
	MPI_Comm_group(WORLD, &all);
	MPI_Group_incl(all, 2, (int[]){2, 0}, &sides[0]);
	MPI_Group_incl(all, 1, (int[]){1}, &sides[1]);
	MPI_Intercomm_create_from_groups(sides[rank % 2], 0, sides[1 - rank % 2], 0, "sides", MPI_INFO_NULL, MPI_ERRORS_RETURN, &inter);
	MPI_Allreduce(&rank, &n, 1, MPI_INT, MPI_SUM, inter);
	CHECK(n == 1 + rank % 2 && class_of(PMPI_Send(&n, 1, MPI_INT, 2, 0, inter)) == MPI_ERR_RANK);
	MPI_Comm_disconnect(&inter);
	CHECK(inter == MPI_COMM_NULL);
}

// Whatever a long double is here, external32 has it as a number of 16 bytes.
static void external_long_double(void) {
	long double value = -1.5L - 0x1p-63L, back = 0;
	char bytes[16];
	MPI_Aint at = 0;
	MPI_Pack_external("external32", &value, 1, MPI_LONG_DOUBLE, bytes, 16, &at);
	CHECK(at == 16 && !memcmp(bytes, "\xbf\xff\x80\0\0\0\0\0\0\x02\0\0\0\0\0\0", 16));
	at = 0;
	MPI_Unpack_external("external32", bytes, 16, &at, &back, 1, MPI_LONG_DOUBLE);
	CHECK(back == value);
}

static void hang(void) {
	MPI_Request request;
	MPI_Win win;
	MPI_Win_create(NULL, 0, 1, MPI_INFO_NULL, WORLD, &win);
	if (rank == 1)
		MPI_Win_fence(0, win);
	if (rank == 2)
		MPI_Barrier(WORLD);
	MPI_Irecv(NULL, 0, MPI_INT, next, 5, WORLD, &request);
	MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
}

static int deleted, handled;
static int on_delete(MPI_Comm comm, int key, void *value, void *extra) { return deleted += (long)value, MPI_SUCCESS; }
static void on_error(MPI_Comm *comm, int *code, ...) { handled = class_of(*code); }

static void callbacks(void) {
	int key, found, length;
	void *value;
	char text[MPI_MAX_ERROR_STRING];
	MPI_Comm copy;
	MPI_Errhandler handler;
	MPI_Comm_create_keyval(MPI_COMM_DUP_FN, on_delete, &key, NULL);
	MPI_Comm_set_attr(WORLD, key, (void *)1);
	MPI_Comm_dup(WORLD, &copy);
	MPI_Comm_get_attr(copy, key, &value, &found);
	CHECK(found && value == (void *)1);
	MPI_Comm_create_errhandler(on_error, &handler);
	MPI_Comm_set_errhandler(copy, handler);
	MPI_Error_string(PMPI_Send(&rank, 1, MPI_INT, size, 0, copy), text, &length);
	CHECK(handled == MPI_ERR_RANK && !strncmp(text, "MPI_Send: ", 10));
	CHECK(class_of(PMPI_Send(NULL, 1, MPI_INT, 0, 0, copy)) == MPI_ERR_BUFFER);
	CHECK(class_of(PMPI_Send(&rank, 1, WORLD, 0, 0, copy)) == MPI_ERR_TYPE);
	MPI_Comm_free(&copy);
	CHECK(deleted == 1);
	MPI_Type_get_name(MPI_C_COMPLEX, text, &length);
	CHECK(!strcmp(text, "MPI_C_COMPLEX"));
	MPI_Comm_get_name(copy, text, &length);
	CHECK(!strcmp(text, "MPI_COMM_NULL") && length == 13);
}

static int refuse_copy(MPI_Datatype type, int key, void *extra, void *in, void *out, int *keep) { return MPI_ERR_OTHER; }

static void failed_duplicate(void) {
	int key;
	MPI_Datatype type, copy = MPI_INT;
	MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
	MPI_Type_dup(MPI_INT, &type);
	MPI_Type_create_keyval(refuse_copy, MPI_TYPE_NULL_DELETE_FN, &key, NULL);
	MPI_Type_set_attr(type, key, NULL);
	CHECK(class_of(MPI_Type_dup(type, &copy)) == MPI_ERR_OTHER && copy == MPI_DATATYPE_NULL);
	MPI_Type_free(&type);
	MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
}

int main(int argc, char **argv) {
	char text[MPI_MAX_LIBRARY_VERSION_STRING];
	int length;
	MPI_Init(&argc, &argv);
	MPI_Get_library_version(text, &length);
	CHECK(strstr(text, "ompi-go") == text); // MPICH names its prefix too, which may hold the word
	MPI_Comm_rank(WORLD, &rank);
	MPI_Comm_size(WORLD, &size);
	next = (rank + 1) % size, previous = (rank + size - 1) % size;
	if (argc > 1 && !strcmp(argv[1], "rank"))
		MPI_Send(&rank, 1, MPI_INT, size, 0, WORLD);
	if (argc > 1 && !strcmp(argv[1], "hang"))
		hang();
	CHECK(size == 3);
	accumulate_with_marker();
	absolute_addresses();
	requests();
	collectives();
	reduction_at_absolute_address();
	generalized_requests();
	from_groups();
	external_long_double();
	callbacks();
	failed_duplicate();
	MPI_Finalize();
	printf("rank %d deleted %d\n", rank, deleted);
}
