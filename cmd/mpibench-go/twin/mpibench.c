/* The twin of mpibench-go, for any MPI with a C interface: the same cases,
 * method and output.
 *
 *     mpicc -O2 -o mpibench mpibench.c
 *     mpirun -n 2 ./mpibench [--touch] [--round 30ms] CASE[:BYTES]...
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 5, WINDOW = 32, LINE = 64, PAGE = 4096 };
static double round_length = 0.030;

/* The run that is being measured. */
static MPI_Comm comm;
static int rank, size, touch;
static long bytes, out_bytes, in_bytes;
static char *out, *in;
static MPI_Datatype type;
static int count;

static volatile long sink;

/* Go's large slices start on a page, and copies are sensitive to that. */
static char *pages(long n) { return aligned_alloc(PAGE, (n / PAGE + 1) * PAGE); }

static void buffers(long out_size, long in_size)
{
    out = pages(out_bytes = out_size);
    in = pages(in_bytes = in_size);
    if (!out || !in) {
        fprintf(stderr, "out of memory\n");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    /* Untouched pages are all one page of zeros. */
    for (long i = 0; i < out_size; i += 8)
        *(double *)(out + i) = 1;
    for (long i = 0; i < in_size; i += 8)
        *(double *)(in + i) = 1;
}

static void rewrite(long i)
{
    for (long j = 0; touch && j < out_bytes; j += LINE)
        out[j] = i & 63;
}

static void read_back(const char *data, long n)
{
    if (!touch)
        return;
    long sum = 0;
    for (long j = 0; j < n; j += LINE)
        sum += data[j];
    sink = sum;
}

static void prepare_pair(void) { buffers(bytes, bytes); }
static void prepare_stream(void) { buffers(bytes, rank == 0 ? 0 : WINDOW * bytes); }
static void prepare_alltoall(void) { buffers(size * bytes, size * bytes); }

static void prepare_strided(void)
{
    buffers(2 * bytes, 2 * bytes);
    MPI_Type_vector(bytes / 8, 1, 2, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    count = 1;
}

static void pingpong(long i)
{
    int peer = 1 - rank;
    for (int turn = 0; turn < 2; turn++) {
        if (turn == peer) {
            MPI_Recv(in, count, type, peer, 0, comm, MPI_STATUS_IGNORE);
            read_back(in, in_bytes);
        } else {
            rewrite(i);
            MPI_Send(out, count, type, peer, 0, comm);
        }
    }
}

static void stream(long i)
{
    MPI_Request requests[WINDOW];
    MPI_Status statuses[WINDOW];
    if (rank == 0) {
        rewrite(i);
        for (int j = 0; j < WINDOW; j++)
            MPI_Isend(out, count, MPI_BYTE, 1, 0, comm, &requests[j]);
        MPI_Waitall(WINDOW, requests, statuses);
        MPI_Recv(NULL, 0, MPI_BYTE, 1, 1, comm, MPI_STATUS_IGNORE);
        return;
    }
    for (int j = 0; j < WINDOW; j++)
        MPI_Irecv(in + j * bytes, count, MPI_BYTE, 0, 0, comm, &requests[j]);
    MPI_Waitall(WINDOW, requests, statuses);
    read_back(in, in_bytes);
    MPI_Send(NULL, 0, MPI_BYTE, 0, 1, comm);
}

static void exchange(long i)
{
    MPI_Request requests[2];
    MPI_Status statuses[2];
    rewrite(i);
    MPI_Irecv(in, count, MPI_BYTE, 1 - rank, 0, comm, &requests[0]);
    MPI_Isend(out, count, MPI_BYTE, 1 - rank, 0, comm, &requests[1]);
    MPI_Waitall(2, requests, statuses);
    read_back(in, in_bytes);
}

static void barrier(long i)
{
    (void)i;
    MPI_Barrier(comm);
}

static void allreduce(long i)
{
    rewrite(i);
    MPI_Allreduce(out, in, bytes / 8, MPI_DOUBLE, MPI_SUM, comm);
    read_back(in, in_bytes);
}

static void bcast(long i)
{
    int root = (int)i % size;
    if (root == rank)
        rewrite(i);
    MPI_Bcast(out, count, MPI_BYTE, root, comm);
    if (root != rank)
        read_back(out, out_bytes);
}

static void alltoall(long i)
{
    rewrite(i);
    MPI_Alltoall(out, count, MPI_BYTE, in, count, MPI_BYTE, comm);
    read_back(in, in_bytes);
}

/* Rank 0 accesses rank 1's part of an allocated window, and flushes. */
static MPI_Win win;

static void prepare_window(void)
{
    char *part;
    buffers(bytes, bytes);
    MPI_Win_allocate(bytes < 8 ? 8 : bytes, 1, MPI_INFO_NULL, comm, &part, &win);
    memset(part, 0, bytes);
    MPI_Win_lock_all(0, win);
}

static void finish_window(void)
{
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
}

static void put(long i)
{
    (void)i;
    if (rank == 0) {
        MPI_Put(out, count, MPI_BYTE, 1, 0, count, MPI_BYTE, win);
        MPI_Win_flush(1, win);
    }
}

static void get(long i)
{
    (void)i;
    if (rank == 0) {
        MPI_Get(in, count, MPI_BYTE, 1, 0, count, MPI_BYTE, win);
        MPI_Win_flush(1, win);
    }
}

static void accumulate(long i)
{
    (void)i;
    if (rank == 0) {
        MPI_Accumulate(out, count / 8, MPI_DOUBLE, 1, 0, count / 8, MPI_DOUBLE, MPI_SUM, win);
        MPI_Win_flush(1, win);
    }
}

static void fetchop(long i)
{
    (void)i;
    if (rank == 0) {
        long one = 1, before;
        MPI_Fetch_and_op(&one, &before, MPI_LONG, 1, 0, MPI_SUM, win);
        MPI_Win_flush(1, win);
    }
}

static const struct bench_case {
    const char *name;
    int pair; /* only ranks 0 and 1 take part */
    int operations; /* in a step */
    void (*prepare)(void);
    void (*step)(long);
    void (*finish)(void);
} cases[] = {
    {"pingpong", 1, 2, prepare_pair, pingpong, NULL},
    {"strided", 1, 2, prepare_strided, pingpong, NULL},
    {"stream", 1, WINDOW, prepare_stream, stream, NULL},
    {"exchange", 1, 1, prepare_pair, exchange, NULL},
    {"barrier", 0, 1, prepare_pair, barrier, NULL},
    {"allreduce", 0, 1, prepare_pair, allreduce, NULL},
    {"bcast", 0, 1, prepare_pair, bcast, NULL},
    {"alltoall", 0, 1, prepare_alltoall, alltoall, NULL},
    {"put", 1, 1, prepare_window, put, finish_window},
    {"get", 1, 1, prepare_window, get, finish_window},
    {"accumulate", 1, 1, prepare_window, accumulate, finish_window},
    {"fetchop", 1, 1, prepare_window, fetchop, finish_window},
};

/* Returns the time that the slowest rank took. */
static double time_steps(const struct bench_case *c, long steps)
{
    MPI_Barrier(comm);
    double start = MPI_Wtime(), slowest;
    for (long i = 0; i < steps; i++)
        c->step(i);
    double took = MPI_Wtime() - start;
    MPI_Allreduce(&took, &slowest, 1, MPI_DOUBLE, MPI_MAX, comm);
    return slowest;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Warms up, and returns the median of some rounds, in microseconds. */
static double median(const struct bench_case *c)
{
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    type = MPI_BYTE;
    count = bytes;
    c->prepare();
    time_steps(c, 1);
    long steps = 1;
    double took, times[ROUNDS];
    while ((took = time_steps(c, steps)) < round_length / 4)
        steps *= 2;
    steps = steps * round_length / took;
    if (steps < 1)
        steps = 1;
    for (int i = 0; i < ROUNDS; i++)
        times[i] = time_steps(c, steps);
    qsort(times, ROUNDS, sizeof times[0], ascending);
    if (c->finish)
        c->finish();
    if (type != MPI_BYTE)
        MPI_Type_free(&type);
    free(out);
    free(in);
    return times[ROUNDS / 2] * 1e6 / (steps * c->operations);
}

static const struct bench_case *parse(const char *spec)
{
    size_t length = strcspn(spec, ":");
    bytes = spec[length] ? atol(spec + length + 1) : 8;
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        if (strlen(cases[i].name) == length && strncmp(cases[i].name, spec, length) == 0)
            return &cases[i];
    fprintf(stderr, "there is no case %s\n", spec);
    MPI_Abort(MPI_COMM_WORLD, 1);
    return NULL;
}

int main(int argc, char **argv)
{
    int world_rank, world_size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--touch") == 0) {
            touch = 1;
            continue;
        }
        if (strcmp(argv[i], "--round") == 0 && i + 1 < argc) {
            round_length = atof(argv[++i]) / 1000;
            continue;
        }
        const struct bench_case *c = parse(argv[i]);
        comm = MPI_COMM_WORLD;
        if (c->pair && world_size > 2)
            MPI_Comm_split(MPI_COMM_WORLD, world_rank < 2 ? 0 : MPI_UNDEFINED, 0, &comm);
        double micros = comm == MPI_COMM_NULL ? 0 : median(c);
        if (comm != MPI_COMM_NULL && comm != MPI_COMM_WORLD)
            MPI_Comm_free(&comm);
        MPI_Barrier(MPI_COMM_WORLD);
        if (world_rank == 0)
            printf("%-20s %12.4f us\n", argv[i], micros);
    }
    MPI_Finalize();
    return 0;
}
