// The calls that C answers or queues by itself must do just what those do that enter Go.
#include "check.h"
#include <pthread.h>
#include <sched.h>

#define IGNORE MPI_STATUS_IGNORE
#define FAILS(class, call) do { int got; MPI_Error_class(call, &got); CHECK(got == class); } while (0)

static void start_returning(void) { start(), MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN); }

// watch makes no MPI call.
static void watch(volatile int *cell, int value) {
	while (*cell != value)
		usleep(100);
}

// Rank 0 starts its operations and calls no more until they are done: at once after
// other calls, and after so long a rest that the library sleeps.
static void progress(void) {
	int in = 0, out = 0;
	MPI_Request r[2], again;
	start();
	MPI_Recv_init(&in, 1, MPI_INT, 1 - rank, 0, WORLD, &again);
	for (int round = 1; round <= 12; round++) {
		int persistent = round & 1, rests = round & 2, answers = round & 4;
		MPI_Barrier(WORLD);
		if (rank == 1) {
			if (answers)
				MPI_Recv(&in, 1, MPI_INT, 0, 1, WORLD, IGNORE);
			MPI_Ssend(&round, 1, MPI_INT, 0, 0, WORLD);
			continue;
		}
		if (rests)
			usleep(30000);
		persistent ? r[0] = again, MPI_Start(r) : MPI_Irecv(&in, 1, MPI_INT, 1, 0, WORLD, r);
		MPI_Isend(&out, 1, MPI_INT, answers ? 1 : MPI_PROC_NULL, 1, WORLD, r + 1);
		watch(&in, round);
		MPI_Waitall(2, r, MPI_STATUSES_IGNORE);
	}
	MPI_Request_free(&again);
}

// Receives match in the order of their calls, whichever way each takes.
static void order(void) {
	enum { N = 100, LONG = 1 << 12 };
	static int in[N + 1][LONG];
	MPI_Request r[N];
	MPI_Status s[N];
	MPI_Comm comm;
	MPI_Datatype two;
	start();
	MPI_Comm_dup(WORLD, &comm), MPI_Type_contiguous(2, MPI_INT, &two), MPI_Type_commit(&two);
	for (int i = 0; i < N; i++)
		if (i % 7 == 3)
			MPI_Recv_init(in[i], 1, two, 1 - rank, 4, comm, r + i), MPI_Start(r + i);
		else
			MPI_Irecv(in[i], i == 80 ? LONG / 2 : 1, two, i % 3 ? 1 - rank : MPI_ANY_SOURCE, i % 5 ? 4 : MPI_ANY_TAG, comm, r + i);
	MPI_Type_free(&two);
	for (int i = 0; i <= N; i++)
		MPI_Send((int[]){i, -i}, 1 + i % 2, MPI_INT, 1 - rank, 4, comm);
	MPI_Recv(in[N], 2, MPI_INT, 1 - rank, 4, comm, IGNORE);
	MPI_Comm_free(&comm);
	for (int k = 0, i, done = 0; k < N; k++, done = 0) {
		MPI_Status status;
		if (k % 2)
			MPI_Waitany(N, r, &i, &status);
		else
			while (MPI_Testany(N, r, &i, &done, &status), !done) {}
		CHECK(0 <= i && i < N && (r[i] == MPI_REQUEST_NULL) == (i % 7 != 3));
		s[i] = status;
	}
	for (int i = 0, count; i < N; i++) {
		MPI_Get_count(s + i, MPI_INT, &count);
		CHECK(in[i][0] == i && count == 1 + i % 2 && s[i].MPI_SOURCE == 1 - rank && s[i].MPI_TAG == 4);
		MPI_Get_count(s + i, MPI_LONG_LONG, &count);
		CHECK(count == (i % 2 ? 1 : MPI_UNDEFINED));
	}
	int index;
	MPI_Waitany(N, r, &index, s), CHECK(index == MPI_UNDEFINED && s->MPI_SOURCE == MPI_ANY_SOURCE);
	for (int i = 3; i < N; i += 7)
		MPI_Request_free(r + i);
}

// start_queueing makes prompt sends until one is queued, and returns the one request of all those that were not.
static MPI_Request start_queueing(void) {
	MPI_Request direct, r;
	int x = 0, queued = 0;
	MPI_Isend(&x, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &direct);
	while (!queued) {
		MPI_Isend(&x, 1, MPI_INT, rank, 9, WORLD, &r), queued = r != direct;
		MPI_Recv(&(int){0}, 1, MPI_INT, rank, 9, WORLD, IGNORE), MPI_Wait(&r, IGNORE);
	}
	return direct;
}

// A queued send leaves though its rank calls no more, and the next sends are not queued.
static void send_progress(void) {
	int in = 0, out = 0, seen = 0;
	MPI_Request r[2], again;
	start();
	MPI_Send_init(&out, 1, MPI_INT, 1 - rank, 0, WORLD, &again);
	for (int round = 1; round <= 4; round++) {
		if (rank == 1) {
			MPI_Recv(&in, 1, MPI_INT, 0, 0, WORLD, IGNORE), MPI_Send(&in, 1, MPI_INT, 0, 0, WORLD);
			continue;
		}
		MPI_Request direct = start_queueing();
		out = round, MPI_Irecv(&in, 1, MPI_INT, 1, 0, WORLD, r);
		round & 1 ? r[1] = again, MPI_Start(r + 1) : MPI_Isend(&out, 1, MPI_INT, 1, 0, WORLD, r + 1);
		watch(&in, round);
		MPI_Waitall(2, r, MPI_STATUSES_IGNORE);
		MPI_Isend(&out, 1, MPI_INT, 0, 0, WORLD, r), seen += *r == direct;
		MPI_Recv(&in, 1, MPI_INT, 0, 0, WORLD, IGNORE), MPI_Wait(r, IGNORE);
	}
	CHECK(rank == 1 || seen); // not in every round: the library may have been asleep, and then C does not wait
	MPI_Request_free(&again);
}

// Sends leave in the order of their calls, whichever way each takes, and bad ones fail in their own call.
static void send_order(void) {
	enum { N = 100, LONG = 1 << 12 };
	static int out[N][LONG], in[LONG];
	MPI_Request r[N];
	MPI_Comm comm;
	MPI_Datatype one;
	start_returning();
	MPI_Comm_dup(WORLD, &comm), MPI_Type_contiguous(1, MPI_INT, &one), MPI_Type_commit(&one);
	for (int i = 0; i < N; i++)
		if (*out[i] = i, i % 7 == 3)
			MPI_Send_init(out[i], 1, one, 1 - rank, 4, comm, r + i);
	start_queueing();
	FAILS(MPI_ERR_RANK, MPI_Isend(out, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, r));
	FAILS(MPI_ERR_TAG, MPI_Isend(out, 1, MPI_INT, 0, MPI_ANY_TAG, WORLD, r));
	for (int i = 0; i < N; i++)
		i % 7 == 3 ? MPI_Start(r + i) : (i % 11 == 5 ? MPI_Issend : MPI_Isend)(out[i], i % 13 == 8 ? LONG : 1, one, 1 - rank, 4, comm, r + i);
	MPI_Type_free(&one);
	for (int i = 0; i < N; i++)
		MPI_Recv(in, LONG, MPI_INT, 1 - rank, 4, comm, IGNORE), CHECK(*in == i);
	MPI_Comm_free(&comm);
	CHECK(MPI_Waitall(N, r, MPI_STATUSES_IGNORE) == MPI_SUCCESS);
	for (int i = 0; i < N; i++)
		CHECK(i % 7 == 3 ? !MPI_Request_free(r + i) : r[i] == MPI_REQUEST_NULL);
}

// MPI_Waitall sets the error fields though nothing has failed, whether or not the requests are known to be complete.
static void error_fields(void) {
	int in, out = 0, done;
	MPI_Request r[2];
	start();
	for (int known = 0; known < 2; known++) {
		MPI_Status s[2] = {{.MPI_ERROR = -1}, {.MPI_ERROR = -1}};
		MPI_Irecv(&in, 1, MPI_INT, 1 - rank, 0, WORLD, r), MPI_Issend(&out, 1, MPI_INT, 1 - rank, 0, WORLD, r + 1);
		for (int i = 0; known && i < 2; i += done)
			MPI_Request_get_status(r[i], &done, IGNORE);
		MPI_Waitall(2, r, s);
		CHECK(s[0].MPI_ERROR == MPI_SUCCESS && s[1].MPI_ERROR == MPI_SUCCESS);
	}
}

static void faults(void) {
	int x[2] = {0}, index, done;
	MPI_Request r[3], stale, again[2];
	MPI_Status status;
	MPI_Comm comm, freed;
	MPI_Datatype type, gone;
	MPI_Count large;
	start_returning();
	MPI_Comm_dup(WORLD, &comm), freed = comm, MPI_Comm_free(&comm);
	MPI_Type_contiguous(1 << 30, MPI_INT, &type), gone = type;
	MPI_Type_size(type, x), MPI_Type_size_c(type, &large), CHECK(*x == MPI_UNDEFINED && large == 1L << 32);
	MPI_Type_free(&type);
	FAILS(MPI_ERR_TYPE, MPI_Type_size(gone, x));
	FAILS(MPI_ERR_TYPE, MPI_Irecv(x, 1, gone, 0, 0, WORLD, r));
	FAILS(MPI_ERR_COMM, MPI_Irecv(x, 1, MPI_INT, 0, 0, freed, r));
	FAILS(MPI_ERR_COMM, MPI_Irecv(x, 1, MPI_INT, 0, 0, MPI_INT, r));
	FAILS(MPI_ERR_BUFFER, MPI_Irecv(NULL, 1, MPI_INT, 0, 0, WORLD, r));
	FAILS(MPI_ERR_BUFFER, MPI_Irecv(MPI_IN_PLACE, 1, MPI_INT, 0, 0, WORLD, r));
	FAILS(MPI_ERR_COUNT, MPI_Irecv(x, -1, MPI_INT, 0, 0, WORLD, r));
	FAILS(MPI_ERR_RANK, MPI_Irecv(x, 1, MPI_INT, size, 0, WORLD, r));
	FAILS(MPI_ERR_TAG, MPI_Irecv(x, 1, MPI_INT, 0, -7, WORLD, r));
	FAILS(MPI_ERR_ARG, MPI_Irecv(x, 1, MPI_INT, 0, 0, WORLD, NULL));

	// The first Waitany learns of all three. The second is too short, and the third is spent twice.
	for (int i = 0; i < 3; i++)
		MPI_Irecv(x, 1, MPI_INT, rank, i, WORLD, r + i), MPI_Send(x, 1 + i % 2, MPI_INT, rank, i, WORLD);
	MPI_Waitany(3, r, &index, IGNORE), CHECK(index == 0);
	FAILS(MPI_ERR_TRUNCATE, MPI_Waitany(3, r, &index, IGNORE));
	stale = r[1] = r[2];
	FAILS(MPI_ERR_REQUEST, MPI_Waitall(3, r, MPI_STATUSES_IGNORE));
	FAILS(MPI_ERR_REQUEST, MPI_Test(&stale, &done, IGNORE));

	MPI_Recv_init(x, 1, MPI_INT, rank, 0, WORLD, again), again[1] = again[0];
	FAILS(MPI_ERR_REQUEST, MPI_Startall(2, again));
	FAILS(MPI_ERR_REQUEST, MPI_Start(again));
	MPI_Cancel(again), MPI_Wait(again, &status), MPI_Test_cancelled(&status, &done), CHECK(done);
	MPI_Request_free(again);
	MPI_Irecv(x, 1, MPI_INT, rank, 0, WORLD, r), MPI_Cancel(r), MPI_Wait(r, &status), MPI_Test_cancelled(&status, &done), CHECK(done);
}

static void *lane(void *argument) {
	enum { N = 20 };
	int tag = (intptr_t)argument, in[N], out[N], indices[2 * N], n;
	MPI_Request r[2 * N];
	for (int round = 0; round < 200; round++) {
		for (int i = 0; i < N; i++)
			out[i] = round * N + i + tag, MPI_Irecv(in + i, 1, MPI_INT, 1 - rank, tag, WORLD, r + i);
		for (int i = 0; i < N; i++)
			(round % 5 ? MPI_Isend : MPI_Issend)(out + i, 1, MPI_INT, 1 - rank, tag, WORLD, r + N + i);
		for (int left = 2 * N; left; left -= n)
			switch (n = 1, (round + tag) % 4) {
			case 0: MPI_Waitany(2 * N, r, indices, IGNORE); break;
			case 1: MPI_Waitsome(2 * N, r, &n, indices, MPI_STATUSES_IGNORE); break;
			case 2: MPI_Wait(r + left - 1, IGNORE); break;
			case 3: MPI_Testall(2 * N, r, &n, MPI_STATUSES_IGNORE), n *= 2 * N, sched_yield();
			}
		CHECK(!memcmp(in, out, sizeof in));
	}
	return NULL;
}

static void threads(void) {
	pthread_t ids[4];
	start_at(MPI_THREAD_MULTIPLE);
	for (intptr_t t = 0; t < 4; t++)
		pthread_create(ids + t, NULL, lane, (void *)t);
	for (int t = 0; t < 4; t++)
		pthread_join(ids[t], NULL);
}

static void windows(void) {
	long *base, x, pair[2];
	MPI_Win win;
	start();
	for (int life = 0; life < 2; life++) { // the second has the first one's handle, and another size
		int items = 4 - life, peer = 1 - rank;
		MPI_Win_allocate(items * sizeof x, sizeof x, MPI_INFO_NULL, WORLD, &base, &win);
		MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
		memset(base, 0, items * sizeof x), MPI_Barrier(WORLD);
		life ? MPI_Win_lock(MPI_LOCK_SHARED, peer, 0, win) : MPI_Win_lock_all(0, win);
		for (long i = 1; i <= 600; i++) {
			MPI_Put(&i, 1, MPI_LONG, peer, i % items, 1, MPI_LONG, win), MPI_Win_flush(peer, win);
			MPI_Get(&x, 1, MPI_LONG, peer, i % items, 1, MPI_LONG, win), MPI_Win_flush_local(peer, win);
			CHECK(x == i && MPI_Win_flush_all(win) == MPI_SUCCESS && MPI_Win_flush_local_all(win) == MPI_SUCCESS);
		}
		FAILS(MPI_ERR_RMA_RANGE, MPI_Put(pair, 2, MPI_LONG, peer, items - 1, 2, MPI_LONG, win));
		FAILS(MPI_ERR_RMA_RANGE, MPI_Get(&x, 1, MPI_LONG, peer, 1L << 61, 1, MPI_LONG, win));
		CHECK(MPI_Put(&x, 1, MPI_LONG, peer, -1, 1, MPI_LONG, win));
		FAILS(MPI_ERR_BUFFER, MPI_Put(NULL, 1, MPI_LONG, peer, 0, 1, MPI_LONG, win));
		life ? MPI_Win_unlock(peer, win) : MPI_Win_unlock_all(win);
		FAILS(MPI_ERR_RMA_SYNC, MPI_Put(&x, 1, MPI_LONG, peer, 0, 1, MPI_LONG, win));
		FAILS(MPI_ERR_RMA_SYNC, MPI_Win_flush(peer, win));
		FAILS(MPI_ERR_RMA_SYNC, MPI_Win_flush_all(win));
		MPI_Barrier(WORLD), CHECK(base[0] == 600);
		MPI_Win_free(&win);
	}
}

// A death shows in the first flush after it is known.
static void dead_target(void) {
	long *base, x = 0;
	MPI_Win win;
	start_returning();
	MPI_Win_allocate(sizeof x, sizeof x, MPI_INFO_NULL, WORLD, &base, &win);
	MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
	MPI_Win_lock_all(0, win), MPI_Put(&x, 1, MPI_LONG, 1, 0, 1, MPI_LONG, win), MPI_Win_flush(1, win);
	if (MPI_Barrier(WORLD), rank == 1)
		_exit(0);
	FAILS(MPIX_ERR_PROC_FAILED, MPI_Recv(&x, 1, MPI_LONG, 1, 0, WORLD, IGNORE));
	FAILS(MPIX_ERR_PROC_FAILED, MPI_Win_flush(1, win));
}

static void bad_buffer(void) {
	long *base, x = 0;
	MPI_Win win;
	start();
	MPI_Win_allocate(sizeof x, sizeof x, MPI_INFO_NULL, WORLD, &base, &win);
	MPI_Win_lock_all(0, win), MPI_Get(&x, 1, MPI_LONG, 0, 0, 1, MPI_LONG, win);
	MPI_Get((void *)8192, 1, MPI_LONG, 0, 0, 1, MPI_LONG, win);
}

int main(int argc, char **argv) {
	CASE(progress); CASE(order); CASE(send_progress); CASE(send_order); CASE(error_fields); CASE(faults);
	CASE(threads); CASE(windows); CASE(dead_target); CASE(bad_buffer);
	return 2;
}
