// Package cma copies between the processes of a node with no shared memory, by Linux's
// Cross Memory Attach. Containers and ptrace rules often deny it, so probe first.
package cma

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"unsafe"
)

// MaxCopy keeps one system call, which nothing can interrupt, near a millisecond.
const MaxCopy = 4 << 20

// Process names an address space. It holds no pointer, so it can lie in shared memory.
type Process struct {
	pid      int
	cookie   uint64 // lies at cookieAt in that process and in no other
	cookieAt int
	watched  bool // by valgrind's memcheck, which takes what another process writes for unset
}

var cookie = rand.Uint64()

// Self returns this process. Call it early in the process's life: under a seccomp filter, the first call forks.
func Self() Process {
	_ = checkSandbox() // Probe reports it
	watched := strings.Contains(os.Getenv("LD_PRELOAD"), "vgpreload_memcheck")
	return Process{os.Getpid(), cookie, int(uintptr(unsafe.Pointer(&cookie))), watched}
}

// Probe returns an error unless p can be read under its ID, which in another
// namespace is that of some other process. If p has ended, that is syscall.ESRCH.
func (p Process) Probe() error {
	if err := checkSandbox(); err != nil {
		return err
	}
	var seen uint64
	if err := p.Read(unsafe.Slice((*byte)(unsafe.Pointer(&seen)), unsafe.Sizeof(seen)), p.cookieAt); err != nil {
		return err
	}
	if seen != p.cookie {
		return fmt.Errorf("process %d is not the peer, which has another namespace of process IDs", p.pid)
	}
	if p.watched {
		return fmt.Errorf("process %d runs under valgrind, which would not see the copies", p.pid)
	}
	return nil
}

// Read fills data from an address in p.
func (p Process) Read(data []byte, address int) error { return p.copy(reading, data, address) }

// Write copies data to an address in p.
func (p Process) Write(data []byte, address int) error { return p.copy(writing, data, address) }

type direction bool

const (
	reading direction = false
	writing direction = true
)
