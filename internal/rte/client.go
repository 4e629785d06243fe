// Package rte is the run-time environment: it takes a process into its job and
// out again, through whichever launcher started it.
package rte

import (
	"fmt"
	"strconv"

	"github.com/ompi-go/ompi-go/internal/rte/modex"
	"github.com/ompi-go/ompi-go/internal/rte/pmi"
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

	// Abort asks for the end of the job, and does not wait.
	Abort(code int)

	// Finalize says that this process ends in good order.
	Finalize() error
}

// PMI is the Client of PMI-1, whose store is flat: the rank becomes a part of the key.
type PMI struct{ *pmi.Client }

// Self implements modex.Store.
func (c PMI) Self() modex.Proc { return modex.Proc{Job: c.Job(), Rank: c.Rank()} }

// Put implements modex.Store.
func (c PMI) Put(key string, value []byte) error { return c.Client.Put(flatKey(c.Rank(), key), value) }

// Share implements modex.Store.
func (c PMI) Share(key string, value []byte) error {
	return c.Client.Put(flatKey(modex.AnyRank, key), value)
}

// Get implements modex.Store. It never asks for another job's store, for which Hydra would end this one.
func (c PMI) Get(proc modex.Proc, key string) (value []byte, found bool, err error) {
	if proc.Job != c.Job() {
		return nil, false, fmt.Errorf("a PMI-1 launcher tells nothing of another job, such as %s", proc.Job)
	}
	return c.Client.Get(flatKey(proc.Rank, key))
}

func flatKey(rank int, key string) string {
	if rank == modex.AnyRank {
		return key + "-any"
	}
	return key + "-" + strconv.Itoa(rank)
}
