// Package overlay views shared memory as typed values.
package overlay

import "unsafe"

// CacheLine is the distance that keeps two words from disturbing each other.
// It is two lines on most processors, which fetch them in pairs.
const CacheLine = 128

// Slice returns the start of mem as n values of T, which must hold no pointers.
// It panics if mem is too short or misaligned.
func Slice[T any](mem []byte, n int) []T {
	var zero T
	base := unsafe.Pointer(unsafe.SliceData(mem))
	if len(mem) < n*int(unsafe.Sizeof(zero)) || uintptr(base)%unsafe.Alignof(zero) != 0 {
		panic("overlay: the memory is too short or misaligned")
	}
	return unsafe.Slice((*T)(base), n)
}

// Value is Slice for one value.
func Value[T any](mem []byte) *T { return &Slice[T](mem, 1)[0] }

// Aligned returns size zeroed bytes of the heap that start on a cache line.
func Aligned(size int) []byte {
	mem := make([]byte, size+CacheLine)
	skip := int(-uintptr(unsafe.Pointer(&mem[0])) % CacheLine)
	return mem[skip : skip+size : skip+size]
}

// Address returns where mem starts. Go's heap does not move.
func Address(mem []byte) int { return int(uintptr(unsafe.Pointer(unsafe.SliceData(mem)))) }

// SizeOf returns the bytes that one T takes.
func SizeOf[T any]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}
