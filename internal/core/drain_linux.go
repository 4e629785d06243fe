package core

import (
	"time"

	"golang.org/x/sys/unix"
)

// drainOutput waits until the launcher has read what this process has written, for a
// second at most on each pipe. Hydra drops the rest on an abort.
func drainOutput() {
	drainPipe(unix.Stdout)
	drainPipe(unix.Stderr)
}

func drainPipe(fd int) {
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFIFO {
		return
	}
	for deadline := time.Now().Add(time.Second); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if unread, err := unix.IoctlGetInt(fd, unix.TIOCINQ); err != nil || unread == 0 {
			return
		}
	}
}
