package progress

import "syscall"

// yieldCPU offers the CPU to other processes, which runtime.Gosched never does.
// The raw call keeps the Go scheduler out of it, at a third of the cost.
func yieldCPU() {
	_, _, _ = syscall.RawSyscall(syscall.SYS_SCHED_YIELD, 0, 0, 0)
}
