package core

import "github.com/ompi-go/ompi-go/internal/rte"

// AppNum asks the launcher which of the job's programs this rank runs.
func (j *Instance) AppNum() (int, bool) { return j.process.launcher.AppNum() }

// UniverseSize asks the launcher how many ranks the job's hosts have room for.
func (j *Instance) UniverseSize() (int, bool) { return j.process.launcher.UniverseSize() }

// RawAbort returns the descriptor of the connection to the launcher, or 0, and
// what to write there to end the job with a code. It is for where Go cannot run.
func (j *Instance) RawAbort(code int) (socket int, message []byte) {
	if launcher, ok := j.process.launcher.(rte.Remote); ok {
		return launcher.Socket(), launcher.AbortMessage(code)
	}
	return 0, nil
}
