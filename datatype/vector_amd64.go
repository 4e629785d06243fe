//go:build !purego

package datatype

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// vector moves a leading part of count strided runs with vector instructions, 64
// packed bytes at a time, and returns how many runs that was. It always leaves the
// last run, so what it reads of a gap has data on both sides. It writes no gap.
func (dir direction) vector(mem unsafe.Pointer, stride int, packed unsafe.Pointer, unit, count int) int {
	blocks := (count - 1) * unit / 64
	switch {
	case blocks == 0 || !cpu.X86.HasAVX2:
		return 0
	case dir == packing && unit == 4 && stride == 8:
		gatherAlternate4(packed, mem, blocks)
		return blocks * 16
	case unit != 8:
		return 0
	case dir == unpacking:
		scatter8(mem, packed, blocks, stride)
	case stride == 16:
		gatherAlternate8(packed, mem, blocks)
	default:
		gather8(packed, mem, blocks, stride)
	}
	return blocks * 8
}

//go:noescape
func gatherAlternate4(packed, mem unsafe.Pointer, blocks int)

//go:noescape
func gatherAlternate8(packed, mem unsafe.Pointer, blocks int)

//go:noescape
func gather8(packed, mem unsafe.Pointer, blocks, stride int)

//go:noescape
func scatter8(mem, packed unsafe.Pointer, blocks, stride int)
