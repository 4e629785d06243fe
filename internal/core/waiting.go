package core

import (
	"math"
	"os"
	"runtime"
	"time"

	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/rte"
)

// shortSpin replaces mpi_spin_time where spinning costs what others need.
const shortSpin = 50 * time.Microsecond

// waiting says how this rank should wait.
func (j *Instance) waiting() progress.Options {
	cpus, quota := runtime.NumCPU(), math.Inf(1)
	if j.process.world == nil {
		quota = hw.Quota(os.DirFS("/"))
	}
	if launcher, ok := j.process.launcher.(rte.Remote); ok {
		// A bound rank sees only its own part of the CPUs that the launcher has dealt out.
		cpus = max(cpus, len(launcher.LauncherCPUs()))
	}
	opts := j.waitingAmong(j.Topology.HostSize(), cpus, quota)
	opts.InProcess, opts.FixedPace = j.process.world != nil, !j.adapt
	return opts
}

// waitingAmong is waiting for a host with the given ranks, CPUs, and cgroup quota in CPUs.
func (c *Config) waitingAmong(ranks, cpus int, quota float64) progress.Options {
	// Under a quota, the time that one rank spins away is taken from all.
	yields := c.yield || quota < float64(ranks)
	opts := progress.Options{Spin: c.spin, Crowded: yields || ranks > cpus}
	if yields {
		opts.Spin = min(opts.Spin, shortSpin)
	}
	return opts
}

// rebalances reports whether a rank that waits so should move its thread to even out the CPUs.
func (c *Config) rebalances(waiting progress.Options) bool {
	return c.rebalance && waiting.Crowded && !waiting.InProcess
}
