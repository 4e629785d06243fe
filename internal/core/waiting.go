package core

import (
	"math"
	"os"
	"runtime"
	"time"

	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/hw"
)

// thriftySpin replaces mpi_spin_time where spinning costs what others need.
const thriftySpin = 50 * time.Microsecond

// waiting says how this rank should wait.
func (j *Instance) waiting() progress.Options {
	quota := math.Inf(1)
	if j.world == nil {
		quota = hw.Quota(os.DirFS("/"))
	}
	opts := j.waitingAmong(j.Topology.HostSize(), runtime.NumCPU(), quota)
	opts.InProcess = j.world != nil
	return opts
}

// waitingAmong is for a host's ranks, which may run on so many CPUs for so many CPUs' worth of time.
func (c *Config) waitingAmong(ranks, cpus int, quota float64) progress.Options {
	// Under a quota, the time that one rank spins away is taken from all.
	thrifty := c.yield || quota < float64(ranks)
	opts := progress.Options{Spin: c.spin, Crowded: thrifty || ranks > cpus}
	if thrifty {
		opts.Spin = min(opts.Spin, thriftySpin)
	}
	return opts
}
