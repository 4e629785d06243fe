package job

import (
	"runtime"
	"time"

	"github.com/ompi-go/ompi-go/framework/progress"
)

// thriftySpin replaces mpi_spin_time where spinning costs what others need.
const thriftySpin = 50 * time.Microsecond

// waiting says how this rank should wait.
func (j *Job) waiting() progress.Options {
	opts := progress.Options{
		Spin:      j.spin,
		Crowded:   j.yield || j.Topology.HostSize() > runtime.NumCPU(),
		InProcess: j.world != nil,
	}
	if j.yield {
		opts.Spin = min(opts.Spin, thriftySpin)
	}
	return opts
}
