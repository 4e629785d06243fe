// Types and questions that are seldom used.
#include "check.h"

// Debian's header is older than these.
int MPI_Abi_get_version(int *, int *), MPI_Remove_error_class(int), MPI_Remove_error_code(int), MPI_Remove_error_string(int);
enum { LOGICAL1 = 0x4c000147, LOGICAL16 = 0x4c00104b, BFLOAT16 = 0x4c00024c };

#define REDUCE(values, type, op) CHECK(MPI_Allreduce(MPI_IN_PLACE, values, 1, type, op, WORLD) == MPI_SUCCESS)

static void types(void) {
	start();
	int integers[2] = {rank, 10 + rank};
	float floats[2] = {rank, 10 + rank};
	double doubles[2] = {rank, 10 + rank};
	REDUCE(integers, MPI_2INTEGER, MPI_MAXLOC), REDUCE(floats, MPI_2REAL, MPI_MINLOC), REDUCE(doubles, MPI_2DOUBLE_PRECISION, MPI_MAXLOC);
	CHECK(integers[1] == 11 && floats[1] == 10 && doubles[1] == 11);

	uint16_t half = 0x3e00, brain = 0x3fc0; // 1.5
	REDUCE(&half, MPIX_C_FLOAT16, MPI_SUM), REDUCE(&brain, BFLOAT16, MPI_SUM);
	CHECK(half == 0x4200 && brain == 0x4040);

	char narrow = rank;
	__int128 wide = rank;
	REDUCE(&narrow, LOGICAL1, MPI_LAND), REDUCE(&wide, LOGICAL16, MPI_LOR);
	CHECK(narrow == 0 && wide == 1);

	_Float128 quad = 1.5, back = 0;
	unsigned char packed[16];
	MPI_Aint position = 0;
	MPI_Pack_external("external32", &quad, 1, MPI_REAL16, packed, sizeof packed, &position), position = 0;
	MPI_Unpack_external("external32", packed, sizeof packed, &position, &back, 1, MPI_REAL16);
	CHECK(!memcmp(packed, "\x3f\xff\x80\0", 4) && back == quad);
}

static int has(MPI_Info info, const char *key, const char *want) {
	char value[MPI_MAX_INFO_VAL];
	int length = sizeof value, found;
	MPI_Info_get_string(info, key, &length, value, &found);
	return found && strstr(value, want);
}

// It runs as "A : B", on hosts with five slots.
static void environment(void) {
	int *number, found, major, minor;
	MPI_Info info;
	CHECK(MPI_Abi_get_version(&major, &minor) == MPI_SUCCESS && major == -1 && minor == -1);
	start();
	MPI_Comm_get_attr(WORLD, MPI_APPNUM, &number, &found), CHECK(found && *number == rank);
	MPI_Comm_get_attr(WORLD, MPI_UNIVERSE_SIZE, &number, &found), CHECK(found && *number == 5);
	CHECK(has(MPI_INFO_ENV, "command", "queries") && has(MPI_INFO_ENV, "argv", "environment"));
	CHECK(has(MPI_INFO_ENV, "maxprocs", "2") && has(MPI_INFO_ENV, "thread_level", "MPI_THREAD_SINGLE"));
	MPI_Info_create_env(3, (char *[]){"other", "a", "b"}, &info);
	CHECK(has(info, "command", "other") && has(info, "argv", "a b"));
	MPI_Info_get_valuelen(info, "maxprocs", &major, &found), CHECK(!found); // as before MPI_Init
}

static void gaps(void) {
	int class, code, n;
	MPI_Comm inter, node;
	start();
	MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
	MPI_Add_error_class(&class), MPI_Add_error_code(class, &code), MPI_Add_error_string(code, "mine");
	CHECK(MPI_Remove_error_class(class) && MPI_Remove_error_code(code) && MPI_Remove_error_code(class) && MPI_Remove_error_class(code));
	CHECK(!MPI_Remove_error_string(code) && !MPI_Remove_error_code(code) && !MPI_Remove_error_class(class));

	MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, 1 - rank, 0, &inter);
	CHECK(!MPI_Comm_split_type(inter, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node) && !MPI_Comm_remote_size(node, &n) && n == 1);

	CHECK(!MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &n) && !n && !MPIX_Query_cuda_support());
}

int main(int argc, char **argv) {
	CASE(types); CASE(environment); CASE(gaps);
	return 2;
}
