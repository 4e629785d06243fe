package hw_test

import (
	"testing"
	"testing/fstest"

	"github.com/ompi-go/ompi-go/internal/hw"
)

// FuzzSystemFiles reads any text as a list of CPUs, the cgroups of the process, and their quota.
func FuzzSystemFiles(f *testing.F) {
	f.Add("0-3,8", "0::/\n", "150000 100000\n")
	f.Add("9-1,", "4:cpu,cpuacct:/../a\n", "max 100000")
	f.Fuzz(func(t *testing.T, cpus, cgroups, quota string) {
		files := fstest.MapFS{
			"devices/system/cpu/online": {Data: []byte(cpus)},
			"proc/self/cgroup":          {Data: []byte(cgroups)},
			"sys/fs/cgroup/cpu.max":     {Data: []byte(quota)},
		}
		if first, _ := (hw.Binding{Sys: files, CPUs: []int{2}}).Part(hw.NUMA); first < 0 {
			t.Errorf("the part starts at CPU %d", first)
		}
		if got := hw.Quota(files); got < 0 {
			t.Errorf("the quota is %v", got)
		}
	})
}
