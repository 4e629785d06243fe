// Package hw knows the parts of a host: its packages, NUMA nodes, caches and cores. It says which
// one a process is bound to, and binds new ones. It alone reads sysfs and the CPU affinity.
package hw

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Level is a kind of part of a host.
type Level string

// The levels.
const (
	Package  Level = "package"
	Die      Level = "die"
	NUMA     Level = "numanode"
	L3       Level = "l3cache"
	L2       Level = "l2cache"
	L1       Level = "l1cache"
	Core     Level = "core"
	HWThread Level = "hwthread"
)

// Levels returns every level, in the usual order from large to small.
func Levels() []Level { return []Level{Package, Die, NUMA, L3, L2, L1, Core, HWThread} }

// ParseLevel takes the names that MPICH, Open MPI and hwloc use, in any case.
func ParseLevel(name string) (Level, bool) {
	name = strings.TrimPrefix(strings.ToLower(name), "hwloc://")
	switch name {
	case "socket":
		return Package, true
	case "numa":
		return NUMA, true
	case "cpu":
		return Core, true
	case "pu":
		return HWThread, true
	case "l3", "l2", "l1":
		name += "cache"
	}
	return Level(name), slices.Contains(Levels(), Level(name))
}

// Binding is the CPUs that a process may run on. The zero Binding is in no part.
type Binding struct {
	Sys  fs.FS // the host's /sys
	CPUs []int
}

// Current returns this process's Binding.
func Current() Binding { return Binding{Sys: os.DirFS("/sys"), CPUs: affinity(os.Getpid())} }

// Part returns the part at a level that holds all of b's CPUs, as the number of
// that part's lowest CPU. It returns false if they span several parts, or the
// system does not say.
func (b Binding) Part(level Level) (int, bool) {
	if len(b.CPUs) == 0 {
		return 0, false
	}
	part := b.around(b.CPUs[0], level)
	for _, cpu := range b.CPUs {
		if !part.contains(cpu) {
			return 0, false
		}
	}
	return part[0].first, true
}

// Split divides b among the parts at a level, in the order of their first CPUs.
// Where the system does not say, each CPU is a core, and any larger part has all that are left.
func (b Binding) Split(level Level) (parts []Binding) {
	for left := b.CPUs; len(left) > 0; {
		first, around := left[0], b.around(left[0], level)
		var inside, outside []int
		for _, cpu := range left {
			if cpu == first || around.contains(cpu) || around == nil && level != Core {
				inside = append(inside, cpu)
			} else {
				outside = append(outside, cpu)
			}
		}
		parts, left = append(parts, Binding{b.Sys, inside}), outside
	}
	return parts
}

// around returns the CPUs that share a part with cpu.
func (b Binding) around(cpu int, level Level) cpuList {
	dir := fmt.Sprintf("devices/system/cpu/cpu%d/", cpu)
	switch level {
	case Package:
		return b.list(dir+"topology/package_cpus_list", dir+"topology/core_siblings_list")
	case Die:
		return b.list(dir + "topology/die_cpus_list")
	case NUMA:
		return b.numaNode(cpu)
	case L3, L2, L1:
		return b.cache(dir, string(level[1]))
	case Core:
		return b.list(dir+"topology/core_cpus_list", dir+"topology/thread_siblings_list")
	case HWThread:
		return cpuList{{cpu, cpu}}
	}
	return nil
}

// NUMANodes returns how many NUMA nodes the host has, or 0 if the system does not say.
func (b Binding) NUMANodes() int { return len(b.numaDirs()) }

func (b Binding) numaDirs() []string {
	dirs, _ := fs.Glob(b.Sys, "devices/system/node/node[0-9]*")
	return dirs
}

func (b Binding) numaNode(cpu int) cpuList {
	nodes := b.numaDirs()
	if len(nodes) == 0 {
		return b.list("devices/system/cpu/online") // a kernel without NUMA has one node
	}
	for _, node := range nodes {
		if cpus := b.list(node + "/cpulist"); cpus.contains(cpu) {
			return cpus
		}
	}
	return nil
}

func (b Binding) cache(cpuDir, level string) cpuList {
	caches, _ := fs.Glob(b.Sys, cpuDir+"cache/index[0-9]*")
	for _, dir := range caches {
		if b.text(dir+"/level") == level && b.text(dir+"/type") != "Instruction" {
			return b.list(dir + "/shared_cpu_list")
		}
	}
	return nil
}

// text returns "" for a file that cannot be read.
func (b Binding) text(path string) string {
	content, _ := fs.ReadFile(b.Sys, path)
	return strings.TrimSpace(string(content))
}

// list reads the first of the files that holds a list. Old kernels have other names.
func (b Binding) list(paths ...string) cpuList {
	for _, path := range paths {
		if cpus := parseList(b.text(path)); cpus != nil {
			return cpus
		}
	}
	return nil
}

// cpuList is a set of CPUs, as ascending ranges.
type cpuList []cpuRange

type cpuRange struct{ first, last int }

// parseList reads a list such as "0-3,8", and returns nil for anything else.
func parseList(text string) cpuList {
	var list cpuList
	for item := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(to)
		if firstErr != nil || lastErr != nil {
			return nil
		}
		list = append(list, cpuRange{first, last})
	}
	return list
}

func (l cpuList) contains(cpu int) bool {
	return slices.ContainsFunc(l, func(r cpuRange) bool { return r.first <= cpu && cpu <= r.last })
}
