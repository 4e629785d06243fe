// MPICH's extensions. Debian's header lacks most of them.
#include "check.h"
#include <pthread.h>

enum { STREAM_NULL = 0x3c000000 };
struct segment { long disp, length; };
int MPIX_Type_iov_len(MPI_Datatype, MPI_Count, MPI_Count *, MPI_Count *);
int MPIX_Type_iov(MPI_Datatype, MPI_Count, struct segment *, MPI_Count, MPI_Count *);
int MPIX_Info_set_hex(MPI_Info, const char *, const void *, int);
int MPIX_Async_start(int (*)(void *), void *, int), MPIX_Stream_progress(int);
int MPIX_Start_progress_thread(int), MPIX_Stop_progress_thread(int);
void *MPIX_Async_get_state(void *);
int MPIX_Stream_create(MPI_Info, int *), MPIX_Stream_free(int *), MPIX_Stream_comm_create_multiplex(MPI_Comm, int, int *, MPI_Comm *);
int MPIX_Stream_send(const void *, int, MPI_Datatype, int, int, MPI_Comm, int, int);
int MPIX_Stream_recv(void *, int, MPI_Datatype, int, int, MPI_Comm, int, int, MPI_Status *);
int MPIX_Threadcomm_init(MPI_Comm, int, MPI_Comm *), MPIX_Threadcomm_free(MPI_Comm *);
int MPIX_Threadcomm_start(MPI_Comm), MPIX_Threadcomm_finish(MPI_Comm);

static void local(void) {
	MPI_Datatype type;
	MPI_Count count, bytes;
	struct segment got[4];
	start();
	MPI_Type_indexed(4, (int[]){1, 2, 1, 3}, (int[]){5, 6, 0, 10}, MPI_INT, &type);
	MPIX_Type_iov_len(type, 20, &count, &bytes);
	CHECK(count == 2 && bytes == 16);
	MPIX_Type_iov(type, 1, got, 4, &count);
	CHECK(count == 2 && got[0].disp == 0 && got[0].length == 4 && got[1].disp == 40 && got[1].length == 12);

	MPI_Info info, copy;
	char text[MPI_MAX_INFO_KEY + 1];
	int found;
	MPI_Info_create(&info), MPIX_Info_set_hex(info, "z", "\x01\xab", 2), MPI_Info_set(info, "a", "b"), MPI_Info_dup(info, &copy);
	MPI_Info_get(copy, "z", 10, text, &found);
	CHECK(!strcmp(text, "01ab"));
	MPI_Info_get_nthkey(copy, 0, text);
	CHECK(!strcmp(text, "z"));
}

static MPI_Request request;

static int count_down(void *thing) { return __atomic_sub_fetch((int *)MPIX_Async_get_state(thing), 1, __ATOMIC_SEQ_CST) == 0; }
static int poll_request(void *left, MPI_Status *status) { return --*(int *)left ? MPI_SUCCESS : MPI_Grequest_complete(request); }
static int nothing() { return MPI_SUCCESS; }

static void polling(void) {
	static int at_the_end = 3;
	int left = 5, stream;
	start();
	MPIX_Grequest_start(nothing, nothing, nothing, poll_request, NULL, &left, &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	CHECK(left == 0);

	left = 50;
	MPIX_Stream_create(MPI_INFO_NULL, &stream), MPIX_Async_start(count_down, &left, stream);
	MPI_Barrier(WORLD), MPIX_Stream_progress(STREAM_NULL), MPIX_Stream_progress(stream);
	CHECK(left == 49);
	MPIX_Start_progress_thread(stream);
	while (__atomic_load_n(&left, __ATOMIC_SEQ_CST))
		usleep(100);
	CHECK(MPIX_Stop_progress_thread(stream) == MPI_SUCCESS);
	MPIX_Stream_free(&stream);

	MPIX_Async_start(count_down, &at_the_end, STREAM_NULL), MPI_Finalize();
	CHECK(at_the_end == 0);
	puts("ok"), exit(0);
}

static void streams(void) {
	int streams[2] = {STREAM_NULL}, got;
	MPI_Comm comm;
	start();
	MPIX_Stream_create(MPI_INFO_NULL, &streams[1]), MPIX_Stream_comm_create_multiplex(WORLD, 2, streams, &comm);
	for (int lane = 0; lane < 4; lane++)
		MPIX_Stream_send(&lane, 1, MPI_INT, 1 - rank, 0, comm, lane / 2, lane % 2);
	for (int lane = 3; lane >= 0; lane--) {
		MPIX_Stream_recv(&got, 1, MPI_INT, 1 - rank, 0, comm, lane / 2, lane % 2, MPI_STATUS_IGNORE);
		CHECK(got == lane);
	}
	MPI_Comm_free(&comm);
}

static MPI_Comm threadcomm;

static void *be_a_rank(void *unused) {
	for (int round = 0, own, sum; round < 2; round++) {
		MPIX_Threadcomm_start(threadcomm);
		MPI_Comm_rank(threadcomm, &own), MPI_Allreduce(&own, &sum, 1, MPI_INT, MPI_SUM, threadcomm);
		CHECK(sum == 0 + 1 + 2 + 3 + 4 && (own >= 2) == rank);
		MPIX_Threadcomm_finish(threadcomm);
	}
	return NULL;
}

static void threads(void) {
	pthread_t threads[3];
	start();
	MPIX_Threadcomm_init(WORLD, 2 + rank, &threadcomm);
	for (int i = 0; i < 2 + rank; i++)
		pthread_create(&threads[i], NULL, be_a_rank, NULL);
	for (int i = 0; i < 2 + rank; i++)
		pthread_join(threads[i], NULL);
	MPIX_Threadcomm_free(&threadcomm);
	CHECK(threadcomm == MPI_COMM_NULL);
}

int main(int argc, char **argv) {
	CASE(local);
	CASE(polling);
	CASE(streams);
	CASE(threads);
	return 2;
}
