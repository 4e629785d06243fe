package rte

import (
	"fmt"
	"strconv"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/rte/inherit"
	"github.com/ompi-go/ompi-go/internal/rte/modex"
	"github.com/ompi-go/ompi-go/internal/rte/pmi"
	"github.com/ompi-go/ompi-go/internal/rte/pmix"
	"github.com/ompi-go/ompi-go/params"
)

// PMI-1 comes first. Where srun has started Hydra's proxies, the ranks inherit the PMIx that was meant for those.
func pmiFactory() framework.Factory {
	info := framework.Info{Name: "pmi", Priority: 50, Help: "PMI-1, which mpirun-go, Hydra and srun --mpi=pmi2 offer"}
	return Framework.Factory(info, func(*params.Scope) Component { return &pmiComponent{} })
}

type pmiComponent struct{ environ []string }

func (c *pmiComponent) Open(environ []string) error {
	env := func(name string) string { return inherit.Getenv(environ, name) }
	fd, notFD := strconv.Atoi(env("PMI_FD"))
	switch c.environ = environ; {
	case !pmi.Offered(environ):
		return framework.Decline("no launcher has set PMI_FD or PMI_PORT")
	case pmix.Offered(environ) && env("OMPI_COMM_WORLD_RANK") != "" && notFD == nil && !inherit.IsSocket(fd):
		return framework.Decline("PMI_FD is left from a job around Open MPI's mpirun")
	}
	return nil
}

func (c *pmiComponent) Connect() (Client, error) {
	client, err := pmi.Connect(c.environ)
	if err != nil {
		return nil, err
	}
	return PMI{client}, nil
}

func (*pmiComponent) Close() error { return nil }

// PMI is the Client of PMI-1, whose store is flat: the rank becomes a part of the key.
type PMI struct{ *pmi.Client }

var _ Remote = PMI{}

// LauncherCPUs implements Remote.
func (c PMI) LauncherCPUs() []int { return hw.PeerCPUs(c.Socket()) }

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
