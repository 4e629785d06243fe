package core

import (
	"errors"
	"sync"

	"github.com/ompi-go/ompi-go/internal/rte"
	"github.com/ompi-go/ompi-go/internal/rte/hostnames"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Names publishes the names of ports: to the launcher's jobs if it has such a service, to the
// user's other jobs on this host, and in mpi_name_dir. Its methods are called without the instance's lock.
type Names struct {
	instance *Instance

	mu        sync.Mutex
	published map[string]publication // by service
}

type publication struct {
	port       string
	owner      Session
	atLauncher bool
	onHost     func() // ends it there; nil if another job has the name
}

// Limits of what is published, which every launcher can carry.
const (
	maxService = 4096
	maxPort    = 255
)

func checkService(service string) error {
	if service == "" || len(service) > maxService {
		return mpierr.New(mpierr.Arg, "the name of a service has 1 to %d bytes, not %d", maxService, len(service))
	}
	return nil
}

func (n *Names) launcher() rte.Dynamic {
	launcher, _ := n.instance.process.launcher.(rte.Dynamic)
	return launcher
}

// Publish gives a port a name, which ends with its owner.
func (n *Names) Publish(owner Session, service, port string) error {
	if err := checkService(service); err != nil {
		return err
	}
	if port == "" || len(port) > maxPort {
		return mpierr.New(mpierr.Port, "the name of a port has 1 to %d bytes, not %d", maxPort, len(port))
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	p := publication{port: port, owner: owner}
	_, taken := n.published[service]
	if launcher := n.launcher(); launcher != nil && !taken {
		var err error
		if taken, err = launcher.Publish(service, port); err != nil && !errors.Is(err, errors.ErrUnsupported) {
			return mpierr.New(mpierr.Service, "%w", err)
		}
		p.atLauncher = err == nil
	}
	if !taken {
		// Under different launchers, two jobs on one host may each use a name for themselves.
		p.onHost, taken = hostnames.Publish(service, port)
		taken = taken && !p.atLauncher
	}
	if taken {
		return mpierr.New(mpierr.Service, "%.100q has been published already", service)
	}
	if n.published == nil {
		n.published = map[string]publication{}
	}
	n.published[service] = p
	err := n.instance.nameDir.publish(service, port)
	if err != nil {
		_ = n.withdraw(service) // the first error is the one that matters
	}
	return err
}

// Lookup returns the port that has a name.
func (n *Names) Lookup(service string) (string, error) {
	if err := checkService(service); err != nil {
		return "", err
	}
	n.mu.Lock()
	p, found := n.published[service]
	n.mu.Unlock()
	port := p.port
	if launcher := n.launcher(); launcher != nil && !found {
		var err error
		if port, found, err = launcher.Lookup(service); err != nil && !errors.Is(err, errors.ErrUnsupported) {
			return "", mpierr.New(mpierr.Name, "%w", err)
		}
	}
	if !found {
		port, found = hostnames.Lookup(service)
	}
	if !found {
		var err error
		if port, found, err = n.instance.nameDir.lookup(service); err != nil {
			return "", mpierr.New(mpierr.Name, "%w", err)
		}
	}
	if !found {
		return "", mpierr.New(mpierr.Name, "%.100q has not been published under this launcher, on this host or in mpi_name_dir", service)
	}
	return port, nil
}

// Unpublish undoes this process's Publish.
func (n *Names) Unpublish(service string) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if _, found := n.published[service]; !found {
		return mpierr.New(mpierr.Service, "this process has not published %.100q", service)
	}
	return n.withdraw(service)
}

func (n *Names) withdraw(service string) error {
	p := n.published[service]
	if delete(n.published, service); p.onHost != nil {
		p.onHost()
	}
	err := n.instance.nameDir.unpublish(service, p.port)
	if p.atLauncher {
		err = errors.Join(err, n.launcher().Unpublish(service))
	}
	if err != nil {
		return mpierr.New(mpierr.Service, "%w", err)
	}
	return nil
}

// release withdraws the names of a session, or all if that is nil.
func (n *Names) release(owner Session) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for service, p := range n.published {
		if owner == nil || p.owner == owner {
			_ = n.withdraw(service) // a launcher that is gone has no names
		}
	}
}
