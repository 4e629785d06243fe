package cma

import (
	"errors"
	"runtime"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

var errSeccomp = errors.New("a seccomp filter may kill this process for process_vm_readv")

// A seccomp filter may answer a call by killing the caller, and cannot be asked. So a
// child tries the calls, when the process starts and a fork is still cheap.
var sandbox = sync.OnceValues(func() (filtered, deadly bool) {
	return isFiltered(), isFiltered() && !childSurvives()
})

func isFiltered() bool {
	mode, err := unix.PrctlRetInt(unix.PR_GET_SECCOMP, 0, 0, 0, 0)
	return err == nil && mode != 0
}

func checkSandbox() error {
	if filtered, deadly := sandbox(); deadly || !filtered && isFiltered() {
		return errSeccomp
	}
	return nil
}

func childSurvives() bool {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	all, before := unix.Sigset_t{Val: [16]uint64{^uint64(0)}}, unix.Sigset_t{}
	if unix.PthreadSigmask(unix.SIG_SETMASK, &all, &before) != nil { // so that no handler runs in the child
		return false
	}
	child := forkProber()
	_ = unix.PthreadSigmask(unix.SIG_SETMASK, &before, nil) // it has just worked
	var status unix.WaitStatus
	for child > 0 {
		if _, err := unix.Wait4(child, &status, unix.WALL, nil); !errors.Is(err, unix.EINTR) {
			return err == nil && status.Exited()
		}
	}
	return false
}

// forkProber starts a child that raises no SIGCHLD, and that must not touch Go's runtime.
//
//go:nosplit
//go:norace
func forkProber() (pid int) {
	child, _, errno := syscall.RawSyscall(unix.SYS_CLONE, 0, 0, 0)
	if errno != 0 {
		return -1
	}
	if child == 0 {
		_, _, _ = syscall.RawSyscall(unix.SYS_PRCTL, unix.PR_SET_DUMPABLE, 0, 0) // so that its death leaves no core
		_, _, _ = syscall.RawSyscall6(unix.SYS_PROCESS_VM_READV, 0, 0, 0, 0, 0, 0)
		_, _, _ = syscall.RawSyscall6(unix.SYS_PROCESS_VM_WRITEV, 0, 0, 0, 0, 0, 0)
		_, _, _ = syscall.RawSyscall(unix.SYS_EXIT_GROUP, 0, 0, 0)
	}
	return int(child)
}
