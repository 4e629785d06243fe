package pmi

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// Other launchers than mpirun-go hang up on a process that finalizes, and Hydra ends the job if one
// exits without. A program that may open another session must therefore finalize as it exits, for which Go
// has no hook. So a shell holds the socket meanwhile, and finalizes when the process's end closes its input.
const standInScript = `read -r _; echo cmd=finalize >&3; read -r _ <&3`

// A StandIn finalizes for a process once that has ended.
type StandIn struct {
	shell *exec.Cmd
	input io.Closer // must stay reachable, or the collector would close it
}

// FinalizeAtExit leaves the connection as it is, and starts a StandIn.
func (c *Client) FinalizeAtExit() (*StandIn, error) {
	if c.overdue.Load() > 0 {
		return nil, errAwaitsSpawn
	}
	fd, err := unix.FcntlInt(uintptr(c.Socket()), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	err = unix.SetNonblock(fd, false) // or the shell would not wait for the reply
	socket := os.NewFile(uintptr(fd), "pmi")
	defer socket.Close()

	s := &StandIn{shell: exec.Command("/bin/sh", "-c", standInScript)}
	s.shell.Env, s.shell.Dir, s.shell.ExtraFiles = []string{}, "/", []*os.File{socket}
	s.shell.Stderr = os.Stderr                                // a launcher waits for the end of a rank's output
	s.shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of reach of the signals that it passes on
	var pipeErr error
	s.input, pipeErr = s.shell.StdinPipe()
	if err = errors.Join(err, pipeErr); err != nil {
		return nil, err
	}
	return s, s.shell.Start()
}

// Dismiss ends s before it has said anything.
func (s *StandIn) Dismiss() {
	_ = s.shell.Process.Kill() // fails only if it has ended
	_ = s.shell.Wait()         // which tells of the kill
}
