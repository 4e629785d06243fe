/* files write NAME HINTS tries what only C has of MPI-IO, and leaves integers in external32.
 * files read NAME checks those, with any MPI. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(holds) \
	if (!(holds)) fprintf(stderr, "line %d: %s\n", __LINE__, #holds), MPI_Abort(MPI_COMM_WORLD, 1)

enum { TOTAL = 6000 };
static int rank, size, handled, values[TOTAL];
static MPI_Datatype dealt;

static int class_of(int code) {
	MPI_Error_class(code, &code);
	return code;
}

static void handler(MPI_File *file, int *code, ...) {
	if ((handled = class_of(*code)) == MPI_ERR_NO_SUCH_FILE) *code = MPI_SUCCESS;
}

/* In the representation "short", an int takes two bytes. */
static int extent(MPI_Datatype type, MPI_Aint *bytes, void *state) {
	*bytes = 2;
	return MPI_SUCCESS;
}

static int narrow(void *memory, MPI_Datatype type, int count, void *file, MPI_Offset position, void *state) {
	for (int i = 0; i < count; i++) ((short *)file)[i] = ((int *)memory)[position + i];
	return MPI_SUCCESS;
}

static int widen(void *memory, MPI_Datatype type, int count, void *file, MPI_Offset position, void *state) {
	for (int i = 0; i < count; i++) ((int *)memory)[position + i] = ((short *)file)[i];
	return MPI_SUCCESS;
}

static void check_values(MPI_File file) {
	MPI_Status status;
	int count;
	memset(values, 0, sizeof values);
	MPI_File_read_at_all_begin(file, 0, values, TOTAL / size, MPI_INT);
	MPI_File_read_at_all_end(file, values, &status);
	MPI_Get_count(&status, MPI_INT, &count);
	CHECK(count == TOTAL / size);
	for (int i = 0; i < count; i++) CHECK(values[i] == i * size + rank);
}

static void write_values(MPI_File file, const char *datarep, int width) {
	MPI_Request request;
	MPI_Offset bytes;
	MPI_File_set_size(file, 0);
	MPI_File_set_view(file, width * rank, MPI_INT, dealt, datarep, MPI_INFO_NULL);
	for (int i = 0; i < TOTAL / size; i++) values[i] = i * size + rank;
	MPI_File_iwrite_all(file, values, TOTAL / size, MPI_INT, &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	MPI_File_sync(file);
	MPI_File_get_size(file, &bytes);
	CHECK(bytes == width * TOTAL);
	check_values(file);
}

static void try_errors(MPI_File file) {
	MPI_Errhandler own;
	MPI_File none;
	MPI_File_create_errhandler(handler, &own);
	MPI_File_set_errhandler(file, own);
	CHECK(class_of(MPI_File_write_at_all(file, rank == 1 ? -1 : 0, values, 0, MPI_INT, MPI_STATUS_IGNORE)) == MPI_ERR_ARG && handled == MPI_ERR_ARG);
	CHECK(MPI_File_read_all_end(file, values, MPI_STATUS_IGNORE) != MPI_SUCCESS);
	MPI_File_set_errhandler(MPI_FILE_NULL, own);
	CHECK(MPI_File_open(MPI_COMM_WORLD, "/no/such/file", MPI_MODE_RDONLY, MPI_INFO_NULL, &none) == MPI_SUCCESS);
	CHECK(handled == MPI_ERR_NO_SUCH_FILE && none == MPI_FILE_NULL);
	MPI_Errhandler_free(&own);
}

static void check_hint(MPI_File file, const char *key, const char *want) {
	char value[MPI_MAX_INFO_VAL + 1] = "";
	int found;
	MPI_Info info;
	MPI_File_get_info(file, &info);
	MPI_Info_get(info, key, MPI_MAX_INFO_VAL, value, &found);
	CHECK(strcmp(value, want) == 0);
	MPI_Info_free(&info);
}

int main(int argc, char **argv) {
	MPI_File file;
	int writing = strcmp(argv[1], "write") == 0;
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	MPI_Type_vector(TOTAL / size, 1, size, MPI_INT, &dealt);
	MPI_Type_commit(&dealt);
	MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
	if (writing) setenv("ROMIO_HINTS", argv[3], 1);
	MPI_File_open(MPI_COMM_WORLD, argv[2], writing ? MPI_MODE_RDWR | MPI_MODE_CREATE : MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
	if (writing) {
		CHECK(MPI_File_f2c(MPI_File_c2f(file)) == file);
		check_hint(file, "cb_buffer_size", "4096");
		MPI_Register_datarep("short", widen, narrow, extent, NULL);
		write_values(file, "short", 2);
		write_values(file, "external32", 4);
		try_errors(file);
	} else {
		MPI_File_set_view(file, 4 * rank, MPI_INT, dealt, "external32", MPI_INFO_NULL);
		check_values(file);
	}
	MPI_File_close(&file);
	CHECK(file == MPI_FILE_NULL);
	printf("rank %d is done\n", rank);
	return MPI_Finalize();
}
