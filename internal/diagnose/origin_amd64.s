//go:build !purego

#include "textflag.h"

// func returnAddresses(o *Origin)
//
// A frame pointer points at its caller's, and the return address follows. The
// first frame of a goroutine holds zero, and so does the rest of o from there on.
TEXT ·returnAddresses(SB), NOSPLIT|NOFRAME, $0-8
	MOVQ o+0(FP), DI
	LEAQ 48(DI), DX
	MOVQ BP, SI

next:
	XORL  AX, AX
	TESTQ SI, SI
	JZ    store
	MOVQ  8(SI), AX
	MOVQ  (SI), SI

store:
	MOVQ AX, (DI)
	ADDQ $8, DI
	CMPQ DI, DX
	JNE  next
	RET
