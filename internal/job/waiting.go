package job

import (
	"os"
	"runtime"
	"time"

	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/hardware"
)

// thriftySpin replaces mpi_spin_time where spinning costs what others need.
const thriftySpin = 50 * time.Microsecond

// waiting says how this rank should wait.
func (j *Job) waiting() progress.Options {
	// Under a quota, the time that one rank spins away is taken from all.
	thrifty := j.yield || j.world == nil && hardware.Quota(os.DirFS("/")) < float64(j.Topology.HostSize())
	opts := progress.Options{
		Spin:      j.spin,
		Crowded:   thrifty || j.Topology.HostSize() > runtime.NumCPU(),
		InProcess: j.world != nil,
	}
	if thrifty {
		opts.Spin = min(opts.Spin, thriftySpin)
	}
	return opts
}
