package core

import (
	"crypto/sha256"
	"encoding/binary"
	"strconv"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Job is what a process must know of a job to enter it in its process table.
type Job struct {
	Name    string // the launcher's
	Opening int    // how many instances its processes have had before
	Hosts   []int  // of each rank
	Cut     node.Cut
}

// ID differs from one opening to the next, as addresses do.
func (job Job) ID() proc.Job {
	sum := sha256.Sum256([]byte(strconv.Itoa(job.Opening) + " " + job.Name))
	return proc.Job(binary.LittleEndian.Uint64(sum[:]))
}

// keyPrefix keeps the openings apart in the launcher's store, which takes a key only once.
func (job Job) keyPrefix() string {
	if job.Opening == 0 {
		return ""
	}
	return strconv.Itoa(job.Opening) + "."
}

// Job describes the instance's own job.
func (j *Instance) Job() Job { return j.job }

// AddJob enters another job's ranks in the process table, and returns the peer that its
// rank 0 is. A process refuses one whose addresses its directory has not learned,
// so both must have the other's before either sends.
// It needs the lock.
func (j *Instance) AddJob(job Job) (first int, err error) {
	for _, e := range j.PMLs.Usable() {
		if _, grows := e.Component.(framework.Grower); e.Taken && !grows {
			return 0, mpierr.New(mpierr.UnsupportedOperation, "pml %s serves only one job, for it is no framework.Grower; see the pml parameter", e.Name)
		}
	}
	if first, err = j.addProcs(job.ID(), len(job.Hosts)); err != nil {
		return 0, mpierr.New(mpierr.Arg, "adding the job %s: %w", job.Name, err)
	}
	j.addNodes(node.NewTopology(0, job.Hosts, job.Cut))
	j.Router.Grow(j.Procs.Len())
	for _, f := range j.frameworks() {
		f.stack().Grow(j.Procs.Len())
	}
	return first, nil
}
