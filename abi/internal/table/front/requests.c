// Waits and tests that find in the facts that their requests have succeeded.

// An inactive request is null, or persistent and not started.
static const struct request_facts null_request = {.state = IDLE};

// state_of returns UNUSED for what only Go can check.
static inline int state_of(int request) {
	const struct request_facts *r = request == REQUEST_NULL ? &null_request : find_request(request);
	return r ? __atomic_load_n(&r->state, __ATOMIC_RELAXED) : UNUSED;
}

static void empty_status(MPI_Status *status) {
	if (status)
		*status = (MPI_Status){.source = ANY_SOURCE, .tag = ANY_TAG};
}

// finish ends a request that has succeeded. Go takes the spent ones back at its next call.
static void finish(int *request, MPI_Status *status) {
	struct request_facts *r = &facts.requests[index_of(*request)];
	if (status)
		fill_status(status, r->source, r->tag, r->bytes);
	if (r->role >= PERSISTENT) {
		r->state = IDLE;
		return;
	}
	*request = REQUEST_NULL;
	if (r->role == ONCE) {
		r->state = UNUSED, r->next_spent = LOAD(facts.spent);
		while (!__atomic_compare_exchange_n(&facts.spent, &r->next_spent, r->handle, 1, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {}
	}
}

static int early_Wait(int *request, MPI_Status *status) {
	switch (request && may_enter() ? state_of(*request) : UNUSED) {
	case IDLE:
		return empty_status(status_at(status, 0)), 1;
	case SUCCEEDED:
		return finish(request, status_at(status, 0)), 1;
	}
	return 0;
}

static int early_Waitall(int n, int *requests, MPI_Status *statuses) {
	if (!requests || n < 0 || !may_enter())
		return 0;
	for (int i = 0; i < n; i++) {
		int state = state_of(requests[i]);
		if (state != IDLE && state != SUCCEEDED)
			return 0;
	}
	for (int i = 0; i < n; i++) {
		MPI_Status *status = status_at(statuses, i);
		if (!early_Wait(requests + i, status))
			return 0; // it is in the array twice
		if (status)
			status->code = 0;
	}
	return 1;
}

// Like MPICH's, it looks no further than the first request that is complete.
static int early_Waitany(int n, int *requests, int *index, MPI_Status *status) {
	if (!requests || !index || !may_enter())
		return 0;
	for (int i = 0; i < n; i++) {
		int state = state_of(requests[i]);
		if (state == SUCCEEDED)
			return finish(requests + i, status_at(status, 0)), give(index, i);
		if (state != IDLE && state != PENDING)
			break;
	}
	return 0;
}

static int early_Test(int *request, int *done, MPI_Status *status) { return done && early_Wait(request, status) && give(done, 1); }

static int early_Testall(int n, int *requests, int *done, MPI_Status *statuses) {
	return done && early_Waitall(n, requests, statuses) && give(done, 1);
}

static int early_Testany(int n, int *requests, int *index, int *done, MPI_Status *status) {
	return done && early_Waitany(n, requests, index, status) && give(done, 1);
}
