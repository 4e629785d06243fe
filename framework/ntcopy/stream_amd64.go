//go:build !purego && !race

package ntcopy

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

const lineSize = 64

var canStream = cpu.X86.HasAVX2

// streamBytes copies between slices of one length, and streams the whole lines of dst.
func streamBytes(dst, src []byte) {
	head := min(int(-uintptr(unsafe.Pointer(unsafe.SliceData(dst)))%lineSize), len(dst))
	tail := head + (len(dst)-head)&^(lineSize-1)
	copy(dst[:head], src)
	if tail > head {
		streamLines(&dst[head], &src[head], tail-head)
	}
	copy(dst[tail:], src[tail:])
}

//go:noescape
func streamLines(dst, src *byte, n int)

// fence waits for the stores before it, streamed ones included.
func fence()
