package rte

import (
	"context"

	"github.com/ompi-go/ompi-go/internal/rte/pmi"
)

// Program is one part of a job to spawn. Its hints have the standard's names.
type Program = pmi.Program

// Dynamic is a Client whose launcher can start more jobs and keep the names of ports.
// A method returns errors.ErrUnsupported if the launcher turns out to lack that service.
type Dynamic interface {
	// Spawn asks for a job whose ranks get the port from ParentPort. It returns when ctx ends, at the latest.
	Spawn(ctx context.Context, programs []Program, port string) error

	// ParentPort returns the port of those who have spawned this job, or "".
	ParentPort() (string, error)

	// Publish is refused if the service has a port already.
	Publish(service, port string) (refused bool, _ error)
	Lookup(service string) (port string, found bool, _ error)
	Unpublish(service string) error
}

var _ Dynamic = PMI{}
