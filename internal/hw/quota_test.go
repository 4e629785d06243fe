package hw_test

import (
	"math"
	"testing"
	"testing/fstest"

	"github.com/ompi-go/ompi-go/internal/hw"
)

func TestQuota(t *testing.T) {
	for name, c := range map[string]struct {
		cgroup string
		files  map[string]string
		want   float64
	}{
		"none":        {"", nil, math.Inf(1)},
		"unlimited":   {"0::/a\n", map[string]string{"a/cpu.max": "max 100000\n"}, math.Inf(1)},
		"a parent's":  {"0::/a/b\n", map[string]string{"a/b/cpu.max": "400000 100000\n", "a/cpu.max": "150000 100000\n"}, 1.5},
		"a container": {"0::/hidden\n", map[string]string{"cpu.max": "50000 100000\n"}, 0.5},
		"version 1": {"5:cpuset:/b\n4:cpu,cpuacct:/a\n", map[string]string{
			"cpu/a/cpu.cfs_quota_us": "200000\n", "cpu/a/cpu.cfs_period_us": "100000\n",
			"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n",
		}, 2},
	} {
		root := fstest.MapFS{"proc/self/cgroup": {Data: []byte(c.cgroup)}}
		for file, content := range c.files {
			root["sys/fs/cgroup/"+file] = &fstest.MapFile{Data: []byte(content)}
		}
		if got := hw.Quota(root); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
