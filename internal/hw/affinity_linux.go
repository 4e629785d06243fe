package hw

import (
	"errors"
	"os"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// moving keeps affinity from seeing the binding that MoveThread makes for a moment.
var moving sync.Mutex

// affinity returns the CPUs of a process's main thread, or none if they are unknown.
func affinity(pid int) []int {
	moving.Lock()
	defer moving.Unlock()
	var set unix.CPUSet
	if unix.SchedGetaffinity(pid, &set) != nil {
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

// PeerCPUs returns the CPUs of the process that made the other end of a Unix socket, or none if they are unknown.
func PeerCPUs(socket int) []int {
	peer, err := unix.GetsockoptUcred(socket, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil || peer.Pid == 0 { // as from another PID namespace
		return nil
	}
	return affinity(int(peer.Pid))
}

// OnOwnThread runs work locked to a thread that is not the main one, whose CPUs others take for the process's.
func OnOwnThread(work func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if unix.Gettid() != os.Getpid() {
		work()
		return
	}
	var other sync.WaitGroup
	other.Go(func() { OnOwnThread(work) })
	other.Wait()
}

// StartOn calls start with the calling thread, which must be locked, confined to cpus. A process
// started meanwhile is bound from its first instruction, and so are all its threads. Nil binds nothing.
func StartOn(cpus []int, start func() error) error {
	if cpus == nil {
		return start()
	}
	var before, wanted unix.CPUSet
	for _, id := range cpus {
		wanted.Set(id)
	}
	if err := errors.Join(unix.SchedGetaffinity(0, &before), unix.SchedSetaffinity(0, &wanted)); err != nil {
		return os.NewSyscallError("sched_setaffinity", err)
	}
	return errors.Join(start(), unix.SchedSetaffinity(0, &before))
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
