// Short receives and sends wait in a queue until some call enters Go. cmpi/queue.go has the other end, and the rules.

// A thread that finds this taken goes into Go instead, so a signal handler cannot deadlock on it.
static char queueing;

// Unless threads may call at once, the queue is the main thread's, which is spared an atomic instruction.
static inline int lock_queue(void) {
	if (facts.thread_level == THREAD_MULTIPLE)
		return !__atomic_test_and_set(&queueing, __ATOMIC_ACQUIRE);
	if (!self.is_main || queueing)
		return 0;
	queueing = 1;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	return 1;
}

// reserve takes the lock if the queue has room for n more. An entry has no caller, so a tool that wants those does without the queue.
static inline int reserve(int n) {
	if (!may_enter() || !running() || LOAD(facts.exact) || !lock_queue())
		return 0;
	if ((uint32_t)n <= QUEUE_LENGTH - (facts.queue.tail - LOAD(facts.queue.head)))
		return 1;
	__atomic_clear(&queueing, __ATOMIC_RELEASE);
	return 0;
}

static struct queued_call *reserved(int i) { return &facts.queue.entries[(facts.queue.tail + i) % QUEUE_LENGTH]; }

// publish hands the first n reserved entries to Go, and gives up the lock.
static inline void publish(int n, int sending) {
	enum { TIMED_ONE_IN = 31 }; // a prime, so that every place in a program's loop has its turn
	static unsigned sends;
	if (sending) {
		struct timespec now;
		STORE(facts.queue.sends_end, facts.queue.tail + n);
		if (++sends % TIMED_ONE_IN == 0 && !clock_gettime(CLOCK_REALTIME, &now))
			STORE(facts.queue.stamp, now.tv_sec * 1000000000L + now.tv_nsec);
	}
	__atomic_store_n(&facts.queue.tail, facts.queue.tail + n, __ATOMIC_SEQ_CST);
	__atomic_clear(&queueing, __ATOMIC_RELEASE);
	if (n && __atomic_load_n(&facts.queue.asleep, __ATOMIC_SEQ_CST))
		PMPII_Catch_up();
}

// send_may_wait counts a send off those that must not. Threads that do so at once only miscount.
static inline int send_may_wait(void) {
	int direct = LOAD(facts.queue.direct);
	return direct <= 0 || (STORE(facts.queue.direct, direct - 1), 0);
}

static inline int enqueue(int sending, const void *buffer, long count, int type, int peer, int tag, int comm, int *request) {
	struct comm_facts *c = find_comm(comm);
	struct type_facts *t = find_type(type);
	int plain = c && t && request && (word)buffer >= FIRST_PAGE &&
		0 <= count && count <= SHORT_BYTES && t->size <= SHORT_BYTES && count * t->size <= SHORT_BYTES &&
		((0 <= peer && peer < c->peers) || (peer == ANY_SOURCE && !sending)) && (tag >= 0 || (tag == ANY_TAG && !sending));
	if (!plain || (sending && !send_may_wait()) || !reserve(1))
		return 0;
	struct queued_call *e = reserved(0);
	int handle = e->request;
	*e = (struct queued_call){(void *)buffer, handle, 0, sending, count, type, peer, tag, comm};
	publish(1, sending);
	return give(request, handle);
}

#define early_Irecv(...) enqueue(0, __VA_ARGS__)
#define early_Isend(...) enqueue(1, __VA_ARGS__)

static int early_Startall(int n, int *requests) {
	if (!requests || !reserve(n))
		return 0;
	int i = 0, sending = 0;
	for (struct request_facts *r; i < n && (r = find_request(requests[i])) && r->role >= SHORT_RECEIVE && r->state == IDLE; i++)
		r->state = PENDING, reserved(i)->restart = r->handle, sending |= r->role == SHORT_SEND;
	int all = i == n && (!sending || send_may_wait());
	while (!all && i)
		find_request(requests[--i])->state = IDLE;
	publish(i, all && sending);
	return all;
}

static int early_Start(int *request) { return early_Startall(1, request); }
