package hw

import (
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Quota returns how many CPUs' worth of time the cgroups of this process allow,
// or +Inf. Root is the root of the file system.
//
// The runtime reads the quota too, but rounds it up to 2 and hides it behind the
// GOMAXPROCS that a launcher sets.
func Quota(root fs.FS) float64 {
	read := func(name string) string {
		content, _ := fs.ReadFile(root, name)
		return string(content)
	}
	quota := math.Inf(1)
	for line := range strings.Lines(read("proc/self/cgroup")) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 {
			continue
		}
		// A parent's limit holds too, and a container may see only the end of its path.
		for dir := path.Clean("/" + fields[2]); ; dir = path.Dir(dir) {
			if controllers := fields[1]; controllers == "" {
				quota = min(quota, ratio(read(path.Join("sys/fs/cgroup", dir, "cpu.max"))))
			} else if slices.Contains(strings.Split(controllers, ","), "cpu") {
				prefix := path.Join("sys/fs/cgroup/cpu", dir, "cpu.cfs_")
				quota = min(quota, ratio(read(prefix+"quota_us")+" "+read(prefix+"period_us")))
			}
			if dir == "/" {
				break
			}
		}
	}
	return quota
}

// ratio reads a quota and its period. No limit is "max" or -1.
func ratio(text string) float64 {
	if fields := strings.Fields(text); len(fields) == 2 {
		quota, _ := strconv.ParseFloat(fields[0], 64)
		period, _ := strconv.ParseFloat(fields[1], 64)
		if quota > 0 && period > 0 {
			return quota / period
		}
	}
	return math.Inf(1)
}
