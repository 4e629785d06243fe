// The calls that need more than a translation of each argument: above all those that take functions of the program's,
// which must get its handles and statuses. adapted_X stands in for own_MPI_X, and its arguments are the core's.

// Programs compare the answer with their header's, and take it for a promise of that version's constants.
static int adapted_Get_version(int *major, int *minor) {
	int code = own_MPI_Get_version(major, minor);
	if (!code)
		*major = THEIR_VERSION, *minor = THEIR_SUBVERSION;
	return code;
}

static int adapted_Abi_get_version(int *major, int *minor) {
	int code = own_MPI_Abi_get_version(major, minor);
	if (!code)
		*major = THEIR_ABI_VERSION, *minor = THEIR_ABI_SUBVERSION;
	return code;
}

static int adapted_Error_string(int code, char *text, int *length) {
	return own_MPI_Error_string(code > 0 && code <= CLASS_MASK && latest_code[code] ? latest_code[code] : code, text, length);
}

// The public fields of a status hold the program's values, and never reach the core.
#define STATUS_FIELD(name, field) \
	static int their_MPI_Status_get_##name(struct their_status *s, int *to) { \
		return s && to ? (*to = s->field, 0) : out_code(own_MPI_Status_get_##name(s ? &(MPI_Status){0} : NULL, to)); \
	} \
	static int their_MPI_Status_set_##name(struct their_status *s, int value) { \
		return s ? (s->field = value, 0) : out_code(own_MPI_Status_set_##name(NULL, value)); \
	}

STATUS_FIELD(source, source) STATUS_FIELD(tag, tag) STATUS_FIELD(error, code)

// Datatypes

// The last integers of these two constructors are constants.
static void out_contents(int type, int *ints) {
	long count, others;
	int combiner;
	own_MPI_Type_get_envelope_c(type, &count, &others, &others, &others, &combiner);
	if (combiner == CORE_COMBINER_SUBARRAY || combiner == CORE_COMBINER_DARRAY)
		ints[count - 1] = out_order(ints[count - 1]);
	if (combiner != CORE_COMBINER_DARRAY)
		return;
	int n = ints[2], *distributions = ints + count - 1 - 3 * n, *dargs = distributions + n;
	for (int i = 0; i < n; i++)
		distributions[i] = out_distribution(distributions[i]), dargs[i] = out_darg(dargs[i]);
}

static int adapted_Type_get_contents(int type, int ni, int na, int nt, int *ints, long *addresses, int *types) {
	int code = own_MPI_Type_get_contents(type, ni, na, nt, ints, addresses, types);
	if (!code && ints && ni > 1)
		out_contents(type, ints);
	return code;
}

static int adapted_Type_get_contents_c(int type, long ni, long na, long nc, long nt, int *ints, long *addresses, long *counts, int *types) {
	int code = own_MPI_Type_get_contents_c(type, ni, na, nc, nt, ints, addresses, counts, types);
	if (!code && ints && ni > 1)
		out_contents(type, ints);
	return code;
}

// Operators

// The low half of the count serves an operator that takes an int.
static void reduce(void *in, void *inout, long count, int type, void (*fn)(void *, void *, long *, word *)) {
	fn(in, inout, &count, &(word){out_handle(type)});
}

static int adapted_Op_create(void *fn, int commutes, int *op) {
	return fn && op ? own_MPIX_Op_create_x(reduce, NULL, commutes, fn, op) : own_MPI_Op_create(fn, commutes, op);
}

static int adapted_Op_create_c(void *fn, int commutes, int *op) { return adapted_Op_create(fn, commutes, op); }

// Error handlers

static void handle_error(word object, int code, void (*fn)(word *, int *, ...)) { fn(&(word){out_handle(object)}, &(int){out_code(code)}); }

#define HANDLER_MAKER(name, kind) \
	static int adapted_##name(void *fn, int *handler) { \
		return fn && handler ? own_MPIX_##kind##_create_errhandler_x(handle_error, NULL, fn, handler) : own_MPI_##name(fn, handler); \
	}

HANDLER_MAKER(Comm_create_errhandler, Comm) HANDLER_MAKER(Errhandler_create, Comm) HANDLER_MAKER(Win_create_errhandler, Win)
HANDLER_MAKER(File_create_errhandler, File) HANDLER_MAKER(Session_create_errhandler, Session)

// Attributes

// Like the core's record of a key, this one lasts: attributes may outlive MPI_Comm_free_keyval.
struct keyval {
	int (*copy)(word, int, void *, void *, void **, int *);
	int (*delete)(word, int, void *, void *);
	void *extra;
};

enum { DUP_FN = 1 }; // the standard's MPI_COMM_DUP_FN and its kin

static int copy_attribute(int object, int key, struct keyval *k, void *value, void **copy, int *keep) {
	if ((word)k->copy == DUP_FN)
		return *copy = value, *keep = 1, 0;
	return in_code(k->copy(out_handle(object), key, k->extra, value, copy, keep));
}

static int delete_attribute(int object, int key, void *value, struct keyval *k) {
	return in_code(k->delete(out_handle(object), key, value, k->extra));
}

#define KEYVAL_MAKER(name) \
	static int adapted_##name(void *copy, void *delete, int *key, void *extra) { \
		struct keyval *k = key ? allocate(sizeof *k) : NULL; \
		if (k) \
			*k = (struct keyval){copy, delete, extra}; \
		return own_MPI_##name(copy ? copy_attribute : NULL, delete ? delete_attribute : NULL, key, k); \
	}

KEYVAL_MAKER(Comm_create_keyval) KEYVAL_MAKER(Keyval_create) KEYVAL_MAKER(Type_create_keyval) KEYVAL_MAKER(Win_create_keyval)

// out_attribute points the program at its own value of a predefined attribute that is a constant.
static void out_attribute(int key, const int **value) {
	static const int lasting[] = {
		THEIR_ANY_SOURCE, THEIR_PROC_NULL, THEIR_WIN_UNIFIED, THEIR_WIN_SEPARATE,
		THEIR_WIN_FLAVOR_CREATE, THEIR_WIN_FLAVOR_ALLOCATE, THEIR_WIN_FLAVOR_DYNAMIC, THEIR_WIN_FLAVOR_SHARED,
	};
	int (*out)(int) = key == CORE_HOST || key == CORE_IO ? out_rank :
		key == CORE_WIN_CREATE_FLAVOR ? out_flavor : key == CORE_WIN_MODEL ? out_model : NULL;
	for (size_t i = 0; out && i < sizeof lasting / sizeof *lasting; i++)
		if (lasting[i] == out(**value))
			*value = &lasting[i], out = NULL;
}

#define ATTRIBUTE_GETTER(name) \
	static int adapted_##name(int object, int key, void *value, int *found) { \
		int code = own_MPI_##name(object, key, value, found); \
		if (key > 0 && !code && *found) \
			out_attribute(key, value); \
		return code; \
	}

ATTRIBUTE_GETTER(Comm_get_attr) ATTRIBUTE_GETTER(Attr_get) ATTRIBUTE_GETTER(Win_get_attr)

// Generalized requests

struct generalized {
	int (*query)(void *, struct their_status *);
	int (*free)(void *);
	int (*cancel)(void *, int);
	void *extra;
};

static int query_generalized(struct generalized *g, MPI_Status *s) {
	struct their_status theirs = {THEIR_ANY_SOURCE, THEIR_ANY_TAG};
	int code = g->query(g->extra, &theirs);
	in_length(s, &theirs);
	s->source = in_rank(theirs.source), s->tag = in_tag(theirs.tag);
	return in_code(code);
}

static int free_generalized(struct generalized *g) {
	int code = g->free(g->extra);
	free(g);
	return in_code(code);
}

static int cancel_generalized(struct generalized *g, int complete) { return in_code(g->cancel(g->extra, complete)); }

static int adapted_Grequest_start(void *query, void *release, void *cancel, void *extra, int *request) {
	if (!query || !release || !cancel)
		return own_MPI_Grequest_start(query, release, cancel, extra, request);
	struct generalized *g = allocate(sizeof *g);
	*g = (struct generalized){query, release, cancel, extra};
	int code = own_MPI_Grequest_start(query_generalized, free_generalized, cancel_generalized, g, request);
	if (code)
		free(g);
	return code;
}

// Data representations

typedef int conversion(void *, word, long, void *, long, void *);

struct datarep {
	conversion *read, *write;
	int (*extent)(word, long *, void *);
	void *state;
};

static int convert_from_file(void *memory, int type, long count, void *file, long position, struct datarep *d) {
	return d->read(memory, out_handle(type), count, file, position, d->state);
}

static int convert_to_file(void *memory, int type, long count, void *file, long position, struct datarep *d) {
	return d->write(memory, out_handle(type), count, file, position, d->state);
}

static int extent_in_file(int type, long *extent, struct datarep *d) { return d->extent(out_handle(type), extent, d->state); }

static int adapted_Register_datarep(char *name, void *read, void *write, void *extent, void *state) {
	struct datarep *d = allocate(sizeof *d);
	*d = (struct datarep){read, write, extent, state};
	int code = own_MPI_Register_datarep(name, read ? convert_from_file : NULL, write ? convert_to_file : NULL, extent ? extent_in_file : NULL, d);
	if (code)
		free(d);
	return code;
}

static int adapted_Register_datarep_c(char *name, void *read, void *write, void *extent, void *state) {
	return adapted_Register_datarep(name, read, write, extent, state);
}
