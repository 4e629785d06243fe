// A libfabric with the providers verbs, efa and cxi, made of the real library's tcp on loopback.
// Each asks for what its card asks for, and the process aborts on any breach. A call
// that is not here is a null pointer.
//
// STANDIN_CONCEAL names one demand that is enforced but not asked for, to show that its check works.

#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <rdma/fabric.h>
#include <rdma/fi_atomic.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_rma.h>

static const struct model {
	const char *name;
	uint64_t mode;
	int mr_mode;
	size_t key_size, inject, queue, largest;
	bool has_fd, reorders, hides_failures;
} models[] = {
	{"verbs;ofi_rxm", FI_CONTEXT, FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY, 8, 64, 8, 1 << 30, .has_fd = true},
	{"efa", FI_CONTEXT2, FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY, 8, 16, 16, 1 << 20, .reorders = true, .hides_failures = true},
	{"cxi", 0, FI_MR_ENDPOINT | FI_MR_ALLOCATED, 4, 32, 4, 1 << 30, .has_fd = true},
};

enum { retirement = 4 };

// card is a fabric with one object of each kind, and the real ones behind them.
typedef struct {
	const struct model *model;
	struct fid_fabric fabric, *real_fabric;
	struct fid_domain domain, *real_domain;
	struct fid_cq cq, *real_cq;
	struct fid_ep ep, *real_ep;
	atomic_flag entered;
	bool enabled;
	size_t regions, bound, closes, calls, pending[2];
	uint64_t last_key;
	struct operation *operations;
	struct region *cache;
	char *retired[retirement]; // pages from which tcp may still be sending to a peer that is lost
} card;

// region is never freed, so that a use after its end shows.
typedef struct region {
	struct fid_mr mr, *real;
	card *card;
	char *memory;
	char *pages; // what the card reads: for memory that peers may only read, as it was when it was registered
	size_t length;
	uint64_t access, key;
	bool bound, enabled, closed;
	struct region *next;
} region;

enum queue { transmit, receive };

typedef struct operation {
	void *context;
	region *region;
	enum queue queue;
	struct operation *next;
} operation;

#define REQUIRE(condition, text) \
	if (!(condition)) { \
		fprintf(stderr, "libfabric stand-in: %s: %s\n", __func__, text); \
		abort(); \
	}

static void leave(card **c) { atomic_flag_clear(&(*c)->entered); }

// ENTER declares c, and holds the domain until the function returns.
#define ENTER(the_card) \
	card *c __attribute__((cleanup(leave))) = the_card; \
	REQUIRE(!atomic_flag_test_and_set(&c->entered), "two threads are in one domain")
#define CARD(object, field) container_of((void *)(object), card, field)

static bool conceals(const char *demand) {
	const char *concealed = getenv("STANDIN_CONCEAL");
	return concealed && !strcmp(concealed, demand);
}

// The real library.

static void *real;
static struct fi_info *tcp;
static bool caches;

#define REAL(function) ((__typeof__(function) *)dlsym(real, #function))

__attribute__((constructor)) static void load(void) {
	REQUIRE(real = dlopen("libfabric.so.1", RTLD_LAZY | RTLD_DEEPBIND), dlerror()); // also if this one is preloaded
}

static void find_tcp(void) {
	const char *monitor = getenv("FI_MR_CACHE_MONITOR");
	caches = !monitor || !strcmp(monitor, "memhooks") || conceals("cache");
	struct fi_info *hints = fi_dupinfo(NULL);
	hints->caps = FI_MSG | FI_RMA | FI_ATOMIC;
	hints->ep_attr->type = FI_EP_RDM;
	hints->fabric_attr->prov_name = strdup("tcp;ofi_rxm");
	REQUIRE(REAL(fi_getinfo)(FI_VERSION(1, 9), "127.0.0.1", NULL, FI_SOURCE, hints, &tcp) == 0, "there is no tcp provider");
}

uint32_t fi_version(void) { return REAL(fi_version)(); }
const char *fi_strerror(int code) { return REAL(fi_strerror)(code); }
struct fi_info *fi_dupinfo(const struct fi_info *info) { return REAL(fi_dupinfo)(info); }
void fi_freeinfo(struct fi_info *info) { REAL(fi_freeinfo)(info); }

int fi_getinfo(uint32_t version, const char *node, const char *service, uint64_t flags, const struct fi_info *hints, struct fi_info **list) {
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, find_tcp);
	*list = NULL;
	for (const struct model *m = models; m < models + sizeof models / sizeof *models; m++) {
		if (m->mode & ~hints->mode || m->mr_mode & ~hints->domain_attr->mr_mode || hints->ep_attr->type != FI_EP_RDM) {
			continue;
		}
		struct fi_info *info = fi_dupinfo(tcp);
		free(info->fabric_attr->prov_name);
		info->fabric_attr->prov_name = strdup(m->name);
		info->caps &= hints->caps | ~FI_ATOMIC;
		info->mode = m->mode;
		info->domain_attr->mr_mode = m->mr_mode & ~(conceals("local") * FI_MR_LOCAL | conceals("endpoint") * FI_MR_ENDPOINT |
		                                            conceals("address") * FI_MR_VIRT_ADDR);
		info->domain_attr->mr_key_size = m->key_size;
		info->tx_attr->inject_size = conceals("inject") ? 4096 : m->inject;
		info->tx_attr->size = m->queue;
		info->rx_attr->size = 2 * m->queue; // more than it will take, as when a queue is shared
		info->ep_attr->max_msg_size = m->largest;
		info->next = *list;
		*list = info;
	}
	return *list ? 0 : -FI_ENODATA;
}

// Registration.

static bool asks(card *c, int mr_mode) { return c->model->mr_mode & mr_mode; }

// pages_of stands for pinning. A cache that is not told of a change of pages gives the old ones.
static char *pages_of(region *r) {
	if (r->access != FI_REMOTE_READ) {
		return r->memory;
	}
	for (region *old = r->card->cache; old; old = old->next) {
		if (old->memory == r->memory && old->length == r->length) {
			return old->pages;
		}
	}
	if (caches) {
		r->next = r->card->cache;
		r->card->cache = r;
	}
	return memcpy(malloc(r->length), r->memory, r->length);
}

// A provider's key has the real one in its lower half, and in the upper what makes an address an offset.
static int enable(region *r) {
	r->enabled = true;
	r->pages = pages_of(r);
	r->mr.key = asks(r->card, FI_MR_PROV_KEY) ? (uintptr_t)r->memory << 32 | r->key : r->key;
	if (r->access & (FI_REMOTE_READ | FI_REMOTE_WRITE)) { // tcp needs no other, and release 2.6 refuses a second
		REQUIRE(fi_mr_reg(r->card->real_domain, r->pages, r->length, r->access, 0, r->key, 0, &r->real, NULL) == 0, "the key is in use");
	}
	return 0;
}

static struct fi_rma_iov translate(card *c, uint64_t address, size_t length, uint64_t key) {
	if (asks(c, FI_MR_VIRT_ADDR)) {
		REQUIRE(address >= 1 << 16, "the remote address is an offset, and not a virtual address");
		return (struct fi_rma_iov){(uint32_t)(address - (key >> 32)), length, (uint32_t)key};
	}
	REQUIRE(address < UINT32_MAX, "the remote address is a virtual address, and not an offset");
	return (struct fi_rma_iov){address, length, key};
}

static int region_bind(fid_t fid, fid_t to, uint64_t flags) {
	region *r = (region *)fid;
	ENTER(r->card);
	REQUIRE(asks(c, FI_MR_ENDPOINT) && to == &c->ep.fid && c->enabled && !r->bound, "the region cannot be bound to that");
	r->bound = true;
	c->bound++;
	return 0;
}

static int region_control(fid_t fid, int command, void *argument) {
	region *r = (region *)fid;
	ENTER(r->card);
	REQUIRE(command == FI_ENABLE && r->bound && !r->enabled, "only a region that has just been bound can be enabled");
	return enable(r);
}

static int region_close(fid_t fid) {
	region *r = (region *)fid;
	ENTER(r->card);
	REQUIRE(!r->closed, "the region is closed twice");
	REQUIRE(r->enabled, "the region was never bound to the endpoint and enabled");
	r->closed = true;
	c->regions--;
	c->bound -= r->bound;
	int code = r->real ? fi_close(&r->real->fid) : 0;
	if (r->pages != r->memory && !caches) {
		free(c->retired[c->closes % retirement]);
		c->retired[c->closes++ % retirement] = r->pages;
	}
	return code;
}

static int region_open(fid_t domain, const void *memory, size_t length, uint64_t access, uint64_t offset, uint64_t key, uint64_t flags,
                       struct fid_mr **mr, void *context) {
	static struct fi_ops calls = {sizeof calls, region_close, region_bind, region_control};
	ENTER(CARD(domain, domain));
	REQUIRE(asks(c, FI_MR_PROV_KEY) || key >> 8 * c->model->key_size == 0, "the key is too long");
	region *r = malloc(sizeof *r);
	*r = (region){
		{{FI_CLASS_MR, context, &calls}, r, FI_KEY_NOTAVAIL}, .card = c, .memory = (char *)memory, .length = length, .access = access,
		.key = asks(c, FI_MR_PROV_KEY) ? c->last_key += 7 : key,
	};
	*mr = &r->mr;
	c->regions++;
	return asks(c, FI_MR_ENDPOINT) ? 0 : enable(r);
}

static void check_local(card *c, const void *memory, size_t length, region *r, uint64_t access) {
	REQUIRE(length <= c->model->largest, "the transfer is too long");
	if (asks(c, FI_MR_LOCAL) || r) {
		REQUIRE(r && r->enabled && !r->closed, "local memory is not registered");
		REQUIRE((char *)memory >= r->memory && (char *)memory + length <= r->memory + r->length, "local memory lies outside its region");
		REQUIRE(r->access & access, "local memory is not registered for this access");
	}
}

// Operations.

enum { scribble = 0xc3 };

static size_t context_size(card *c) {
	return c->model->mode & FI_CONTEXT2 ? sizeof(struct fi_context2) : c->model->mode & FI_CONTEXT ? sizeof(struct fi_context) : 0;
}

static bool is_full(card *c, enum queue q) { return ++c->calls % 13 == 0 || c->pending[q] == c->model->queue; }

static operation *begin(card *c, enum queue q, void *context, region *r) {
	REQUIRE(context, "there is no context");
	for (operation *o = c->operations; o; o = o->next) {
		REQUIRE(o->context != context, "the context is in use");
	}
	memset(context, scribble, context_size(c));
	operation *o = malloc(sizeof *o);
	*o = (operation){context, r, q, c->operations};
	c->pending[q]++;
	return c->operations = o;
}

// end returns the user's context, or NULL for what is no operation.
static void *end(card *c, operation *o, bool succeeded) {
	operation **link = &c->operations;
	while (*link && *link != o) {
		link = &(*link)->next;
	}
	if (!*link) {
		return NULL;
	}
	unsigned char *context = o->context;
	for (size_t i = 0; i < context_size(c); i++) {
		REQUIRE(context[i] == scribble, "the context was written while it was the provider's");
	}
	REQUIRE(!succeeded || !o->region || !o->region->closed, "local memory was deregistered during its operation");
	c->pending[o->queue]--;
	*link = o->next;
	free(o);
	return context;
}

// START returns what a call of the real library does, in which o is the context.
#define START(queue, descriptor, call) \
	if (is_full(c, queue)) { \
		return -FI_EAGAIN; \
	} \
	operation *o = begin(c, queue, context, descriptor); \
	ssize_t code = call; \
	if (code != 0) { \
		end(c, o, false); \
	} \
	return code

static ssize_t do_receive(struct fid_ep *ep, void *memory, size_t length, void *descriptor, fi_addr_t peer, void *context) {
	ENTER(CARD(ep, ep));
	check_local(c, memory, length, descriptor, FI_RECV);
	START(receive, descriptor, fi_recv(c->real_ep, memory, length, NULL, peer, o));
}

static ssize_t do_send(struct fid_ep *ep, const void *memory, size_t length, void *descriptor, fi_addr_t peer, void *context) {
	ENTER(CARD(ep, ep));
	check_local(c, memory, length, descriptor, FI_SEND);
	START(transmit, descriptor, fi_send(c->real_ep, memory, length, NULL, peer, o));
}

static ssize_t do_inject(struct fid_ep *ep, const void *memory, size_t length, fi_addr_t peer) {
	ENTER(CARD(ep, ep));
	REQUIRE(length <= c->model->inject, "the message is too long to inject");
	return is_full(c, transmit) ? -FI_EAGAIN : fi_inject(c->real_ep, memory, length, peer);
}

static ssize_t do_read(struct fid_ep *ep, void *memory, size_t length, void *descriptor, fi_addr_t peer, uint64_t address, uint64_t key,
                       void *context) {
	ENTER(CARD(ep, ep));
	check_local(c, memory, length, descriptor, FI_READ);
	struct fi_rma_iov at = translate(c, address, length, key);
	START(transmit, descriptor, fi_read(c->real_ep, memory, length, NULL, peer, at.addr, at.key, o));
}

static ssize_t do_write(struct fid_ep *ep, const struct fi_msg_rma *m, uint64_t flags) {
	ENTER(CARD(ep, ep));
	void *context = m->context;
	check_local(c, m->msg_iov->iov_base, m->msg_iov->iov_len, *m->desc, FI_WRITE);
	struct fi_rma_iov at = translate(c, m->rma_iov->addr, m->rma_iov->len, m->rma_iov->key);
	START(transmit, *m->desc, fi_writemsg(c->real_ep, (&(struct fi_msg_rma){m->msg_iov, NULL, 1, m->addr, &at, 1, o}), flags));
}

static ssize_t do_compare(struct fid_ep *ep, const void *operand, size_t count, void *descriptor, const void *compare, void *compare_descriptor,
                          void *result, void *result_descriptor, fi_addr_t peer, uint64_t address, uint64_t key, enum fi_datatype type,
                          enum fi_op op, void *context) {
	ENTER(CARD(ep, ep));
	size_t width = type == FI_UINT32 ? 4 : 8;
	check_local(c, operand, width, descriptor, FI_WRITE);
	check_local(c, result, width, result_descriptor, FI_READ);
	if (compare) {
		check_local(c, compare, width, compare_descriptor, FI_WRITE);
	}
	struct fi_rma_iov at = translate(c, address, width, key);
	START(transmit, descriptor,
	      compare ? fi_compare_atomic(c->real_ep, operand, count, NULL, compare, NULL, result, NULL, peer, at.addr, at.key, type, op, o)
	              : fi_fetch_atomic(c->real_ep, operand, count, NULL, result, NULL, peer, at.addr, at.key, type, op, o));
}

static ssize_t do_fetch(struct fid_ep *ep, const void *operand, size_t count, void *descriptor, void *result, void *result_descriptor,
                        fi_addr_t peer, uint64_t address, uint64_t key, enum fi_datatype type, enum fi_op op, void *context) {
	return do_compare(ep, operand, count, descriptor, NULL, NULL, result, result_descriptor, peer, address, key, type, op, context);
}

static int has_atomic(struct fid_ep *ep, enum fi_datatype type, enum fi_op op, size_t *count) {
	return (op == FI_CSWAP ? fi_compare_atomicvalid : fi_fetch_atomicvalid)(CARD(ep, ep)->real_ep, type, op, count);
}

// The queue of completions.

static ssize_t queue_read(struct fid_cq *cq, void *memory, size_t most) {
	ENTER(CARD(cq, cq));
	struct fi_cq_msg_entry found[most], *entries = memory;
	ssize_t count = fi_cq_read(c->real_cq, found, most);
	if (count == -FI_EAVAIL && c->model->hides_failures) {
		struct fi_cq_err_entry failure[2] = {0};
		fi_cq_readerr(c->real_cq, failure, 0);
		end(c, failure->op_context, false);
		return -FI_EAGAIN;
	}
	for (ssize_t i = 0; i < count; i++) {
		entries[i] = found[c->model->reorders ? count - 1 - i : i];
		entries[i].op_context = end(c, entries[i].op_context, true);
	}
	return count;
}

static ssize_t queue_read_failure(struct fid_cq *cq, struct fi_cq_err_entry *entry, uint64_t flags) {
	ENTER(CARD(cq, cq));
	ssize_t count = fi_cq_readerr(c->real_cq, entry, flags);
	if (count > 0) {
		entry->op_context = end(c, entry->op_context, false);
	}
	return count;
}

static const char *queue_explain(struct fid_cq *cq, int code, const void *data, char *text, size_t length) {
	return fi_cq_strerror(CARD(cq, cq)->real_cq, code, data, text, length);
}

static int queue_control(fid_t cq, int command, void *argument) { return fi_control(&CARD(cq, cq)->real_cq->fid, command, argument); }
static int queue_close(fid_t cq) { return fi_close(&CARD(cq, cq)->real_cq->fid); }

static int queue_open(struct fid_domain *domain, struct fi_cq_attr *attr, struct fid_cq **cq, void *context) {
	static struct fi_ops calls = {sizeof calls, queue_close, .control = queue_control};
	static struct fi_ops_cq reads = {sizeof reads, .read = queue_read, .readerr = queue_read_failure, .strerror = queue_explain};
	card *c = CARD(domain, domain);
	if (attr->wait_obj != FI_WAIT_NONE && !c->model->has_fd) {
		return -FI_ENOSYS;
	}
	c->cq = (struct fid_cq){{FI_CLASS_CQ, context, &calls}, &reads};
	*cq = &c->cq;
	return fi_cq_open(c->real_domain, &(struct fi_cq_attr){.format = attr->format, .wait_obj = attr->wait_obj}, &c->real_cq, NULL);
}

static int try_wait(struct fid_fabric *fabric, fid_t *queues, int count) {
	ENTER(CARD(fabric, fabric));
	return fi_trywait(c->real_fabric, &(fid_t){&c->real_cq->fid}, 1);
}

// The endpoint, the domain and the fabric.

static int endpoint_bind(fid_t ep, fid_t to, uint64_t flags) {
	card *c = CARD(ep, ep);
	return fi_ep_bind(c->real_ep, to == &c->cq.fid ? &c->real_cq->fid : to, flags);
}

static int endpoint_enable(fid_t ep, int command, void *argument) {
	card *c = CARD(ep, ep);
	c->enabled = true;
	return fi_control(&c->real_ep->fid, command, argument);
}

static int endpoint_name(fid_t ep, void *name, size_t *length) { return fi_getname(&CARD(ep, ep)->real_ep->fid, name, length); }

static int endpoint_close(fid_t ep) {
	ENTER(CARD(ep, ep));
	if (c->bound > 0) {
		return -FI_EBUSY;
	}
	int code = fi_close(&c->real_ep->fid);
	c->real_ep = NULL;
	return code;
}

static int endpoint_open(struct fid_domain *domain, struct fi_info *info, struct fid_ep **ep, void *context) {
	static struct fi_ops calls = {sizeof calls, endpoint_close, endpoint_bind, endpoint_enable};
	static struct fi_ops_cm names = {sizeof names, .getname = endpoint_name};
	static struct fi_ops_msg messages = {sizeof messages, .recv = do_receive, .send = do_send, .inject = do_inject};
	static struct fi_ops_rma accesses = {sizeof accesses, .read = do_read, .writemsg = do_write};
	static struct fi_ops_atomic atomics = {
		sizeof atomics, .readwrite = do_fetch, .compwrite = do_compare, .readwritevalid = has_atomic, .compwritevalid = has_atomic,
	};
	card *c = CARD(domain, domain);
	c->ep = (struct fid_ep){{FI_CLASS_EP, context, &calls}, .cm = &names, .msg = &messages, .rma = &accesses};
	c->ep.atomic = info->caps & FI_ATOMIC ? &atomics : NULL;
	*ep = &c->ep;
	return fi_endpoint(c->real_domain, tcp, &c->real_ep, NULL);
}

static int table_open(struct fid_domain *domain, struct fi_av_attr *attr, struct fid_av **av, void *context) {
	return fi_av_open(CARD(domain, domain)->real_domain, attr, av, context);
}

static int domain_close(fid_t domain) {
	card *c = CARD(domain, domain);
	REQUIRE(c->regions == 0 && !c->real_ep, "a region or the endpoint is still open");
	return fi_close(&c->real_domain->fid);
}

static int domain_open(struct fid_fabric *fabric, struct fi_info *info, struct fid_domain **domain, void *context) {
	static struct fi_ops calls = {sizeof calls, domain_close};
	static struct fi_ops_domain objects = {sizeof objects, .av_open = table_open, .cq_open = queue_open, .endpoint = endpoint_open};
	static struct fi_ops_mr regions = {sizeof regions, .reg = region_open};
	card *c = CARD(fabric, fabric);
	c->domain = (struct fid_domain){{FI_CLASS_DOMAIN, context, &calls}, &objects, &regions};
	*domain = &c->domain;
	return fi_domain(c->real_fabric, tcp, &c->real_domain, NULL);
}

static int fabric_close(fid_t fabric) { return fi_close(&CARD(fabric, fabric)->real_fabric->fid); }

int fi_fabric(struct fi_fabric_attr *attr, struct fid_fabric **fabric, void *context) {
	static struct fi_ops calls = {sizeof calls, fabric_close};
	static struct fi_ops_fabric objects = {sizeof objects, .domain = domain_open, .trywait = try_wait};
	card *c = calloc(1, sizeof *c);
	for (c->model = models; strcmp(c->model->name, attr->prov_name) != 0;) {
		c->model++;
	}
	c->fabric = (struct fid_fabric){{FI_CLASS_FABRIC, context, &calls}, &objects};
	*fabric = &c->fabric;
	return REAL(fi_fabric)(tcp->fabric_attr, &c->real_fabric, NULL);
}
