package core

import "github.com/ompi-go/ompi-go/internal/rte"

// AppNum asks the launcher which of the job's programs this rank runs.
func (j *Instance) AppNum() (int, bool) { return j.process.launcher.AppNum() }

// UniverseSize asks the launcher how many ranks the job's hosts have room for.
func (j *Instance) UniverseSize() (int, bool) { return j.process.launcher.UniverseSize() }

// LauncherSocket returns the descriptor of the connection to the launcher, or 0.
func (j *Instance) LauncherSocket() int {
	if client, ok := j.process.launcher.(rte.PMI); ok {
		return client.Socket()
	}
	return 0
}
