package cma

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// copy waits for no more than a plain one does, so the raw call keeps the Go scheduler out of it.
func (p Process) copy(way direction, data []byte, address int) error {
	call, name := uintptr(unix.SYS_PROCESS_VM_READV), "process_vm_readv"
	if way == writing {
		call, name = unix.SYS_PROCESS_VM_WRITEV, "process_vm_writev"
	}
	for len(data) > 0 { // a call that meets a bad page stops short, and the next tells why
		near, far := unix.Iovec{Base: &data[0]}, unix.RemoteIovec{Base: uintptr(address), Len: min(len(data), MaxCopy)}
		near.SetLen(far.Len)
		n, _, errno := unix.RawSyscall6(call, uintptr(p.pid), uintptr(unsafe.Pointer(&near)), 1, uintptr(unsafe.Pointer(&far)), 1, 0)
		if errno != 0 {
			return os.NewSyscallError(name, errno)
		}
		data, address = data[n:], address+int(n)
	}
	return nil
}
