package node

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

func allProcesses() []int { return numbersIn("/proc") }

func numbersIn(dir string) (numbers []int) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if n, err := strconv.Atoi(entry.Name()); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

func describeProcess(pid int) (info processInfo, alive bool) {
	dir := "/proc/" + strconv.Itoa(pid)
	stat, _ := os.ReadFile(dir + "/stat") // PID (NAME) STATE ...
	_, rest, _ := strings.Cut(string(stat), "(")
	end := strings.LastIndex(rest, ") ")
	if end < 0 || strings.HasPrefix(rest[end:], ") Z") {
		return info, false
	}
	info.name, info.opaque = rest[:end], true
	for _, fd := range numbersIn(dir + "/fd") {
		target, err := os.Readlink(dir + "/fd/" + strconv.Itoa(fd))
		info.opaque = info.opaque && err != nil
		var pipe uint64
		if _, err := fmt.Sscanf(target, "pipe:[%d]", &pipe); err != nil {
			continue
		}
		if info.pipes = append(info.pipes, pipe); fd == 0 {
			info.stdin = pipe
		}
	}
	return info, true
}
