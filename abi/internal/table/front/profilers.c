// Profilers that the program is linked with as shared libraries.
//
// A preloaded library comes before them, and would hide their MPI_ functions. So each of
// ours passes the call on to such a profiler's, or else to its own PMPI_ function.

struct route {
	const char *pmpi_name;
	void *to;
};

// The linker gathers every ROUTED_ENTRY's route between these two.
extern struct route __start_routes[] __attribute__((visibility("hidden"))), __stop_routes[] __attribute__((visibility("hidden")));

// A profiler gets the PMPI_ function from a library that it needs. Another MPI has its own, and a serial stub has none.
static int is_profilers(void *function, const char *pmpi_name) {
	Dl_info has_function, has_pmpi;
	void *library = function && dladdr(function, &has_function) ? dlopen(has_function.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
	if (!library)
		return 0;
	void *found = dlsym(library, pmpi_name);
	dlclose(library);
	return found && dladdr(found, &has_pmpi) && has_pmpi.dli_fbase != has_function.dli_fbase;
}

// Ordering rule: routed is stored after the routes. Threads that search at once store the same.
static int routed;

__attribute__((noinline)) static void find_profilers(void) {
	for (struct route *r = __start_routes; r < __stop_routes; r++) {
		void *next = dlsym(RTLD_NEXT, r->pmpi_name + 1);
		if (is_profilers(next, r->pmpi_name))
			STORE(r->to, next);
	}
	dlerror(); // the failed searches are not the program's
	STORE(routed, 1);
}

#define ROUTED_ENTRY(name, body, parameters, arguments) \
	static struct route route_##name __attribute__((used, section("routes"), aligned(8))) = {"P" #name}; \
	__attribute__((weak)) int name parameters { \
		if (__builtin_expect(!LOAD(routed), 0)) \
			find_profilers(); \
		int (*to) parameters = LOAD(route_##name.to); \
		return __builtin_expect(!to, 1) ? body arguments : to arguments; \
	} \
	int P##name parameters __attribute__((alias(#body)));
