package plugin

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// attributes keep the job's signals from the plugin, and end one that cannot watch
// its lifeline: it is stopped, or has not got as far as Serve.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

func anonymousFile() (*os.File, error) {
	fd, err := unix.MemfdCreate("ompi-go-plugin", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	return os.NewFile(uintptr(fd), "plugin's rings"), nil
}
