package node

import (
	"os/exec"
	"syscall"
)

// The watchdog waits for its standard input to close, which only the launcher's death brings about.
const watchdogScript = `trap '' HUP INT QUIT TERM USR1 USR2 TSTP TTIN TTOU
read -r line
for dir; do [ -z "$dir" ] || rm -rf -- "$dir"; done
kill -s KILL 0`

// A group is the process group of a host's ranks and their children. Its leader is a watchdog,
// which kills the group if the launcher is killed. The leader is reaped last, so the group's id
// cannot pass to a stranger while we may still signal it.
type group struct {
	id       int // 0 on a host with no shell, where each rank leads a group of its own
	watchdog *exec.Cmd
}

func newGroup(scratch ...string) *group {
	cmd := exec.Command("/bin/sh", append([]string{"-c", watchdogScript, "mpirun-go-watchdog"}, scratch...)...)
	cmd.Env = []string{"PATH=/usr/bin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	_, err := cmd.StdinPipe() // cmd holds our end open until Wait.
	if err != nil || cmd.Start() != nil {
		return &group{}
	}
	return &group{id: cmd.Process.Pid, watchdog: cmd}
}

func (g *group) signal(sig syscall.Signal) {
	if g.id != 0 {
		_ = syscall.Kill(-g.id, sig) // It fails only when nobody is left.
	}
}

func (g *group) close() {
	if g.id != 0 {
		g.signal(syscall.SIGKILL)
		_ = g.watchdog.Wait() // It reports the signal just sent.
	}
}
