package node

import "syscall"

// rankAttributes backs the watchdog up with a parent-death signal, which also reaches a rank that
// has left the group.
func rankAttributes(group int) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pgid: group, Pdeathsig: syscall.SIGKILL}
}
