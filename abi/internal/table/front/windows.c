// Puts, gets and flushes on a part of a window that is mapped here and locked. cmpi/parts.go has the rules.

static inline struct part_facts *open_part(int win, int rank) {
	struct part_facts *p = &facts.parts[(index_of(win) * PART_SPREAD + rank) % PART_PLACES];
	return may_enter() && win && LOAD(p->key) == ((uint64_t)win << 32 | (uint32_t)rank) && LOAD(*p->locked) && !LOAD(*p->broken) ? p : NULL;
}

enum { MOST_BYTES = 4 << 20 }; // so that those of TALLY_CALLS fit half a tally

static inline int transfer(enum direction way, void *buffer, long count, int type, int rank, long disp, long far_count, int far_type, int win) {
	struct part_facts *p = open_part(win, rank);
	struct type_facts *t = find_type(type);
	if (!p || !t || !t->dense || far_type != type || far_count != count || count < 1 || count > MOST_BYTES || (word)buffer < FIRST_PAGE)
		return 0;
	long bytes = count * t->size, offset;
	if (!bytes || bytes > MOST_BYTES || disp < 0 || __builtin_mul_overflow(disp, p->unit, &offset) || offset > p->size - bytes ||
		(uint32_t)LOAD(p->tallies[way]) >= TALLY_CALLS)
		return 0;
	__atomic_fetch_add(&p->tallies[way], bytes << 32 | 1, __ATOMIC_RELAXED);
	self.copying = 1;
	way == PUT ? memmove(p->memory + offset, buffer, bytes) : memmove(buffer, p->memory + offset, bytes);
	self.copying = 0;
	return 1;
}

#define early_Put(...) transfer(PUT, __VA_ARGS__)
#define early_Get(...) transfer(GET, __VA_ARGS__)

static int early_Win_flush(int rank, int win) { return open_part(win, rank) && (__atomic_thread_fence(__ATOMIC_SEQ_CST), 1); }

// A local flush promises nothing of what the target sees, so it need not wait for stores.
static int early_Win_flush_local(int rank, int win) { return open_part(win, rank) && (__atomic_thread_fence(__ATOMIC_ACQ_REL), 1); }

static int early_Win_flush_local_all(int win) {
	struct part_facts *p = open_part(win, 0);
	return p && p->whole && (__atomic_thread_fence(__ATOMIC_ACQ_REL), 1);
}

static int early_Win_flush_all(int win) { return early_Win_flush_local_all(win) && (__atomic_thread_fence(__ATOMIC_SEQ_CST), 1); }
