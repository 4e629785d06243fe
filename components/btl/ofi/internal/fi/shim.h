// What cgo cannot say: calls through pointers, and the library's inline functions.
// Addresses travel as integers, since Go's collector must not see the provider's own.

#ifndef OMPI_GO_SHIM_H
#define OMPI_GO_SHIM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include <rdma/fabric.h>
#include <rdma/fi_atomic.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_rma.h>

// library has the few functions that are not reached through an object.
typedef struct {
	__typeof__(fi_version) *version;
	__typeof__(fi_dupinfo) *dupinfo;
	__typeof__(fi_freeinfo) *freeinfo;
	__typeof__(fi_getinfo) *getinfo;
	__typeof__(fi_fabric) *fabric;
	__typeof__(fi_strerror) *strerror;
} library;

// cell is the context of an operation. The provider may use the start of it.
typedef struct {
	struct fi_context2 provider;
	uint32_t number; // of its buffer
} cell;

enum { batch = 32 };

typedef struct {
	uint32_t number, length;
} completion;

typedef struct {
	struct fid_fabric *fabric;
	struct fid_domain *domain;
	struct fid_av *av;
	struct fid_cq *cq;
	struct fid_ep *ep;
	int fd; // of the queue, or -1

	// What the last read has found.
	completion completions[batch];
	uintptr_t failed; // a context
	int error;
	char detail[160];
} endpoint;

// transfer is the two sides of an access.
typedef struct {
	uintptr_t context, memory, descriptor;
	size_t length;
	uint64_t peer, address, key;
} transfer;

bool ofi_is_loaded(const char *path);
const char *ofi_load(const char *path, library *l);
uint32_t ofi_version(const library *l);
const char *ofi_strerror(const library *l, int code);
void ofi_save_signals(void);
void ofi_restore_signals(void);

int ofi_list(const library *l, uint64_t more_caps, struct fi_info **list);
void ofi_free_list(const library *l, struct fi_info *list);
int ofi_open(const library *l, struct fi_info *info, endpoint *e, const char **call);
int ofi_name(endpoint *e, void *name, size_t *length);
int ofi_insert(endpoint *e, const void *name, uint64_t *peer);
int ofi_close_ep(endpoint *e);
int ofi_close_rest(endpoint *e);

typedef struct {
	int error;
	uintptr_t mr, descriptor;
	uint64_t key;
} registration;

registration ofi_register(uintptr_t e, uintptr_t memory, size_t length, uint64_t access, uint64_t key, bool bind);
int ofi_deregister(uintptr_t mr);

int ofi_inject(uintptr_t e, uintptr_t memory, size_t length, uint64_t peer);
int ofi_send(uintptr_t e, uintptr_t memory, size_t length, uintptr_t descriptor, uint64_t peer, uintptr_t context);
int ofi_receive(uintptr_t e, uintptr_t memory, size_t length, uintptr_t descriptor, uintptr_t context);
int ofi_access(uintptr_t e, transfer t, bool write);
int ofi_atomic(uintptr_t e, transfer t, enum fi_op op);
bool ofi_has_atomic(uintptr_t e, enum fi_op op, size_t width);
int ofi_read(uintptr_t e);
bool ofi_may_sleep(uintptr_t e);

#endif
