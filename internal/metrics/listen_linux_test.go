package metrics_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// listening returns the hosts, in the kernel's notation, at which the launcher and the ranks take TCP connections.
func (j *runningJob) listening(t *testing.T) (hosts []string) {
	t.Helper()
	held := map[string]bool{}
	for _, pid := range append(slices.Clone(j.pids), j.Process.Pid) {
		links, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
		for _, link := range links {
			target, _ := os.Readlink(link)
			held[target] = true
		}
	}
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		text, _ := os.ReadFile(table) // there may be no IPv6
		for line := range strings.Lines(string(text)) {
			const local, state, inode, listens = 1, 3, 9, "0A"
			if f := strings.Fields(line); f[state] == listens && held["socket:["+f[inode]+"]"] {
				host, _, _ := strings.Cut(f[local], ":")
				hosts = append(hosts, host)
			}
		}
	}
	return hosts
}

func TestNothingListensUnlessAskedAndThenOnLoopback(t *testing.T) {
	const loopback = "0100007F"
	for options, want := range map[string][]string{
		"":                       nil,
		"--metrics-listen 0":     {loopback},
		"--mca metrics_listen 0": {loopback, loopback},
	} {
		j := startJob(t, 2, append(strings.Fields("--mca btl ^tcp "+options), sender(t))...)
		if got := j.listening(t); !slices.Equal(got, want) {
			t.Errorf("with %q the job listens at %v, want %v", options, got, want)
		}
		j.finish(t)
	}
}
