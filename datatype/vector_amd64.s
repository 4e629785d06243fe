//go:build !purego

#include "textflag.h"

// Each loop moves 64 packed bytes a turn, and takes at least one turn.

// ALTERNATE keeps every second element. PICK does so within each 128-bit lane of
// two vectors, and VPERMPD puts the four quarters back in order.
#define ALTERNATE(PICK) \
loop:                        \
	VMOVDQU (SI), Y0         \
	VMOVDQU 64(SI), Y1       \
	PICK(32(SI), Y0)         \
	PICK(96(SI), Y1)         \
	VPERMPD $0xd8, Y0, Y0    \
	VPERMPD $0xd8, Y1, Y1    \
	VMOVDQU Y0, (DI)         \
	VMOVDQU Y1, 32(DI)       \
	ADDQ    $128, SI         \
	ADDQ    $64, DI          \
	DECQ    CX               \
	JNZ     loop             \
	VZEROUPPER

#define EVEN4(next, v) VSHUFPS $0x88, next, v, v
#define EVEN8(next, v) VUNPCKLPD next, v, v

// func gatherAlternate4(packed, mem unsafe.Pointer, blocks int)
TEXT ·gatherAlternate4(SB), NOSPLIT, $0-24
	MOVQ packed+0(FP), DI
	MOVQ mem+8(FP), SI
	MOVQ blocks+16(FP), CX
	ALTERNATE(EVEN4)
	RET

// func gatherAlternate8(packed, mem unsafe.Pointer, blocks int)
TEXT ·gatherAlternate8(SB), NOSPLIT, $0-24
	MOVQ packed+0(FP), DI
	MOVQ mem+8(FP), SI
	MOVQ blocks+16(FP), CX
	ALTERNATE(EVEN8)
	RET

// GATHER and SCATTER move four runs; AX is the stride and BX three times that.
#define GATHER(offset) \
	VMOVQ   (SI), X0           \
	VMOVHPS (SI)(AX*1), X0, X0 \
	VMOVQ   (SI)(AX*2), X1     \
	VMOVHPS (SI)(BX*1), X1, X1 \
	VMOVDQU X0, offset(DI)     \
	VMOVDQU X1, offset+16(DI)  \
	LEAQ    (SI)(AX*4), SI

#define SCATTER(offset) \
	VMOVDQU offset(SI), X0    \
	VMOVDQU offset+16(SI), X1 \
	VMOVQ   X0, (DI)          \
	VMOVHPS X0, (DI)(AX*1)    \
	VMOVQ   X1, (DI)(AX*2)    \
	VMOVHPS X1, (DI)(BX*1)    \
	LEAQ    (DI)(AX*4), DI

// func gather8(packed, mem unsafe.Pointer, blocks, stride int)
TEXT ·gather8(SB), NOSPLIT, $0-32
	MOVQ packed+0(FP), DI
	MOVQ mem+8(FP), SI
	MOVQ blocks+16(FP), CX
	MOVQ stride+24(FP), AX
	LEAQ (AX)(AX*2), BX

loop:
	GATHER(0)
	GATHER(32)
	ADDQ $64, DI
	DECQ CX
	JNZ  loop
	RET

// func scatter8(mem, packed unsafe.Pointer, blocks, stride int)
TEXT ·scatter8(SB), NOSPLIT, $0-32
	MOVQ mem+0(FP), DI
	MOVQ packed+8(FP), SI
	MOVQ blocks+16(FP), CX
	MOVQ stride+24(FP), AX
	LEAQ (AX)(AX*2), BX

loop:
	SCATTER(0)
	SCATTER(32)
	ADDQ $64, SI
	DECQ CX
	JNZ  loop
	RET
