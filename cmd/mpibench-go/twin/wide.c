/* The twin of mpibench-go --wide, for any MPI with a C interface: the same cases,
 * method and output. The package wide says what each case does.
 *
 *     mpicc -O2 -pthread -o wide wide.c
 *     mpirun -n 2 ./wide [--round 20ms] CASE[:BYTES]...
 *
 * With the case threads it asks for MPI_THREAD_MULTIPLE, which may slow the others.
 */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROUNDS = 3, ROOM = 16 << 20, PAGE = 4096, BURST = 64, BACKLOG = 512, THREADS = 2 };
static double round_length = 0.020;

#define WORLD MPI_COMM_WORLD
#define REAL MPI_DOUBLE

/* What a case has to work with. A message is n doubles. */
static int rank, size, next, prev, bytes, n, turn;
static int *counts, *displs;
static double *a, *b;
static MPI_Request requests[BACKLOG];
static MPI_Status *statuses = MPI_STATUSES_IGNORE;
static MPI_Datatype type;
static MPI_Op op;
static MPI_Comm comms[THREADS];
static MPI_Win win;

static void fail(const char *what, const char *spec)
{
    fprintf(stderr, "%s: %s\n", spec, what);
    MPI_Abort(WORLD, 1);
}

/* Messages */

static void sendrecv(void) { MPI_Sendrecv(a, n, REAL, next, 0, b, n, REAL, prev, 0, WORLD, MPI_STATUS_IGNORE); }

static void halo(void)
{
    MPI_Irecv(b, n, REAL, prev, 0, WORLD, &requests[0]);
    MPI_Irecv(b + n, n, REAL, next, 1, WORLD, &requests[1]);
    MPI_Isend(a, n, REAL, next, 0, WORLD, &requests[2]);
    MPI_Isend(a + n, n, REAL, prev, 1, WORLD, &requests[3]);
    MPI_Waitall(4, requests, statuses);
}

static void ssend(void)
{
    if (rank == 0) {
        MPI_Ssend(a, n, REAL, 1, 0, WORLD);
        MPI_Recv(b, n, REAL, 1, 0, WORLD, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPI_Recv(b, n, REAL, 0, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Ssend(a, n, REAL, 0, 0, WORLD);
    }
}

static void probe(void)
{
    MPI_Status found;
    int count;
    MPI_Isend(a, n, REAL, next, 0, WORLD, requests);
    MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &found);
    MPI_Get_count(&found, REAL, &count);
    MPI_Recv(b, count, REAL, found.MPI_SOURCE, found.MPI_TAG, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
}

static void test_loop(void)
{
    MPI_Irecv(b, n, REAL, prev, 0, WORLD, &requests[0]);
    MPI_Isend(a, n, REAL, next, 0, WORLD, &requests[1]);
    for (int done = 0; !done;)
        MPI_Testall(2, requests, &done, statuses);
}

static void wait_any(void)
{
    for (int i = 0; i < BURST; i++)
        MPI_Irecv(b + i, 1, REAL, prev, i, WORLD, &requests[i]);
    for (int i = 0; i < BURST; i++)
        MPI_Isend(a, 1, REAL, next, BURST - 1 - i, WORLD, &requests[BURST + i]);
    for (int i = 0, index; i < 2 * BURST; i++)
        MPI_Waitany(2 * BURST, requests, &index, MPI_STATUS_IGNORE);
}

static void unexpected(void)
{
    for (int tag = 0; tag < BACKLOG; tag++)
        MPI_Isend(a, 1, REAL, next, tag, WORLD, &requests[tag]);
    MPI_Barrier(WORLD);
    for (int tag = BACKLOG - 1; tag >= 0; tag--)
        MPI_Recv(b, 1, REAL, prev, tag, WORLD, MPI_STATUS_IGNORE);
    MPI_Waitall(BACKLOG, requests, statuses);
}

static void make_requests(void)
{
    MPI_Recv_init(b, n, REAL, prev, 0, WORLD, &requests[0]);
    MPI_Send_init(a, n, REAL, next, 0, WORLD, &requests[1]);
}

static void persistent(void)
{
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, statuses);
}

static void free_requests(void)
{
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void make_comms(void)
{
    for (int i = 0; i < THREADS; i++)
        MPI_Comm_dup(WORLD, &comms[i]);
}

static void *bursts(void *comm)
{
    MPI_Request own[2 * BURST];
    double values[BURST + 1] = {0};
    for (int round = 0; round < 50; round++) {
        for (int i = 0; i < BURST; i++)
            MPI_Irecv(&values[i], 1, REAL, prev, 0, *(MPI_Comm *)comm, &own[i]);
        for (int i = 0; i < BURST; i++)
            MPI_Isend(&values[BURST], 1, REAL, next, 0, *(MPI_Comm *)comm, &own[BURST + i]);
        MPI_Waitall(2 * BURST, own, statuses);
    }
    return NULL;
}

static void threads(void)
{
    pthread_t ids[THREADS];
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&ids[i], NULL, bursts, &comms[i]) != 0)
            fail("cannot start a thread", "threads");
    for (int i = 0; i < THREADS; i++)
        pthread_join(ids[i], NULL);
}

static void free_comms(void)
{
    for (int i = 0; i < THREADS; i++)
        MPI_Comm_free(&comms[i]);
}

/* Datatypes */

static void sendrecv_type(void) { MPI_Sendrecv(a, 1, type, next, 0, b, 1, type, prev, 0, WORLD, MPI_STATUS_IGNORE); }
static void free_type(void) { MPI_Type_free(&type); }

static void make_face(void)
{
    int sizes[] = {64, 64, 64}, subsizes[] = {62, 62, 2}, starts[] = {1, 1, 1};
    MPI_Type_create_subarray(3, sizes, subsizes, starts, MPI_ORDER_C, REAL, &type);
    MPI_Type_commit(&type);
}

static void make_particles(void)
{
    enum { STRIDE = 64 };
    int lengths[] = {3, 1, 1};
    MPI_Aint offsets[] = {0, 48, 56};
    MPI_Datatype fields[] = {REAL, MPI_INT, MPI_CHAR}, tight, particle;
    MPI_Type_create_struct(3, lengths, offsets, fields, &tight);
    MPI_Type_create_resized(tight, 0, STRIDE, &particle);
    MPI_Type_contiguous(bytes / STRIDE, particle, &type);
    MPI_Type_commit(&type);
    MPI_Type_free(&tight);
    MPI_Type_free(&particle);
}

static void make_irregular(void)
{
    int *places = malloc(n * sizeof *places);
    for (int i = 0; i < n; i++)
        places[i] = 4 * i + (i * 2654435761u >> 13) % 3;
    MPI_Type_create_indexed_block(n, 1, places, REAL, &type);
    MPI_Type_commit(&type);
    free(places);
}

static void make_type(void)
{
    make_irregular();
    free_type();
}

/* Collectives */

static int root(void) { return ++turn % size; }

static void bcast(void) { MPI_Bcast(a, n, REAL, root(), WORLD); }
static void reduce(void) { MPI_Reduce(a, b, n, REAL, MPI_SUM, root(), WORLD); }
static void allreduce(void) { MPI_Allreduce(a, b, n, REAL, MPI_SUM, WORLD); }
static void max_loc(void) { MPI_Allreduce(a, b, bytes / 16, MPI_DOUBLE_INT, MPI_MAXLOC, WORLD); }
static void gather(void) { MPI_Gather(a, n, REAL, b, n, REAL, root(), WORLD); }
static void scatter(void) { MPI_Scatter(a, n, REAL, b, n, REAL, root(), WORLD); }
static void gatherv(void) { MPI_Gatherv(a, counts[rank], REAL, b, counts, displs, REAL, root(), WORLD); }
static void allgather(void) { MPI_Allgather(a, n, REAL, b, n, REAL, WORLD); }
static void allgatherv(void) { MPI_Allgatherv(a, counts[rank], REAL, b, counts, displs, REAL, WORLD); }
static void alltoall(void) { MPI_Alltoall(a, n, REAL, b, n, REAL, WORLD); }
static void reduce_scatter(void) { MPI_Reduce_scatter_block(a, b, n, REAL, MPI_SUM, WORLD); }

static void add(void *in, void *inout, int *count, MPI_Datatype *of)
{
    (void)of;
    for (int i = 0; i < *count; i++)
        ((double *)inout)[i] += ((double *)in)[i];
}

static void make_op(void) { MPI_Op_create(add, 1, &op); }
static void user_op(void) { MPI_Allreduce(a, b, n, REAL, op, WORLD); }
static void free_op(void) { MPI_Op_free(&op); }

static void alltoallv(void)
{
    turn++;
    for (int peer = 0; peer < size; peer++)
        counts[peer] = n - (turn * 7 + rank + peer) % (n / 2 + 1);
    MPI_Alltoallv(a, counts, displs, REAL, b, counts, displs, REAL, WORLD);
}

static void scan(void)
{
    MPI_Scan(a, b, n, REAL, MPI_SUM, WORLD);
    MPI_Barrier(WORLD);
}

static void iallreduce(void)
{
    MPI_Iallreduce(a, b, n, REAL, MPI_SUM, WORLD, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
}

static void ibarrier(void)
{
    MPI_Ibarrier(WORLD, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
}

static void make_ring(void) { MPI_Cart_create(WORLD, 1, &size, &(int){1}, 0, comms); }
static void neighbors(void) { MPI_Neighbor_alltoall(a, n, REAL, b, n, REAL, comms[0]); }
static void free_comm(void) { MPI_Comm_free(comms); }

static void dup_comm(void)
{
    MPI_Comm_dup(WORLD, comms);
    MPI_Allreduce(a, b, 1, REAL, MPI_SUM, comms[0]);
    free_comm();
}

static void split(void)
{
    MPI_Comm_split(WORLD, 0, -rank, comms);
    free_comm();
}

/* Windows */

static void created(void) { MPI_Win_create(b, 2 * bytes, sizeof *b, MPI_INFO_NULL, WORLD, &win); }
static void free_window(void) { MPI_Win_free(&win); }

static void allocated(void)
{
    double *part;
    MPI_Win_allocate(2 * bytes, sizeof *part, MPI_INFO_NULL, WORLD, &part, &win);
    memset(part, 0, 2 * bytes);
    MPI_Barrier(WORLD);
}

static void lock_created(void)
{
    created();
    MPI_Win_lock_all(0, win);
}

static void lock_allocated(void)
{
    allocated();
    MPI_Win_lock_all(0, win);
}

static void unlock_window(void)
{
    MPI_Win_unlock_all(win);
    free_window();
}

static void put(void)
{
    MPI_Put(a, n, REAL, next, 0, n, REAL, win);
    MPI_Win_flush(next, win);
}

static void get(void)
{
    MPI_Get(a, n, REAL, next, 0, n, REAL, win);
    MPI_Win_flush(next, win);
}

static void accumulate(void)
{
    MPI_Accumulate(a, n, REAL, next, 0, n, REAL, MPI_SUM, win);
    MPI_Win_flush(next, win);
}

static void fence(void)
{
    MPI_Win_fence(0, win);
    MPI_Put(a, n, REAL, next, 0, n, REAL, win);
    MPI_Win_fence(0, win);
}

static void lock_put(void)
{
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, next, 0, win);
    MPI_Put(a, n, REAL, next, 0, n, REAL, win);
    MPI_Win_unlock(next, win);
}

static void make_window(void)
{
    created();
    free_window();
}

/* Files */

static MPI_File file;
static char path[4096];
static MPI_Offset first;
static int length;

static int pieces(void) { return ROOM / 8 / n < 1 << 17 ? ROOM / 8 / n : 1 << 17; }

static void scratch(void)
{
    int id = getpid();
    MPI_Bcast(&id, 1, MPI_INT, 0, WORLD);
    snprintf(path, sizeof path, "%s/mpibench-%d", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp", id);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(WORLD, path, MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, (MPI_Offset)8 * pieces() * n * rank, a, pieces() * n, REAL, MPI_STATUS_IGNORE);
}

static void close_file(void) { MPI_File_close(&file); }

static void begin_view(MPI_Offset before)
{
    MPI_Type_commit(&type);
    MPI_Type_size(type, &length);
    length /= 8;
    first = 8 * before;
    scratch();
}

static void end_view(void)
{
    close_file();
    free_type();
}

static void slabs(void)
{
    int planes = pieces() < 128 ? pieces() : 128, rows = pieces() / planes;
    MPI_Type_create_subarray(3, (int[]){planes, rows, n * size}, (int[]){planes, rows, n}, (int[]){0, 0, n * rank}, MPI_ORDER_C, REAL, &type);
    begin_view(0);
}

static void records(void)
{
    MPI_Type_vector(pieces(), n, n * size, REAL, &type);
    begin_view(n * rank);
}

static void blocks(void)
{
    MPI_Type_contiguous(pieces() * n, REAL, &type);
    begin_view((MPI_Offset)pieces() * n * rank);
}

static MPI_File viewed(void)
{
    MPI_File_set_view(file, first, REAL, type, "native", MPI_INFO_NULL);
    return file;
}

static void write_all(void) { MPI_File_write_all(viewed(), b, length, REAL, MPI_STATUS_IGNORE); }
static void read_all(void) { MPI_File_read_all(viewed(), b, length, REAL, MPI_STATUS_IGNORE); }
static void write_alone(void) { MPI_File_write(viewed(), b, length, REAL, MPI_STATUS_IGNORE); }
static void read_alone(void) { MPI_File_read(viewed(), b, length, REAL, MPI_STATUS_IGNORE); }

static void reopen(void)
{
    MPI_File again;
    MPI_File_open(WORLD, path, MPI_MODE_RDWR | MPI_MODE_CREATE, MPI_INFO_NULL, &again);
    MPI_File_close(&again);
}

static void write_small(void)
{
    MPI_File_write_at_all(file, ((MPI_Offset)(++turn % pieces()) * size + rank) * 8 * n, a, n, REAL, MPI_STATUS_IGNORE);
}

static void append(void) { MPI_File_write_shared(file, a, n, REAL, MPI_STATUS_IGNORE); }

static const struct bench_case {
    const char *name;
    void (*step)(void), (*prepare)(void), (*finish)(void);
} cases[] = {
    {"sendrecv", sendrecv},
    {"halo", halo},
    {"ssend", ssend},
    {"probe", probe},
    {"testloop", test_loop},
    {"waitany", wait_any},
    {"unexpected", unexpected},
    {"persistent", persistent, make_requests, free_requests},
    {"threads", threads, make_comms, free_comms},
    {"face", sendrecv_type, make_face, free_type},
    {"particles", sendrecv_type, make_particles, free_type},
    {"scattered", sendrecv_type, make_irregular, free_type},
    {"maketype", make_type},
    {"bcast", bcast},
    {"reduce", reduce},
    {"allreduce", allreduce},
    {"maxloc", max_loc},
    {"userop", user_op, make_op, free_op},
    {"gather", gather},
    {"scatter", scatter},
    {"gatherv", gatherv},
    {"allgather", allgather},
    {"allgatherv", allgatherv},
    {"alltoall", alltoall},
    {"alltoallv", alltoallv},
    {"reducescatter", reduce_scatter},
    {"scan", scan},
    {"iallreduce", iallreduce},
    {"ibarrier", ibarrier},
    {"neighbors", neighbors, make_ring, free_comm},
    {"dup", dup_comm},
    {"split", split},
    {"put", put, lock_allocated, unlock_window},
    {"get", get, lock_allocated, unlock_window},
    {"accumulate", accumulate, lock_allocated, unlock_window},
    {"putcreated", put, lock_created, unlock_window},
    {"getcreated", get, lock_created, unlock_window},
    {"fence", fence, created, free_window},
    {"lockput", lock_put, allocated, free_window},
    {"makewin", make_window},
    {"writesubarray", write_all, slabs, end_view},
    {"readsubarray", read_all, slabs, end_view},
    {"solowrite", write_alone, slabs, end_view},
    {"soloread", read_alone, slabs, end_view},
    {"writerecords", write_all, records, end_view},
    {"readrecords", read_all, records, end_view},
    {"writeblocks", write_all, blocks, end_view},
    {"readblocks", read_all, blocks, end_view},
    {"open", reopen, scratch, close_file},
    {"writesmall", write_small, scratch, close_file},
    {"append", append, scratch, close_file},
};

/* Returns the time that the slowest rank took. */
static double time_steps(const struct bench_case *c, long steps)
{
    MPI_Barrier(WORLD);
    double start = MPI_Wtime(), slowest;
    for (long i = 0; i < steps; i++)
        c->step();
    double took = MPI_Wtime() - start;
    MPI_Allreduce(&took, &slowest, 1, REAL, MPI_MAX, WORLD);
    return slowest;
}

static int ascending(const void *x, const void *y)
{
    return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

/* Warms up, and returns the median of some rounds, in microseconds. */
static double median(const struct bench_case *c)
{
    for (size_t i = 0; i < ROOM / sizeof *a; i++) {
        a[i] = 1;
        b[i] = 2;
    }
    n = bytes / 8;
    turn = 0;
    for (int r = 0; r < size; r++) {
        counts[r] = n - r % 2 * (n / 4);
        displs[r] = r * n;
    }
    if (c->prepare)
        c->prepare();
    time_steps(c, 2);
    long steps = 1;
    while (time_steps(c, steps) < round_length / 2)
        steps *= 2;
    double times[ROUNDS];
    for (int i = 0; i < ROUNDS; i++)
        times[i] = time_steps(c, steps);
    qsort(times, ROUNDS, sizeof times[0], ascending);
    if (c->finish)
        c->finish();
    return times[ROUNDS / 2] * 1e6 / steps;
}

static int names(const char *spec, const char *name)
{
    return strcspn(spec, ":") == strlen(name) && strncmp(spec, name, strlen(name)) == 0;
}

static const struct bench_case *parse(const char *spec)
{
    const char *colon = strchr(spec, ':');
    long wanted = colon ? atol(colon + 1) : 8;
    if (wanted < 8 || wanted > ROOM / (size + 4))
        fail("the size is out of range", spec);
    bytes = wanted;
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        if (names(spec, cases[i].name))
            return &cases[i];
    fail("there is no such case", spec);
    return NULL;
}

int main(int argc, char **argv)
{
    int wanted = MPI_THREAD_SINGLE, provided;
    for (int i = 1; i < argc; i++)
        if (names(argv[i], "threads"))
            wanted = MPI_THREAD_MULTIPLE;
    MPI_Init_thread(&argc, &argv, wanted, &provided);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    next = (rank + 1) % size;
    prev = (rank + size - 1) % size;
    a = aligned_alloc(PAGE, ROOM);
    b = aligned_alloc(PAGE, ROOM);
    counts = malloc(size * sizeof *counts);
    displs = malloc(size * sizeof *displs);
    if (size < 2 || provided < wanted || !a || !b || !counts || !displs)
        fail("it needs two ranks, 32 MiB for each, and MPI_THREAD_MULTIPLE for threads", argv[0]);
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--round") == 0 && i + 1 < argc) {
            round_length = atof(argv[++i]) / 1000;
            continue;
        }
        double micros = median(parse(argv[i]));
        if (rank == 0)
            printf("%-20s %12.4f us\n", argv[i], micros);
    }
    MPI_Finalize();
    return 0;
}
