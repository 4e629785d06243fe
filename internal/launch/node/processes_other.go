//go:build !linux

package node

import (
	"os/exec"
	"strconv"
	"strings"
)

func ps(args ...string) string {
	out, _ := exec.Command("/bin/ps", args...).Output() // It fails when it finds no process.
	return strings.TrimSpace(string(out))
}

func allProcesses() (pids []int) {
	for word := range strings.FieldsSeq(ps("-A", "-o", "pid=")) {
		if pid, err := strconv.Atoi(word); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

func describeProcess(pid int) (info processInfo, alive bool) {
	state, name, found := strings.Cut(ps("-p", strconv.Itoa(pid), "-o", "state=", "-o", "ucomm="), " ")
	return processInfo{name: strings.TrimSpace(name), opaque: true}, found && !strings.HasPrefix(state, "Z")
}
