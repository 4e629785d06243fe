//go:build libfabric && cgo

#include "shim.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#define TRY(function, ...) \
	if ((code = function(__VA_ARGS__)) != 0) { \
		*call = #function; \
		return code; \
	}

bool ofi_is_loaded(const char *path) { return dlopen(path, RTLD_LAZY | RTLD_NOLOAD) != NULL; }

const char *ofi_load(const char *path, library *l) {
	static char reason[512]; // dlerror's belongs to the thread
	void *handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
	if (handle && (l->version = dlsym(handle, "fi_version")) && (l->dupinfo = dlsym(handle, "fi_dupinfo")) &&
	    (l->freeinfo = dlsym(handle, "fi_freeinfo")) && (l->getinfo = dlsym(handle, "fi_getinfo")) &&
	    (l->fabric = dlsym(handle, "fi_fabric")) && (l->strerror = dlsym(handle, "fi_strerror"))) {
		return NULL;
	}
	snprintf(reason, sizeof reason, "%s", dlerror());
	return reason;
}

uint32_t ofi_version(const library *l) { return l->version(); }

const char *ofi_strerror(const library *l, int code) { return l->strerror(code); }

enum { standard_signals = 32 };

static struct sigaction saved[standard_signals];

void ofi_save_signals(void) {
	for (int s = 1; s < standard_signals; s++) {
		sigaction(s, NULL, &saved[s]);
	}
}

void ofi_restore_signals(void) {
	for (int s = 1; s < standard_signals; s++) {
		struct sigaction now;
		if (sigaction(s, NULL, &now) == 0 && now.sa_handler != saved[s].sa_handler) {
			sigaction(s, &saved[s], NULL);
		}
	}
}

int ofi_list(const library *l, uint64_t more_caps, struct fi_info **list) {
	struct fi_info *hints = l->dupinfo(NULL);
	if (!hints) {
		return -FI_ENOMEM;
	}
	hints->caps = FI_MSG | FI_RMA | more_caps;
	hints->mode = FI_CONTEXT | FI_CONTEXT2;
	hints->ep_attr->type = FI_EP_RDM;
	hints->domain_attr->threading = FI_THREAD_DOMAIN;
	hints->domain_attr->resource_mgmt = FI_RM_ENABLED;
	hints->domain_attr->mr_mode = FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY | FI_MR_ENDPOINT;
	int code = l->getinfo(FI_VERSION(1, 9), NULL, NULL, 0, hints, list);
	l->freeinfo(hints);
	return code;
}

void ofi_free_list(const library *l, struct fi_info *list) { l->freeinfo(list); }

// open_queue prefers one with a descriptor to sleep on.
static int open_queue(struct fi_info *info, endpoint *e) {
	struct fi_cq_attr attr = {.size = info->tx_attr->size + info->rx_attr->size, .format = FI_CQ_FORMAT_MSG, .wait_obj = FI_WAIT_FD};
	struct fid_cq *cq;
	int code = fi_cq_open(e->domain, &attr, &cq, NULL);
	if (code != 0 || fi_control(&cq->fid, FI_GETWAIT, &e->fd) != 0) {
		e->fd = -1;
	}
	if (code != 0) {
		attr.wait_obj = FI_WAIT_NONE;
		code = fi_cq_open(e->domain, &attr, &cq, NULL);
	}
	e->cq = code == 0 ? cq : NULL;
	return code;
}

int ofi_open(const library *l, struct fi_info *info, endpoint *e, const char **call) {
	__typeof__(fi_fabric) *fi_fabric = l->fabric;
	struct fi_av_attr av = {.type = info->domain_attr->av_type};
	endpoint made; // a call that fails may leave anything in its result
	int code;
	TRY(fi_fabric, info->fabric_attr, &made.fabric, NULL);
	TRY(fi_domain, e->fabric = made.fabric, info, &made.domain, NULL);
	TRY(fi_av_open, e->domain = made.domain, &av, &made.av, NULL);
	e->av = made.av;
	TRY(open_queue, info, e);
	TRY(fi_endpoint, e->domain, info, &made.ep, NULL);
	TRY(fi_ep_bind, e->ep = made.ep, &e->av->fid, 0);
	TRY(fi_ep_bind, e->ep, &e->cq->fid, FI_TRANSMIT | FI_RECV);
	TRY(fi_enable, e->ep);
	return 0;
}

int ofi_name(endpoint *e, void *name, size_t *length) { return fi_getname(&e->ep->fid, name, length); }

int ofi_insert(endpoint *e, const void *name, uint64_t *peer) {
	int count = fi_av_insert(e->av, name, 1, peer, 0, NULL);
	return count == 1 ? 0 : count < 0 ? count : -FI_EADDRNOTAVAIL;
}

int ofi_close_ep(endpoint *e) {
	int code = e->ep ? fi_close(&e->ep->fid) : 0;
	if (code == 0) {
		e->ep = NULL;
	}
	return code;
}

int ofi_close_rest(endpoint *e) {
	int code = ofi_close_ep(e);
	fid_t rest[] = {(fid_t)e->cq, (fid_t)e->av, (fid_t)e->domain, (fid_t)e->fabric};
	for (size_t i = 0; i < sizeof rest / sizeof *rest && code == 0; i++) {
		code = rest[i] ? fi_close(rest[i]) : 0;
	}
	return code;
}

registration ofi_register(uintptr_t handle, uintptr_t memory, size_t length, uint64_t access, uint64_t key, bool bind) {
	endpoint *e = (endpoint *)handle;
	struct fid_mr *mr;
	int code = fi_mr_reg(e->domain, (void *)memory, length, access, 0, key, 0, &mr, NULL);
	if (code == 0 && bind && ((code = fi_mr_bind(mr, &e->ep->fid, 0)) != 0 || (code = fi_mr_enable(mr)) != 0)) {
		fi_close(&mr->fid);
	}
	if (code != 0) {
		return (registration){.error = code};
	}
	return (registration){0, (uintptr_t)mr, (uintptr_t)fi_mr_desc(mr), fi_mr_key(mr)};
}

int ofi_deregister(uintptr_t mr) { return fi_close((fid_t)mr); }

static struct fid_ep *ep_of(uintptr_t handle) { return ((endpoint *)handle)->ep; }

int ofi_inject(uintptr_t e, uintptr_t memory, size_t length, uint64_t peer) { return fi_inject(ep_of(e), (void *)memory, length, peer); }

int ofi_send(uintptr_t e, uintptr_t memory, size_t length, uintptr_t descriptor, uint64_t peer, uintptr_t context) {
	return fi_send(ep_of(e), (void *)memory, length, (void *)descriptor, peer, (void *)context);
}

int ofi_receive(uintptr_t e, uintptr_t memory, size_t length, uintptr_t descriptor, uintptr_t context) {
	return fi_recv(ep_of(e), (void *)memory, length, (void *)descriptor, FI_ADDR_UNSPEC, (void *)context);
}

int ofi_access(uintptr_t e, transfer t, bool write) {
	void *descriptor = (void *)t.descriptor;
	if (!write) {
		return fi_read(ep_of(e), (void *)t.memory, t.length, descriptor, t.peer, t.address, t.key, (void *)t.context);
	}
	struct fi_msg_rma message = {
		.msg_iov = &(struct iovec){(void *)t.memory, t.length}, .desc = &descriptor, .iov_count = 1, .addr = t.peer,
		.rma_iov = &(struct fi_rma_iov){t.address, t.length, t.key}, .rma_iov_count = 1, .context = (void *)t.context,
	};
	return fi_writemsg(ep_of(e), &message, FI_COMPLETION | FI_DELIVERY_COMPLETE);
}

static enum fi_datatype integer(size_t width) { return width == 4 ? FI_UINT32 : FI_UINT64; }

// The memory of an atomic is three words: the old value, the operand, and what to compare with.
int ofi_atomic(uintptr_t e, transfer t, enum fi_op op) {
	uint64_t *words = (uint64_t *)t.memory;
	void *d = (void *)t.descriptor, *context = (void *)t.context;
	if (op == FI_CSWAP) {
		return fi_compare_atomic(ep_of(e), &words[1], 1, d, &words[2], d, words, d, t.peer, t.address, t.key, integer(t.length), op, context);
	}
	return fi_fetch_atomic(ep_of(e), &words[1], 1, d, words, d, t.peer, t.address, t.key, integer(t.length), op, context);
}

bool ofi_has_atomic(uintptr_t e, enum fi_op op, size_t width) {
	size_t count = 0;
	return (op == FI_CSWAP ? fi_compare_atomicvalid : fi_fetch_atomicvalid)(ep_of(e), integer(width), op, &count) == 0 && count > 0;
}

static int read_failure(endpoint *e) {
	struct {
		struct fi_cq_err_entry entry;
		char room[64]; // later releases have more fields
	} failure = {0};
	struct fi_cq_err_entry *f = &failure.entry;
	int code = fi_cq_readerr(e->cq, f, 0);
	if (code <= 0) {
		return code == -FI_EAGAIN ? 0 : code;
	}
	char text[sizeof e->detail] = "";
	const char *detail = f->prov_errno ? fi_cq_strerror(e->cq, f->prov_errno, f->err_data, text, sizeof text) : NULL;
	snprintf(e->detail, sizeof e->detail, "%s", detail ? detail : "");
	e->failed = (uintptr_t)f->op_context;
	e->error = f->err ? abs(f->err) : FI_EOTHER;
	return -FI_EAVAIL;
}

// ofi_read returns how many operations have succeeded, -FI_EAVAIL if one has failed, or the queue's own error.
int ofi_read(uintptr_t handle) {
	endpoint *e = (endpoint *)handle;
	struct fi_cq_msg_entry entries[batch];
	int count = fi_cq_read(e->cq, entries, batch), kept = 0;
	if (count < 0) {
		return count == -FI_EAGAIN || count == -FI_EINTR ? 0 : count == -FI_EAVAIL ? read_failure(e) : count;
	}
	for (int i = 0; i < count; i++) {
		if (entries[i].op_context) {
			e->completions[kept++] = (completion){((cell *)entries[i].op_context)->number, entries[i].len};
		}
	}
	return kept;
}

bool ofi_may_sleep(uintptr_t handle) {
	endpoint *e = (endpoint *)handle;
	return fi_trywait(e->fabric, &(fid_t){&e->cq->fid}, 1) != -FI_EAGAIN;
}
