// Package rte is the run-time environment: it takes a process into its job and
// out again, through whichever launcher started it.
//
// [Connect] runs once in a process, before its instance exists. It opens the components, which look
// only at the environment, and has the best one connect. Through the [Client] that results a rank
// learns its job's layout, puts its modex entries, fences, and gets its peers' on demand. It ends
// with Finalize or Abort. [Remote], [Dynamic] and [Notifier] are what some clients can do besides.
package rte

import (
	"github.com/ompi-go/ompi-go/internal/rte/modex"
	"github.com/ompi-go/ompi-go/internal/rte/pmix"
)

// Client is a process's connection to its launcher. Its methods are safe from any goroutine.
type Client interface {
	modex.Store

	// Size returns the number of ranks in the job.
	Size() int

	// Nodes returns the host of each rank. Every rank must call it, once.
	Nodes() ([]int, error)

	// AppNum returns which of the job's programs this process runs, and UniverseSize
	// how many ranks the job's hosts have room for, if the launcher tells.
	AppNum() (int, bool)
	UniverseSize() (int, bool)

	// Fence waits until every rank has called it.
	Fence() error

	// Abort asks for the end of the job, and does not wait for that.
	Abort(code int)

	// Finalize says that this process ends in good order.
	Finalize() error
}

// Remote is a Client whose launcher is another process.
type Remote interface {
	// Socket returns the connection's descriptor, and AbortMessage what to write there for an abort from where Go cannot run.
	Socket() int
	AbortMessage(code int) []byte

	// LauncherCPUs returns those that the launcher deals out to this host's ranks, or none if they are unknown.
	LauncherCPUs() []int
}

// Notifier is a Client whose launcher tells of deaths.
type Notifier interface {
	// Watch replaces the watcher, and tells the new one what has happened so far.
	Watch(pmix.Watcher)
}
