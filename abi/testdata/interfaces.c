// Everything that a binary interface has its own values for, on two ranks. It passes with any interface's header.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))
#define OK(call) CHECK((call) == MPI_SUCCESS)
#define WORLD MPI_COMM_WORLD

static int rank, peer;

static int class_of(int code) {
	int class = -1;
	MPI_Error_class(code, &class);
	return class;
}

static int fails(int code, int class, const char *words) {
	char text[MPI_MAX_ERROR_STRING];
	int length;
	MPI_Error_string(code, text, &length);
	return class_of(code) == class && strstr(text, words) && length == (int)strlen(text);
}

static void statuses(void) {
	int got = -1, count, flag;
	MPI_Status s = {0};
	s.MPI_ERROR = 4711;
	OK(MPI_Sendrecv(&rank, 1, MPI_INT, peer, 7, &got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &s));
	CHECK(got == peer && s.MPI_SOURCE == peer && s.MPI_TAG == 7 && s.MPI_ERROR == 4711);
	CHECK(!MPI_Get_count(&s, MPI_SHORT, &count) && count == 2);
	CHECK(!MPI_Get_count(&s, MPI_DOUBLE, &count) && count == MPI_UNDEFINED);
	OK(MPI_Recv(&got, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &s));
	CHECK(s.MPI_SOURCE == MPI_PROC_NULL && s.MPI_TAG == MPI_ANY_TAG);

	MPI_Count large;
	OK(MPI_Status_set_elements_x(&s, MPI_BYTE, 5000000000));
	OK(MPI_Status_set_cancelled(&s, 1));
	CHECK(!MPI_Get_elements_x(&s, MPI_BYTE, &large) && large == 5000000000 && s.MPI_SOURCE == MPI_PROC_NULL);
	CHECK(!MPI_Test_cancelled(&s, &flag) && flag);

	MPI_Request r;
	MPI_Irecv(&got, 1, MPI_INT, peer, 99, WORLD, &r);
	s.MPI_TAG = 1234;
	CHECK(!MPI_Test(&r, &flag, &s) && !flag && s.MPI_TAG == 1234 && r != MPI_REQUEST_NULL);
	OK(MPI_Cancel(&r));
	CHECK(!MPI_Wait(&r, &s) && r == MPI_REQUEST_NULL && !MPI_Test_cancelled(&s, &flag) && flag);
	CHECK(!MPI_Wait(&r, &s) && s.MPI_SOURCE == MPI_ANY_SOURCE && s.MPI_TAG == MPI_ANY_TAG && s.MPI_ERROR == MPI_SUCCESS);

	MPI_Message m;
	CHECK(!MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &m, MPI_STATUS_IGNORE) && m == MPI_MESSAGE_NO_PROC);
	CHECK(!MPI_Mrecv(&got, 1, MPI_INT, &m, MPI_STATUS_IGNORE) && m == MPI_MESSAGE_NULL);
}

// Each way of completing, with few requests and with more than fit on the stack.
static void requests(int n) {
	MPI_Request *r = malloc(2 * n * sizeof *r);
	MPI_Status *s = calloc(2 * n, sizeof *s);
	int *got = calloc(n, sizeof *got), *indices = calloc(2 * n, sizeof *indices);
	for (int way = 0; way < 4; way++) {
		for (int i = 0; i < n; i++)
			MPI_Irecv(&got[i], 1, MPI_INT, peer, i, WORLD, &r[i]), MPI_Isend(&way, 1, MPI_INT, peer, i, WORLD, &r[n + i]);
		int left = 2 * n, k, flag = 0;
		while (way == 0 && !flag)
			OK(MPI_Testall(2 * n, r, &flag, s));
		if (way == 1)
			OK(MPI_Waitall(2 * n, r, s));
		for (int i = 0; way < 2 && i < n; i++)
			CHECK(s[i].MPI_SOURCE == peer && s[i].MPI_TAG == i);
		for (; way == 2 && left; left--)
			CHECK(!MPI_Waitany(2 * n, r, &k, s) && r[k] == MPI_REQUEST_NULL && (k >= n || s->MPI_TAG == k));
		for (; way == 3 && left; left -= k) {
			OK(MPI_Waitsome(2 * n, r, &k, indices, s));
			for (int i = 0; i < k; i++)
				CHECK(indices[i] >= n || s[i].MPI_TAG == indices[i]);
		}
		for (int i = 0; i < 2 * n; i++)
			CHECK(r[i] == MPI_REQUEST_NULL && got[i % n] == way);
		CHECK(!MPI_Waitany(2 * n, r, &k, MPI_STATUS_IGNORE) && k == MPI_UNDEFINED);
	}
	MPI_Recv_init(got, 1, MPI_INT, peer, 0, WORLD, &r[0]), MPI_Send_init(&rank, 1, MPI_INT, peer, 0, WORLD, &r[1]);
	CHECK(!MPI_Startall(2, r) && !MPI_Waitall(2, r, MPI_STATUSES_IGNORE) && *got == peer && r[0] != MPI_REQUEST_NULL);
	CHECK(!MPI_Request_free(&r[0]) && !MPI_Request_free(&r[1]) && r[0] == MPI_REQUEST_NULL);

	MPI_Irecv(got, 1, MPI_INT, peer, 0, WORLD, &r[0]), MPI_Isend(indices, 2, MPI_INT, peer, 0, WORLD, &r[1]);
	CHECK(MPI_Waitall(2, r, s) == MPI_ERR_IN_STATUS && class_of(s[0].MPI_ERROR) == MPI_ERR_TRUNCATE &&
		(s[1].MPI_ERROR == MPI_SUCCESS || s[1].MPI_ERROR == MPI_ERR_PENDING));
	OK(MPI_Wait(&r[1], MPI_STATUS_IGNORE));
	free(r), free(s), free(got), free(indices);
}

static void add(void *in, void *inout, int *count, MPI_Datatype *type) {
	CHECK(*type == MPI_INT && *count == 1);
	*(int *)inout += *(int *)in;
}

static void collectives(void) {
	int sum = rank + 1, both[2] = {0}, counts[] = {1, 1}, displs[] = {0, sizeof(int)}, mine[] = {rank, rank};
	MPI_Op op;
	OK(MPI_Op_create(add, 1, &op));
	CHECK(!MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, op, WORLD) && sum == 3);
	CHECK(!MPI_Op_free(&op) && op == MPI_OP_NULL);

	MPI_Datatype types[] = {MPI_INT, MPI_INT};
	OK(MPI_Type_dup(MPI_INT, &types[1]));
	CHECK(!MPI_Alltoallw(mine, counts, displs, types, both, counts, displs, types, WORLD) && both[0] == 0 && both[1] == 1);
	OK(MPI_Alltoallw(MPI_IN_PLACE, NULL, NULL, (MPI_Datatype *)8, both, counts, displs, types, WORLD));

	MPI_Comm inter, none;
	OK(MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, peer, 3, &inter));
	sum = rank;
	CHECK(!MPI_Bcast(&sum, 1, MPI_INT, rank ? MPI_ROOT : 0, inter) && sum == 1);
	CHECK(!MPI_Comm_free(&inter) && inter == MPI_COMM_NULL);
	CHECK(!MPI_Comm_split_type(WORLD, MPI_UNDEFINED, 0, MPI_INFO_NULL, &none) && none == MPI_COMM_NULL);
	OK(MPI_Comm_split_type(MPI_COMM_SELF, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &none));
	CHECK(!MPI_Comm_compare(none, MPI_COMM_SELF, &sum) && sum == MPI_CONGRUENT);
#if defined MPI_Comm_c2f || !defined MPI_ABI_VERSION
	CHECK(MPI_Comm_f2c(MPI_Comm_c2f(none)) == none && MPI_Comm_f2c(MPI_Comm_c2f(WORLD)) == WORLD);
#endif
}

static void topologies(void) {
	int kind, before, after, weight = -7, ranks[] = {MPI_PROC_NULL, 1}, translated[2];
	MPI_Comm line, graph;
	OK(MPI_Cart_create(WORLD, 1, (int[]){2}, (int[]){0}, 0, &line));
	CHECK(!MPI_Topo_test(line, &kind) && kind == MPI_CART && !MPI_Topo_test(WORLD, &kind) && kind == MPI_UNDEFINED);
	CHECK(!MPI_Cart_shift(line, 0, 1, &before, &after) && (rank ? after : before) == MPI_PROC_NULL);
	OK(MPI_Dist_graph_create(WORLD, 1, &rank, (int[]){1}, &peer, MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &graph));
	CHECK(!MPI_Dist_graph_neighbors_count(graph, &before, &after, &kind) && !kind);
	CHECK(!MPI_Dist_graph_neighbors(graph, 1, &before, MPI_UNWEIGHTED, 1, &after, &weight) && before == peer && after == peer);

	MPI_Group group, empty;
	MPI_Comm_group(WORLD, &group);
	CHECK(!MPI_Group_translate_ranks(group, 2, ranks, group, translated) && !memcmp(ranks, translated, sizeof ranks));
	CHECK(!MPI_Group_difference(group, group, &empty) && empty == MPI_GROUP_EMPTY);
}

static void datatypes(void) {
	int ints[12], ni, na, nt, combiner, length;
	MPI_Aint addresses[2];
	MPI_Datatype made, parts[2];
	OK(MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8}, (MPI_Datatype[]){MPI_CHAR, MPI_DOUBLE_INT}, &made));
	CHECK(!MPI_Type_get_envelope(made, &ni, &na, &nt, &combiner) && combiner == MPI_COMBINER_STRUCT);
	CHECK(!MPI_Type_get_contents(made, ni, na, nt, ints, addresses, parts) && parts[0] == MPI_CHAR && parts[1] == MPI_DOUBLE_INT);

	int distributions[] = {MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_BLOCK}, dargs[] = {2, MPI_DISTRIBUTE_DFLT_DARG};
	OK(MPI_Type_create_darray(2, rank, 2, (int[]){8, 8}, distributions, dargs, (int[]){2, 1}, MPI_ORDER_FORTRAN, MPI_INT, &made));
	OK(MPI_Type_get_contents(made, 12, 0, 1, ints, addresses, parts));
	CHECK(!memcmp(ints + 5, distributions, 8) && !memcmp(ints + 7, dargs, 8) && ints[11] == MPI_ORDER_FORTRAN);
	OK(MPI_Type_create_subarray(1, (int[]){4}, (int[]){2}, (int[]){1}, MPI_ORDER_C, MPI_INT, &made));
	CHECK(!MPI_Type_get_contents(made, 5, 0, 1, ints, addresses, parts) && ints[4] == MPI_ORDER_C);
	CHECK(!MPI_Type_match_size(MPI_TYPECLASS_REAL, 8, &parts[0]) && parts[0] == MPI_REAL8);

	// A string never outgrows the program's limit.
	char name[2 * MPI_MAX_OBJECT_NAME] = {0}, back[2 * MPI_MAX_OBJECT_NAME] = {0};
	OK(MPI_Type_set_name(made, memset(name, 'x', sizeof name - 1)));
	CHECK(!MPI_Type_get_name(made, back, &length) && length == MPI_MAX_OBJECT_NAME - 1 && length == (int)strlen(back));
	CHECK(!MPI_Type_free(&made) && made == MPI_DATATYPE_NULL);
}

static int copy(MPI_Comm old, int key, void *state, void *value, void *to, int *keep) {
	CHECK(old == WORLD && state == &peer);
	return *(void **)to = value, *keep = 1, MPI_SUCCESS;
}

static int refuse(MPI_Datatype type, int key, void *value, void *state) {
	CHECK(type == MPI_FLOAT);
	return MPI_ERR_QUOTA;
}

static void attributes(void) {
	int keys[4], *value, found;
	MPI_Comm twin;
	MPI_Comm_create_keyval(copy, MPI_COMM_NULL_DELETE_FN, &keys[0], &peer);
	MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &keys[1], NULL);
	MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &keys[2], NULL);
	for (int i = 0; i < 3; i++)
		OK(MPI_Comm_set_attr(WORLD, keys[i], &rank));
	OK(MPI_Comm_dup(WORLD, &twin));
	for (int i = 0; i < 3; i++) {
		CHECK(!MPI_Comm_get_attr(twin, keys[i], &value, &found) && found == (i < 2) && value == &rank);
		CHECK(!MPI_Comm_delete_attr(WORLD, keys[i]) && !MPI_Comm_free_keyval(&keys[i]) && keys[i] == MPI_KEYVAL_INVALID);
	}
	MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, refuse, &keys[3], NULL);
	CHECK(!MPI_Type_set_attr(MPI_FLOAT, keys[3], NULL) && MPI_Type_delete_attr(MPI_FLOAT, keys[3]) == MPI_ERR_QUOTA);
	CHECK(!MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &value, &found) && *value >= 32767);
	CHECK(!MPI_Comm_get_attr(WORLD, MPI_HOST, &value, &found) && *value == MPI_PROC_NULL);
	CHECK(!MPI_Comm_get_attr(WORLD, MPI_IO, &value, &found) && *value == MPI_ANY_SOURCE);
}

static int handled;

static void handle(MPI_Comm *comm, int *code, ...) {
	CHECK(*comm == MPI_COMM_SELF);
	handled = class_of(*code);
}

static void errors(void) {
	MPI_Errhandler handler;
	CHECK(!MPI_Comm_get_errhandler(WORLD, &handler) && handler == MPI_ERRORS_RETURN);
	CHECK(fails(MPI_Send(&rank, 1, MPI_INT, 2, 0, WORLD), MPI_ERR_RANK, "MPI_Send: "));
	CHECK(fails(MPI_Recv(&rank, 1, MPI_INT, 0, MPI_ANY_TAG == -1 ? -2 : -1, WORLD, MPI_STATUS_IGNORE), MPI_ERR_TAG, MPI_ANY_TAG == -1 ? "tag -2" : "tag -1"));
	CHECK(fails(MPI_Bcast(&rank, 1, MPI_INT, MPI_ANY_SOURCE == -1 && MPI_PROC_NULL == -2 ? -3 : -9, WORLD), MPI_ERR_ROOT, "negative"));
	CHECK(fails(MPI_Send(&rank, 1, (MPI_Datatype)0, 0, 0, WORLD), MPI_ERR_TYPE, "never"));
	int classes[] = {MPI_ERR_REQUEST, MPI_ERR_OTHER, MPI_ERR_IN_STATUS, MPI_ERR_PENDING, MPI_ERR_PORT, MPI_ERR_RMA_SYNC, MPI_ERR_WIN};
	for (int i = 0; i < 7; i++)
		CHECK(class_of(classes[i]) == classes[i]);

	int class, code;
	CHECK(!MPI_Add_error_class(&class) && class > MPI_ERR_LASTCODE && !MPI_Add_error_code(class, &code) && !MPI_Add_error_string(code, "own"));
	CHECK(fails(code, class, "own"));
	CHECK(!MPI_Comm_create_errhandler(handle, &handler) && !MPI_Comm_set_errhandler(MPI_COMM_SELF, handler));
	CHECK(MPI_Bcast(&rank, 1, MPI_INT, 5, MPI_COMM_SELF) && handled == MPI_ERR_ROOT);
	CHECK(!MPI_Comm_call_errhandler(MPI_COMM_SELF, code) && handled == class);
	OK(MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN));
}

static int query(void *state, MPI_Status *s) {
	s->MPI_SOURCE = MPI_PROC_NULL, s->MPI_TAG = *(int *)state;
	return MPI_Status_set_elements(s, MPI_INT, 3);
}

static int release(void *state) { return *(int *)state = 0; }
static int cancel(void *state, int complete) { return MPI_SUCCESS; }

static void generalized(void) {
	int state = 8, count;
	MPI_Request r;
	MPI_Status s;
	CHECK(!MPI_Grequest_start(query, release, cancel, &state, &r) && !MPI_Grequest_complete(r) && !MPI_Wait(&r, &s));
	CHECK(s.MPI_SOURCE == MPI_PROC_NULL && s.MPI_TAG == 8 && !MPI_Get_count(&s, MPI_INT, &count) && count == 3 && !state);
}

static void windows(void) {
	int *memory, *value, found;
	MPI_Win win;
	OK(MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &memory, &win));
	CHECK(!MPI_Win_get_attr(win, MPI_WIN_CREATE_FLAVOR, &value, &found) && *value == MPI_WIN_FLAVOR_ALLOCATE);
	CHECK(!MPI_Win_get_attr(win, MPI_WIN_MODEL, &value, &found) && *value == MPI_WIN_UNIFIED);
	CHECK(!MPI_Win_get_attr(win, MPI_WIN_BASE, &value, &found) && value == memory);
	CHECK(!MPI_Win_fence(MPI_MODE_NOPRECEDE, win) && !MPI_Put(&rank, 1, MPI_INT, peer, 0, 1, MPI_INT, win));
	CHECK(!MPI_Win_fence(MPI_MODE_NOSUCCEED | MPI_MODE_NOPUT, win) && *memory == peer);
	CHECK(!MPI_Win_lock(MPI_LOCK_SHARED, peer, MPI_MODE_NOCHECK, win) && !MPI_Get(&found, 1, MPI_INT, peer, 0, 1, MPI_INT, win));
	CHECK(!MPI_Win_unlock(peer, win) && found == rank && !MPI_Win_free(&win) && win == MPI_WIN_NULL);
}

static int extent(MPI_Datatype type, MPI_Aint *size, void *state) { return *size = type == MPI_INT ? 4 : 1, MPI_SUCCESS; }

static int negate(void *memory, MPI_Datatype type, int count, void *file, MPI_Offset position, void *state) {
	CHECK(type == MPI_INT && count == 1 && state == &peer);
	return *(int *)file = -*(int *)memory, MPI_SUCCESS;
}

static void files(const char *path) {
	const int mode = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
	int got, five = 5;
	char form[MPI_MAX_DATAREP_STRING];
	MPI_File file;
	MPI_Offset at;
	MPI_Datatype etype, filetype;
	CHECK(fails(MPI_File_open(WORLD, "/no/such/file", MPI_MODE_RDONLY, MPI_INFO_NULL, &file), MPI_ERR_NO_SUCH_FILE, "MPI_File_open") && file == MPI_FILE_NULL);
	OK(MPI_Register_datarep("negated", MPI_CONVERSION_FN_NULL, negate, extent, &peer));
	CHECK(!MPI_File_open(WORLD, path, mode, MPI_INFO_NULL, &file) && !MPI_File_get_amode(file, &got) && got == mode);
	OK(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "negated", MPI_INFO_NULL));
	CHECK(!MPI_File_get_view(file, &at, &etype, &filetype, form) && etype == MPI_INT && !strcmp(form, "negated"));
	CHECK(!MPI_File_write_at(file, rank, &five, 1, MPI_INT, MPI_STATUS_IGNORE) && !MPI_File_seek(file, rank, MPI_SEEK_SET));
	CHECK(!MPI_File_read(file, &got, 1, MPI_INT, MPI_STATUS_IGNORE) && got == -5);
	CHECK(!MPI_File_close(&file) && file == MPI_FILE_NULL);
	OK(MPI_File_open(WORLD, path, MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_SEQUENTIAL, MPI_INFO_NULL, &file));
	CHECK(!MPI_File_set_view(file, MPI_DISPLACEMENT_CURRENT, MPI_INT, MPI_INT, "native", MPI_INFO_NULL) && !MPI_File_close(&file));
}

static void tools(void) {
	int level, index, verbosity, bind, scope, class;
	MPI_Datatype type;
	CHECK(MPI_T_cvar_get_num(&index) == MPI_T_ERR_NOT_INITIALIZED);
	CHECK(!MPI_T_init_thread(MPI_THREAD_FUNNELED, &level) && level >= MPI_THREAD_FUNNELED);
	CHECK(MPI_T_cvar_get_index("nonesuch", &index) == MPI_T_ERR_INVALID_NAME && !MPI_T_cvar_get_index("btl", &index));
	OK(MPI_T_cvar_get_info(index, NULL, NULL, &verbosity, &type, NULL, NULL, NULL, &bind, &scope));
	CHECK(verbosity <= MPI_T_VERBOSITY_USER_ALL && type == MPI_CHAR && bind == MPI_T_BIND_NO_OBJECT && scope <= MPI_T_SCOPE_ALL_EQ);

	char name[200];
	MPI_T_pvar_session session;
	OK(MPI_T_pvar_get_info(0, name, &(int){sizeof name}, NULL, &class, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
	CHECK(class <= MPI_T_PVAR_CLASS_GENERIC);
	CHECK(!MPI_T_pvar_get_index(name, class, &index) && index == 0);
	CHECK(!MPI_T_pvar_session_create(&session) && !MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES));
	CHECK(!MPI_T_pvar_session_free(&session) && session == MPI_T_PVAR_SESSION_NULL && !MPI_T_finalize());
}

static void sessions_and_ports(void) {
	char port[MPI_MAX_PORT_NAME];
	MPI_Session session;
	MPI_Group group;
	MPI_Comm comm;
	CHECK(!MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session) && !MPI_Group_from_session_pset(session, "mpi://WORLD", &group));
	CHECK(!MPI_Comm_create_from_group(group, "tag", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm) && !MPI_Comm_free(&comm));
	CHECK(!MPI_Session_finalize(&session) && session == MPI_SESSION_NULL);
	CHECK(!MPI_Comm_get_parent(&comm) && comm == MPI_COMM_NULL);
	CHECK(!MPI_Open_port(MPI_INFO_NULL, port) && !MPI_Close_port(port) && class_of(MPI_Lookup_name("nobody", MPI_INFO_NULL, port)) == MPI_ERR_NAME);

	int codes[2] = {0};
	char *programs[] = {"/no/such/program", "/no/such/program"};
	MPI_Info infos[] = {MPI_INFO_NULL, MPI_INFO_NULL};
	MPI_Info_create(&infos[1]);
	CHECK(class_of(MPI_Comm_spawn_multiple(2, programs, MPI_ARGVS_NULL, (int[]){1, 1}, infos, 0, WORLD, &comm, codes)) == MPI_ERR_SPAWN);
	CHECK(rank || codes[1] == MPI_ERR_SPAWN);
}

// Each of the three is another interface's MPI_COMM_WORLD, or is like it.
static void foreign_handles(void) {
	static char variable[512] __attribute__((aligned(256)));
	struct { MPI_Comm comm; const char *owner; } worlds[] = {
		{(MPI_Comm)0x44000000, "MPICH's"}, {(MPI_Comm)0x101, "the MPI standard's"},
#ifndef OPEN_MPI
		{(MPI_Comm)(sizeof(MPI_Comm) == sizeof(int) ? 0x55a3c100 : (size_t)variable), "Open MPI's"},
#endif
	};
	for (size_t i = 0; i < sizeof worlds / sizeof *worlds; i++)
		CHECK(worlds[i].comm == WORLD || fails(MPI_Barrier(worlds[i].comm), MPI_ERR_COMM, worlds[i].owner));

	// What counts only at the root may be anything elsewhere. MPICH's library for the standard's interface crashes on this.
	OK(MPI_Gather(&rank, 1, MPI_INT, (int[2]){0}, 1, rank ? (MPI_Datatype)0x12345670 : MPI_INT, 0, WORLD));
}

int main(int argc, char **argv) {
	char version[MPI_MAX_LIBRARY_VERSION_STRING];
	int level, length;
	OK(MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level));
	CHECK(level == MPI_THREAD_SERIALIZED && !MPI_Query_thread(&level) && level == MPI_THREAD_SERIALIZED);
	CHECK(!MPI_Get_version(&level, &length) && level == MPI_VERSION && length == MPI_SUBVERSION);
	MPI_Comm_rank(WORLD, &rank), peer = 1 - rank;
	if (!strcmp(argv[1], "fatal"))
		return printf("%d\n", MPI_ERR_OP), MPI_Op_free(&(MPI_Op){MPI_OP_NULL});
	MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN), MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
	statuses(), requests(3), requests(200), collectives(), topologies(), datatypes(), attributes(), generalized(), windows();
	CHECK(!MPI_Get_library_version(version, &length) && length > 0);
	if (!strncmp(version, "ompi-go", 7)) // the others' messages differ
		errors(), files(argv[1]), tools(), sessions_and_ports(), foreign_handles();
	printf("%.*s\n", (int)strcspn(version, " "), version);
	return MPI_Finalize();
}
