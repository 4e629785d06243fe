package crowd

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

type kernel struct{}

func (kernel) currentCPU() (int, bool) {
	var cpu uint32
	_, _, errno := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&cpu)), 0, 0)
	return int(cpu), errno == 0
}

// moveTo binds the thread for a moment, and only to a CPU that it was allowed.
func (kernel) moveTo(cpu int) bool {
	runtime.LockOSThread() // which also keeps new threads from inheriting the binding
	defer runtime.UnlockOSThread()
	var allowed, only unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil || !allowed.IsSet(cpu) {
		return false
	}
	only.Set(cpu)
	return unix.SchedSetaffinity(0, &only) == nil && unix.SchedSetaffinity(0, &allowed) == nil
}
