package hw

import (
	"os"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// moving keeps affinity from seeing the binding that MoveThread makes for a moment.
var moving sync.Mutex

// affinity returns the CPUs of the main thread, or none if they are unknown.
func affinity() []int {
	moving.Lock()
	defer moving.Unlock()
	var set unix.CPUSet
	if unix.SchedGetaffinity(os.Getpid(), &set) != nil {
		return nil
	}
	var cpus []int
	for cpu, count := 0, set.Count(); len(cpus) < count; cpu++ {
		if set.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}

// ThreadCPU returns the CPU that the calling thread is on.
func ThreadCPU() (cpu int, known bool) {
	var number uint32
	_, _, errno := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&number)), 0, 0)
	return int(number), errno == 0
}

// MoveThread takes the calling thread to a CPU, if it is allowed that one, and leaves it as free as it was.
func MoveThread(cpu int) (moved bool) {
	moving.Lock()
	defer moving.Unlock()
	runtime.LockOSThread() // which also keeps new threads from inheriting the binding
	defer runtime.UnlockOSThread()
	var allowed, only unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil || !allowed.IsSet(cpu) {
		return false
	}
	only.Set(cpu)
	return unix.SchedSetaffinity(0, &only) == nil && unix.SchedSetaffinity(0, &allowed) == nil
}
