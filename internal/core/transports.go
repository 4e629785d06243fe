package core

import (
	"errors"
	"fmt"
)

// checkTransports fails a start at which no BTL could carry a message, so that the job does not die at its first.
func (j *Instance) checkTransports() error {
	var beyondSelf, beyondNode bool
	for _, btl := range j.BTLs.Statuses() {
		if btl.Open && btl.Name != "self" {
			beyondSelf, beyondNode = true, beyondNode || btl.Name != "shm"
		}
	}
	switch {
	case j.Size > 1 && !beyondSelf:
		return fmt.Errorf("%w between ranks (%s); see the btl parameter", ErrNoTransport, j.BTLs.Explain())
	case j.Topology.Nodes() > 1 && !beyondNode:
		return fmt.Errorf("%w between the job's %d nodes (%s); see the btl parameter", ErrNoTransport, j.Topology.Nodes(), j.BTLs.Explain())
	}
	return nil
}

// ErrNoTransport is the fault of settings under which some ranks cannot reach each other.
var ErrNoTransport = errors.New("no transport is left")
