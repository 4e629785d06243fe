//go:build !purego

#include "textflag.h"

// func returnAddresses(s *stack)
//
// A frame pointer points at its caller's, and the return address follows. The
// first frame of a goroutine holds zero, and so does the rest of s from there on.
TEXT ·returnAddresses(SB), NOSPLIT|NOFRAME, $0-8
	MOVQ s+0(FP), DI
	LEAQ 64(DI), DX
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
