// What a program expects of its own process.
#include "check.h"
#include <sys/resource.h>
#include <sys/wait.h>
#include <ucontext.h>

static int on_this_node(void) {
	int n;
	MPI_Comm node;
	MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node), MPI_Comm_size(node, &n);
	return n;
}

// MPI_Get_version loads Go.
static void set_variable(void) {
	MPI_Get_version(&rank, &size);
	setenv("OMPI_MCA_topo_virtual_nodes", "2", 1);
	start();
	CHECK(on_this_node() == 1);
}

static void unset_variable(void) {
	MPI_Get_version(&rank, &size);
	CHECK(getenv("OMPI_MCA_topo_virtual_nodes") && !unsetenv("OMPI_MCA_topo_virtual_nodes"));
	start();
	CHECK(on_this_node() == 2);
}

static void print(void) {
	printf("early\n");
	start();
	printf("rank %d", rank), putchar('\n');
	MPI_Barrier(WORLD);
}

static void print_and_wait(void) { print(), pause(); }
static void print_and_crash(void) { print(), rank ? *(volatile int *)0 = 1 : pause(); }
static void print_and_abort(void) { print(), rank ? MPI_Abort(WORLD, 3) : pause(); }

static MPI_Comm reversed;

static void clean_up(void) {
	int finalized;
	if (MPI_Finalized(&finalized), !finalized)
		MPI_Comm_free(&reversed), MPI_Finalize();
}

static int exit_code_of_child(void) {
	int status;
	CHECK(wait(&status) > 0 && WIFEXITED(status));
	return WEXITSTATUS(status);
}

static void forks(void) {
	int ends[2], flag, n;
	char line[20] = "";
	start();
	MPI_Comm_split(WORLD, 0, -rank, &reversed), atexit(clean_up);
	CHECK(!pipe(ends));
	if (!fork()) {
		MPI_Initialized(&flag), CHECK(flag);
		MPI_Comm_rank(reversed, &n), CHECK(n == 1 - rank);
		MPI_Comm_size(WORLD, &n), CHECK(n == 2);
		fputs("from the child", fdopen(ends[1], "w"));
		exit(0);
	}
	CHECK(exit_code_of_child() == 0 && read(ends[0], line, sizeof line) && !strcmp(line, "from the child"));
	if (!fork())
		MPI_Barrier(WORLD), exit(0);
	CHECK(exit_code_of_child() == MPI_ERR_OTHER);
	MPI_Barrier(reversed);
}

static void probe_often(void) {
	for (int found, i = 0; i < 5000; i++)
		MPI_Iprobe(0, 0, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE);
}

static long reads_so_far(void) {
	long reads = 0;
	FILE *io = fopen("/proc/thread-self/io", "r");
	CHECK(io && fscanf(io, "rchar: %*d wchar: %*d syscr: %ld", &reads) == 1 && !fclose(io));
	return reads;
}

// What would make a call from a fiber slow is a reading of /proc/self/maps.
static void fiber(void) {
	static ucontext_t home, away;
	start();
	getcontext(&away);
	away.uc_stack = (stack_t){.ss_sp = malloc(1 << 16), .ss_size = 1 << 16}, away.uc_link = &home;
	makecontext(&away, probe_often, 0);
	long before = reads_so_far();
	swapcontext(&home, &away);
	CHECK(reads_so_far() - before < 1000);
}

static void open_files(void) {
	struct rlimit limit;
	start();
	CHECK(!getrlimit(RLIMIT_NOFILE, &limit) && limit.rlim_cur == 500);
}

static void plain(void) { start(), CHECK(all(WORLD, 1)); }

static void add(void *in, void *inout, int *n, MPI_Datatype *type) {
	for (int i = 0; i < *n; i++)
		((int *)inout)[i] += ((int *)in)[i];
}

// arrived lets a memory checker see whether each item counts as set, and frees them.
static void arrived(int *items, int n, int factor) {
	for (int i = 0; i < n; i++)
		CHECK(items[i] == factor * i);
	free(items);
}

static void fills(void) {
	start();
	for (int n = 1; n <= 1 << 18; n *= 512) {
		int *out = malloc(n * sizeof n), *in = malloc(n * sizeof n), *sums = malloc(n * sizeof n), *exposed = malloc(n * sizeof n);
		MPI_Op op;
		MPI_Win win;
		for (int i = 0; i < n; i++)
			out[i] = i;
		MPI_Sendrecv(out, n, MPI_INT, 1 - rank, 0, in, n, MPI_INT, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
		MPI_Op_create(add, 1, &op), MPI_Allreduce(out, sums, n, MPI_INT, op, WORLD), MPI_Op_free(&op);
		MPI_Win_create(exposed, n * sizeof n, sizeof n, MPI_INFO_NULL, WORLD, &win);
		MPI_Win_fence(0, win), MPI_Put(out, n, MPI_INT, 1 - rank, 0, n, MPI_INT, win), MPI_Win_fence(0, win);
		MPI_Win_free(&win);
		arrived(out, n, 1), arrived(in, n, 1), arrived(sums, n, 2), arrived(exposed, n, 1);
	}
}

static void overflow(void) {
	volatile char *one = malloc(1);
	plain();
	one[1] = 1;
}

int main(int argc, char **argv) {
	CASE(set_variable); CASE(unset_variable); CASE(print_and_wait); CASE(print_and_crash); CASE(print_and_abort);
	CASE(forks); CASE(fiber); CASE(open_files); CASE(plain); CASE(fills); CASE(overflow);
	return 2;
}
