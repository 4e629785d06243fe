//go:build portals4

package libportals

// #include <portals4.h>
import "C"

import (
	"fmt"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
)

// The numbers differ between libraries, so everything is translated by name.

func errorOf(code C.int) error {
	switch code {
	case C.PTL_OK:
		return nil
	case C.PTL_ARG_INVALID:
		return ptl.ErrArgInvalid
	case C.PTL_EQ_DROPPED:
		return ptl.ErrEQDropped
	case C.PTL_EQ_EMPTY:
		return ptl.ErrEQEmpty
	case C.PTL_FAIL:
		return ptl.ErrFail
	case C.PTL_IGNORED:
		return ptl.ErrIgnored
	case C.PTL_IN_USE:
		return ptl.ErrInUse
	case C.PTL_LIST_TOO_LONG:
		return ptl.ErrListLong
	case C.PTL_NO_INIT:
		return ptl.ErrNoInit
	case C.PTL_NO_SPACE:
		return ptl.ErrNoSpace
	case C.PTL_PT_EQ_NEEDED:
		return ptl.ErrPTEQNeeded
	case C.PTL_PT_IN_USE:
		return ptl.ErrPTInUse
	default:
		return fmt.Errorf("the return code %d", code)
	}
}

func kindOf(kind C.int) ptl.Kind {
	switch kind {
	case C.PTL_EVENT_SEND:
		return ptl.EventSend
	case C.PTL_EVENT_ACK:
		return ptl.EventAck
	case C.PTL_EVENT_REPLY:
		return ptl.EventReply
	case C.PTL_EVENT_PUT:
		return ptl.EventPut
	case C.PTL_EVENT_GET:
		return ptl.EventGet
	case C.PTL_EVENT_FETCH_ATOMIC:
		return ptl.EventAtomic
	case C.PTL_EVENT_AUTO_UNLINK:
		return ptl.EventAutoUnlink
	case C.PTL_EVENT_PT_DISABLED:
		return ptl.EventPTDisabled
	default:
		return ptl.EventOther
	}
}

func statusOf(status C.int) ptl.Status {
	switch status {
	case C.PTL_NI_OK:
		return ptl.OK
	case C.PTL_NI_UNDELIVERABLE:
		return ptl.Undeliverable
	case C.PTL_NI_DROPPED:
		return ptl.Dropped
	case C.PTL_NI_PT_DISABLED:
		return ptl.PTDisabled
	case C.PTL_NI_OP_VIOLATION:
		return ptl.OpViolation
	default:
		return ptl.Failed
	}
}

func atomicOp(op ptl.AtomicOp) C.ptl_op_t {
	return [...]C.ptl_op_t{
		ptl.Sum: C.PTL_SUM, ptl.BitAnd: C.PTL_BAND, ptl.BitOr: C.PTL_BOR, ptl.BitXor: C.PTL_BXOR, ptl.Swap: C.PTL_SWAP, ptl.CompareSwap: C.PTL_CSWAP,
	}[op]
}

func entryOptions(options ptl.Options) C.uint {
	translated := C.uint(C.PTL_ME_EVENT_LINK_DISABLE)
	for _, pair := range [...]struct {
		option ptl.Options
		bit    C.uint
	}{
		{ptl.AllowPut, C.PTL_ME_OP_PUT},
		{ptl.AllowGet, C.PTL_ME_OP_GET},
		{ptl.UseOnce, C.PTL_ME_USE_ONCE},
		{ptl.ManageLocal, C.PTL_ME_MANAGE_LOCAL},
		{ptl.NoTruncate, C.PTL_ME_NO_TRUNCATE},
		{ptl.SilentUnlink, C.PTL_ME_EVENT_UNLINK_DISABLE},
	} {
		if options&pair.option != 0 {
			translated |= pair.bit
		}
	}
	return translated
}
