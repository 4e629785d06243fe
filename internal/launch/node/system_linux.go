package node

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// rankAttributes backs the watchdog up with a parent-death signal, which also reaches a rank that
// has left the group.
func rankAttributes(group int) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pgid: group, Pdeathsig: syscall.SIGKILL}
}

// allowedCPUs describes the CPUs that this process may use. Where sysfs is silent, each is a core
// and all are in one package.
func allowedCPUs() ([]cpu, error) {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return nil, os.NewSyscallError("sched_getaffinity", err)
	}
	var cpus []cpu
	for id := 0; len(cpus) < allowed.Count(); id++ {
		if !allowed.IsSet(id) {
			continue
		}
		dir := "/sys/devices/system/cpu/cpu" + strconv.Itoa(id)
		parts := map[Level]string{HWThread: dir, Core: dir}
		if siblings, err := os.ReadFile(dir + "/topology/thread_siblings_list"); err == nil {
			parts[Core] = string(siblings)
		}
		if socket, err := os.ReadFile(dir + "/topology/physical_package_id"); err == nil {
			parts[Package] = string(socket)
		}
		if nodes, _ := filepath.Glob(dir + "/node[0-9]*"); len(nodes) > 0 {
			parts[NUMA] = filepath.Base(nodes[0])
		}
		cpus = append(cpus, cpu{id, parts})
	}
	return cpus, nil
}

// withAffinity calls start with the calling thread, which must be locked, confined to cpus. A
// process started meanwhile is bound from its first instruction, and so are all its threads.
func withAffinity(cpus []int, start func() error) error {
	if cpus == nil {
		return start()
	}
	var before, wanted unix.CPUSet
	for _, id := range cpus {
		wanted.Set(id)
	}
	if err := errors.Join(unix.SchedGetaffinity(0, &before), unix.SchedSetaffinity(0, &wanted)); err != nil {
		return os.NewSyscallError("sched_setaffinity", err)
	}
	return errors.Join(start(), unix.SchedSetaffinity(0, &before))
}
