package hw

import (
	"os"
	"slices"
	"strconv"
	"strings"
)

// SetterCPUs returns the CPUs of the process that has put an entry into this one's environment, or
// none if they are unknown. That is the nearest ancestor that was not itself started with the entry.
func SetterCPUs(entry string) []int {
	read := func(pid int, file string) string {
		text, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + file) // Another user's daemon keeps its variables to itself.
		return string(text)
	}
	for pid := os.Getppid(); pid > 0; {
		if !slices.Contains(strings.Split(read(pid, "environ"), "\x00"), entry) {
			return affinity(pid)
		}
		_, parent, _ := strings.Cut(read(pid, "status"), "\nPPid:\t")
		parent, _, _ = strings.Cut(parent, "\n")
		pid, _ = strconv.Atoi(parent) // 0 if it has just ended
	}
	return nil
}
