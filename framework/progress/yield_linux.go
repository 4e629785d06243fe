package progress

import "syscall"

// yieldCPU offers the CPU to other processes, which runtime.Gosched never does.
// The raw call keeps the Go scheduler out of it, at a third of the cost.
func yieldCPU() {
	_, _, _ = syscall.RawSyscall6(syscall.SYS_SCHED_YIELD, 0, 0, 0, 0, 0, 0)
}

// yieldIsTaken is yieldCPU, and reports whether another task ran. The time that
// it takes cannot tell: on some systems the call alone costs half a switch.
func yieldIsTaken() bool {
	before := preemptions()
	yieldCPU()
	return preemptions() != before
}

// migrate sleeps for a moment, so that the kernel wakes the thread on an idle CPU if there is one.
func migrate() { _ = syscall.Nanosleep(&syscall.Timespec{Nsec: 1000}, nil) } // a signal may end it early

func preemptions() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_THREAD, &usage) // its arguments cannot be wrong
	return int64(usage.Nivcsw)                           //nolint:unconvert // it is narrower on 32-bit systems
}
