// Short receives wait in a queue until some call enters Go. cmpi/queue.go has the other end, and the rules.

// A thread that finds this taken goes into Go instead, so a signal handler cannot deadlock on it.
static char queueing;

// reserve takes the lock if the queue has room for n more.
static int reserve(int n) {
	if (!may_enter() || !running() || __atomic_test_and_set(&queueing, __ATOMIC_ACQUIRE))
		return 0;
	if ((uint32_t)n <= QUEUE_LENGTH - (facts.queue.tail - LOAD(facts.queue.head)))
		return 1;
	__atomic_clear(&queueing, __ATOMIC_RELEASE);
	return 0;
}

static struct queued_receive *reserved(int i) { return &facts.queue.entries[(facts.queue.tail + i) % QUEUE_LENGTH]; }

// publish hands the first n reserved entries to Go, and gives up the lock.
static void publish(int n) {
	__atomic_store_n(&facts.queue.tail, facts.queue.tail + n, __ATOMIC_SEQ_CST);
	__atomic_clear(&queueing, __ATOMIC_RELEASE);
	if (n && __atomic_load_n(&facts.queue.asleep, __ATOMIC_SEQ_CST))
		PMPII_Catch_up();
}

static int early_Irecv(void *buffer, long count, int type, int source, int tag, int comm, int *request) {
	struct comm_facts *c = find_comm(comm);
	struct type_facts *t = find_type(type);
	int plain = c && t && request && (word)buffer >= FIRST_PAGE &&
		0 <= count && count <= SHORT_BYTES && t->size <= SHORT_BYTES && count * t->size <= SHORT_BYTES &&
		((0 <= source && source < c->peers) || source == ANY_SOURCE) && (tag >= 0 || tag == ANY_TAG);
	if (!plain || !reserve(1))
		return 0;
	struct queued_receive *e = reserved(0);
	int handle = e->request;
	*e = (struct queued_receive){buffer, handle, 0, count, type, source, tag, comm};
	publish(1);
	return give(request, handle);
}

static int early_Startall(int n, int *requests) {
	if (!requests || !reserve(n))
		return 0;
	int i = 0;
	for (struct request_facts *r; i < n && (r = find_request(requests[i])) && r->role == SHORT_RECEIVE && r->state == IDLE; i++)
		r->state = PENDING, reserved(i)->restart = r->handle;
	int all = i == n;
	while (!all && i)
		find_request(requests[--i])->state = IDLE;
	publish(i);
	return all;
}

static int early_Start(int *request) { return early_Startall(1, request); }
