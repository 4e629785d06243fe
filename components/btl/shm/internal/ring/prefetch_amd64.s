//go:build !purego

#include "textflag.h"

// The assembler does not know this instruction.
#define PREFETCHW_AX BYTE $0x0f; BYTE $0x0d; BYTE $0x08

// func prefetchForWrite(c *cell)
TEXT ·prefetchForWrite(SB), NOSPLIT, $0-8
	MOVQ c+0(FP), AX
	PREFETCHW_AX
	RET

// func prefetchBytesForWrite(b []byte)
TEXT ·prefetchBytesForWrite(SB), NOSPLIT, $0-24
	MOVQ b_base+0(FP), AX
	MOVQ b_len+8(FP), CX

line:
	PREFETCHW_AX
	ADDQ $64, AX
	SUBQ $64, CX
	JG   line
	RET

// func prefetchForRead(c *cell)
TEXT ·prefetchForRead(SB), NOSPLIT, $0-8
	MOVQ       c+0(FP), AX
	PREFETCHT0 (AX)
	RET
