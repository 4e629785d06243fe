package hardware

import (
	"os"

	"golang.org/x/sys/unix"
)

// affinity returns the CPUs of the main thread, or none if they are unknown.
func affinity() []int {
	var set unix.CPUSet
	if unix.SchedGetaffinity(os.Getpid(), &set) != nil {
		return nil
	}
	var cpus []int
	for cpu, count := 0, set.Count(); len(cpus) < count; cpu++ {
		if set.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}
