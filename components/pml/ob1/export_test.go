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

// Inspector is an ob1 that a test can look into. It serves one rank.
type Inspector struct{ module *module }

// Factory returns the component.
func (i *Inspector) Factory() framework.Factory {
	return pml.Framework.Factory(framework.Info{Name: "inspected", Priority: 100, Help: "ob1 under inspection"},
		func(*params.Scope) pml.Component {
			i.module = &module{unexpectedMemory: 128 << 20}
			return i.module
		})
}

// Indexed returns how many of a peer's unmatched sends are found without a search.
func (i *Inspector) Indexed(peer int) int {
	i.module.host.Progress.Lock()
	defer i.module.host.Progress.Unlock()
	return len(i.module.peer(peer).unmatched)
}
