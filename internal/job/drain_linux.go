package job

import (
	"time"

	"golang.org/x/sys/unix"
)

// drainStderr waits, for a second at most, until the launcher has read what this
// process wrote to a pipe on standard error. Hydra drops the rest on an abort.
func drainStderr() {
	var stat unix.Stat_t
	if unix.Fstat(unix.Stderr, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFIFO {
		return
	}
	for deadline := time.Now().Add(time.Second); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if unread, err := unix.IoctlGetInt(unix.Stderr, unix.TIOCINQ); err != nil || unread == 0 {
			return
		}
	}
}
