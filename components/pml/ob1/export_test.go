package ob1

import (
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/params"
)

// FactoryOfAJob returns an ob1 that divides the given memory as one in a job of that many ranks.
func FactoryOfAJob(ranks, memory int) framework.Factory {
	return pml.Framework.Factory(framework.Info{Name: "scaled", Priority: 100, Help: "ob1 in a larger job"},
		func(*params.Scope) pml.Component { return scaled{&module{unexpectedMemory: memory}, ranks} })
}

type scaled struct {
	*module
	ranks int
}

func (s scaled) Module(next func() (pml.Module, error)) (pml.Module, error) {
	m, err := s.module.Module(next)
	s.budget = newBudget(s.unexpectedMemory, s.ranks)
	return m, err
}
