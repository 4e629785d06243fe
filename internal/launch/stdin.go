package launch

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/internal/launch/stdio"
)

const (
	stdinChunk     = 256 << 10
	backgroundPoll = 200 * time.Millisecond
)

// directStdin returns standard input if a local rank can read it itself, so that the launcher
// consumes none of it. A terminal would stop the rank, which is not in the foreground.
func directStdin() *os.File {
	if _, isTerminal := foregroundGroup(); isTerminal {
		return nil
	}
	return os.Stdin
}

func foregroundGroup() (group int, isTerminal bool) {
	group, err := unix.IoctlGetInt(unix.Stdin, unix.TIOCGPGRP)
	return group, err == nil
}

// forwardStdin sends a piece of standard input each time the rank can take one, and nil at its end.
func forwardStdin(taken <-chan struct{}, send func([]byte)) {
	for range taken {
		awaitInput()
		buffer := make([]byte, stdinChunk)
		n, _ := stdio.In.Read(buffer)
		send(buffer[:n])
		if n == 0 {
			return
		}
	}
}

// awaitInput waits until there is input that is ours to read. To read a terminal from the
// background would stop the launcher, though the job may never want any input.
func awaitInput() {
	for {
		if _, err := unix.Poll([]unix.PollFd{{Fd: int32(unix.Stdin), Events: unix.POLLIN}}, -1); errors.Is(err, unix.EINTR) {
			continue
		}
		if group, isTerminal := foregroundGroup(); !isTerminal || group == unix.Getpgrp() {
			return
		}
		time.Sleep(backgroundPoll)
	}
}
