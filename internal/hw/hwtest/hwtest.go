// Package hwtest makes the sysfs tree of a host that does not exist.
package hwtest

import (
	"fmt"
	"testing/fstest"
)

// Sys returns a host of 2 packages, each with 2 NUMA nodes of 2 cores. A NUMA node
// has one L3 cache, and a core its own L2 and L1. Core i runs the CPUs i and i+8.
func Sys() fstest.MapFS {
	sys := fstest.MapFS{}
	put := func(content, format string, args ...any) {
		sys["devices/system/"+fmt.Sprintf(format, args...)] = &fstest.MapFile{Data: []byte(content + "\n")}
	}
	put("0-15", "cpu/online")
	for cpu := range 16 {
		sharing := func(cores int) string {
			first := cpu % 8 / cores * cores
			if cores == 1 {
				return fmt.Sprintf("%d,%d", first, first+8)
			}
			return fmt.Sprintf("%d-%d,%d-%d", first, first+cores-1, first+8, first+8+cores-1)
		}
		put(sharing(4), "cpu/cpu%d/topology/package_cpus_list", cpu)
		put(sharing(4), "cpu/cpu%d/topology/die_cpus_list", cpu)
		put(sharing(1), "cpu/cpu%d/topology/core_cpus_list", cpu)
		put(sharing(2), "node/node%d/cpulist", cpu%8/2)
		for index, cache := range []struct {
			level, kind string
			cores       int
		}{{"1", "Instruction", 2}, {"1", "Data", 1}, {"2", "Unified", 1}, {"3", "Unified", 2}} {
			put(cache.level, "cpu/cpu%d/cache/index%d/level", cpu, index)
			put(cache.kind, "cpu/cpu%d/cache/index%d/type", cpu, index)
			put(sharing(cache.cores), "cpu/cpu%d/cache/index%d/shared_cpu_list", cpu, index)
		}
	}
	return sys
}
