package core

import (
	"fmt"
	"time"

	"github.com/ompi-go/ompi-go/internal/rte"
)

// rest follows the end of j. It lets the program end in good order, but keeps the way back into the job if it can.
func (p *Process) rest(launcher rte.PMI, j *Instance) error {
	if p.control != nil {
		p.control.Pause()
		p.listeners.Wait()
		p.addressee.Store(nil)
	}
	if p.control != nil || launcher.CanRejoin() {
		p.wake = func() error {
			if err := launcher.Rejoin(); err != nil {
				return err
			}
			return launcher.Fence()
		}
		return launcher.Leave()
	}
	if j.options.Final {
		return p.leave(true)
	}
	standIn, err := launcher.FinalizeAtExit()
	if err != nil { // as in a container with no shell
		return p.leave(true)
	}
	logs, rank, patience := j.Logs, j.Rank, j.StallReport
	p.wake = func() error {
		if standIn.Dismiss(); patience > 0 { // this launcher does not tell of a rank that has ended instead
			defer time.AfterFunc(patience, func() {
				_, _ = fmt.Fprintf(logs, "ompi-go: rank %d has waited %v in Init (mpi_stall_report): "+
					"after their last Finalize, all ranks must call it again\n", rank, patience)
			}).Stop()
		}
		return launcher.Fence()
	}
	return nil
}

// rejoin waits for all ranks, so that no rank's last instance meets another's next.
func (p *Process) rejoin() error {
	wake := p.wake
	if p.wake = nil; wake == nil {
		wake = p.launcher.Fence
	}
	return wake()
}
