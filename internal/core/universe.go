package core

import "github.com/ompi-go/ompi-go/internal/rte/pmi"

// AppNum asks the launcher which of the job's programs this rank runs.
func (j *Instance) AppNum() (int, bool) {
	if client, ok := j.launcher.(*pmi.Client); ok {
		return client.AppNum()
	}
	return 0, false
}

// UniverseSize asks the launcher how many ranks the job's hosts have room for.
func (j *Instance) UniverseSize() (int, bool) {
	if client, ok := j.launcher.(*pmi.Client); ok {
		return client.UniverseSize()
	}
	return 0, false
}

// LauncherSocket returns the descriptor of the connection to the launcher, or 0.
func (j *Instance) LauncherSocket() int {
	if client, ok := j.launcher.(*pmi.Client); ok {
		return client.Socket()
	}
	return 0
}
