// What cgo cannot say: unions, and integers that travel as pointers.

#include <portals4.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

// The reference library takes SIGCHLD over and reaps children, which breaks
// os/exec. Its handler also lacks SA_ONSTACK, which Go requires.
static inline int init_keeping_signals(void) {
	struct sigaction saved;
	sigaction(SIGCHLD, NULL, &saved);
	int code = PtlInit();
	sigaction(SIGCHLD, &saved, NULL);
	return code;
}

static inline ptl_process_t process(bool logical, uint32_t nid, uint32_t pid) {
	ptl_process_t p = {.phys = {0, 0}};
	if (logical) {
		p.rank = nid;
	} else {
		p.phys.nid = nid;
		p.phys.pid = pid;
	}
	return p;
}

static inline ptl_process_t any_process(bool logical) {
	return process(logical, logical ? PTL_RANK_ANY : PTL_NID_ANY, PTL_PID_ANY);
}

typedef struct {
	uint32_t nid, pid;
} name;

static inline name name_of(bool logical, ptl_process_t p) {
	return logical ? (name){p.rank, 0} : (name){p.phys.nid, p.phys.pid};
}

static inline int md_bind(ptl_handle_ni_t ni, void *start, ptl_size_t length, ptl_handle_eq_t eq, ptl_handle_md_t *handle) {
	ptl_md_t md = {.start = start, .length = length, .eq_handle = eq, .ct_handle = PTL_CT_NONE};
	return PtlMDBind(ni, &md, handle);
}

static inline int me_append(ptl_handle_ni_t ni, ptl_pt_index_t pt, ptl_me_t me, uintptr_t token, ptl_handle_me_t *handle) {
	me.ct_handle = PTL_CT_NONE;
	me.uid = PTL_UID_ANY;
	return PtlMEAppend(ni, pt, &me, PTL_PRIORITY_LIST, (void *)token, handle);
}

typedef struct {
	ptl_handle_md_t md;
	ptl_size_t offset, length, remote_offset;
	ptl_process_t target;
	ptl_pt_index_t pt;
	uint64_t match_bits, header_data;
	uintptr_t token;
} operation;

static inline int put(operation o) {
	return PtlPut(o.md, o.offset, o.length, PTL_ACK_REQ, o.target, o.pt, o.match_bits, o.remote_offset, (void *)o.token, o.header_data);
}

static inline int get(operation o) {
	return PtlGet(o.md, o.offset, o.length, o.target, o.pt, o.match_bits, o.remote_offset, (void *)o.token);
}

static inline int fetch_atomic(operation o, ptl_op_t op, uint64_t compare) {
	ptl_datatype_t type = o.length == 4 ? PTL_UINT32_T : PTL_UINT64_T;
	uint32_t narrow = compare;
	if (op == PTL_SWAP || op == PTL_CSWAP) {
		return PtlSwap(o.md, o.offset + o.length, o.md, o.offset, o.length, o.target, o.pt, o.match_bits, o.remote_offset,
			(void *)o.token, 0, o.length == 4 ? (void *)&narrow : &compare, op, type);
	}
	return PtlFetchAtomic(o.md, o.offset + o.length, o.md, o.offset, o.length, o.target, o.pt, o.match_bits, o.remote_offset,
		(void *)o.token, 0, op, type);
}

// A ptl_event_t has stale and made-up pointers, which Go's collector must not see.
typedef struct {
	int code, kind, status;
	uintptr_t start, token;
	uint64_t match_bits, header_data, requested, moved;
	name initiator;
} event;

static inline event eq_get(bool logical, ptl_handle_eq_t eq) {
	ptl_event_t e;
	int code = PtlEQGet(eq, &e);
	if (code != PTL_OK && code != PTL_EQ_DROPPED) {
		return (event){.code = code};
	}
	return (event){code, e.type, e.ni_fail_type, (uintptr_t)e.start, (uintptr_t)e.user_ptr,
		e.match_bits, e.hdr_data, e.rlength, e.mlength, name_of(logical, e.initiator)};
}
