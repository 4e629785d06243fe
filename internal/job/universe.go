package job

import "github.com/ompi-go/ompi-go/internal/pmi"

// AppNum asks the launcher which of the job's programs this rank runs.
func (j *Job) AppNum() (int, bool) {
	if client, ok := j.launcher.(*pmi.Client); ok {
		return client.AppNum()
	}
	return 0, false
}

// UniverseSize asks the launcher how many ranks the job's hosts have room for.
func (j *Job) UniverseSize() (int, bool) {
	if client, ok := j.launcher.(*pmi.Client); ok {
		return client.UniverseSize()
	}
	return 0, false
}

// LauncherSocket returns the descriptor of the connection to the launcher, or 0.
func (j *Job) LauncherSocket() int {
	if client, ok := j.launcher.(*pmi.Client); ok {
		return client.Socket()
	}
	return 0
}
