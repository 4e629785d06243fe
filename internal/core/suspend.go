package core

import "github.com/ompi-go/ompi-go/internal/rte"

// suspend follows the end of j. It lets the program end in good order, but keeps the way back into the job if it can.
func (p *Process) suspend(launcher rte.PMI, j *Instance) error {
	if p.control != nil {
		p.control.Pause()
		p.listeners.Wait()
		p.recipient.Store(nil)
	}
	if p.control != nil || launcher.CanRejoin() {
		p.resume = func() error {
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
	fence := j.watchedFence("after their last Finalize, all ranks must call it again")
	p.resume = func() error {
		standIn.Dismiss()
		return fence()
	}
	return nil
}

// rejoin waits for all ranks, so that no rank's last instance meets another's next.
func (p *Process) rejoin() error {
	resume := p.resume
	if p.resume = nil; resume == nil {
		resume = p.launcher.Fence
	}
	return resume()
}
