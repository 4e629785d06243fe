package core

import (
	"fmt"
	"sync"

	"github.com/ompi-go/ompi-go/internal/rte/control"
)

// causes is how the user learns why a collective has failed, whatever the rank
// where it did makes of its error. mpirun-go prints a cause only if some rank has
// been left with a mere pointer to it. Under another launcher nobody knows that,
// so each rank prints its own.
type causes struct {
	mu     sync.Mutex
	sites  map[string]bool // those that have been told of
	wanted sync.Once
}

// maxSites bounds what a rank tells.
const maxSites = 256

// TellCause passes on the first failure of each place in the program. It needs no lock.
func (j *Instance) TellCause(site, text string) {
	c := &j.causes
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sites[site] || len(c.sites) == maxSites {
		return
	}
	if c.sites == nil {
		c.sites = map[string]bool{}
	}
	c.sites[site] = true
	if j.process.control == nil || j.process.control.Send(control.Cause{Site: site, Text: text}) != nil {
		_, _ = fmt.Fprintf(j.Logs, "ompi-go: a collective failed on rank %d: %s\n", j.Rank, text)
	}
}

// WantCause says that this rank has got an error whose cause is on another. It needs no lock.
func (j *Instance) WantCause() {
	j.causes.wanted.Do(func() {
		if j.process.control != nil {
			_ = j.process.control.Send(control.CauseWanted{}) // the listener sees to a launcher that is gone
		}
	})
}
