package rte

import (
	"context"
	"strings"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/rte/inherit"
	"github.com/ompi-go/ompi-go/internal/rte/pmix"
	"github.com/ompi-go/ompi-go/params"
)

func pmixFactory() framework.Factory {
	info := framework.Info{Name: "pmix", Priority: 40, Help: "PMIx, which Open MPI's mpirun and srun --mpi=pmix offer"}
	return Framework.Factory(info, func(*params.Scope) Component { return &pmixComponent{} })
}

type pmixComponent struct{ server pmix.Server }

func (c *pmixComponent) Open(environ []string) (err error) {
	env := func(name string) string { return inherit.Getenv(environ, name) }
	job := env("PMIX_NAMESPACE")
	switch used, _ := taken(environ); {
	case !pmix.Offered(environ):
		return framework.Decline("no launcher has set PMIX_RANK")
	case used:
		return framework.Decline("a rank has joined through these PMIX_ variables already")
	case strings.HasPrefix(job, "slurm.pmix.") && isSlurmStep(env("SLURM_STEP_ID")) && !strings.HasSuffix(job, "."+env("SLURM_STEP_ID")):
		return framework.Decline("the PMIX_ variables are left from another step, %s", job)
	}
	if c.server, err = pmix.Find(environ); err != nil {
		return framework.Decline("%w", err)
	}
	return nil
}

// Describe implements framework.Describer.
func (c *pmixComponent) Describe() string { return "the launcher has PMIx " + c.server.Version }

func (c *pmixComponent) Connect() (Client, error) {
	client, err := c.server.Connect()
	if err != nil {
		return nil, err
	}
	return PMIx{client}, nil
}

func (*pmixComponent) Close() error { return nil }

// PMIx is the Client of PMIx.
type PMIx struct{ *pmix.Client }

var (
	_ Dynamic  = PMIx{}
	_ Remote   = PMIx{}
	_ Notifier = PMIx{}
)

// LauncherCPUs implements Remote. A TCP socket does not tell who has its other end.
func (c PMIx) LauncherCPUs() []int { return hw.SetterCPUs("PMIX_NAMESPACE=" + c.Self().Job) }

// Spawn implements Dynamic.
func (c PMIx) Spawn(ctx context.Context, programs []Program, port string) error {
	converted := make([]pmix.Program, len(programs))
	for i, p := range programs {
		converted[i] = pmix.Program(p)
	}
	return c.Client.Spawn(ctx, converted, port)
}
