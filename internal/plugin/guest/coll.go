package guest

import (
	"errors"

	"google.golang.org/grpc"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/base/sealed"
	"github.com/ompi-go/ompi-go/internal/plugin/protocol"
	"github.com/ompi-go/ompi-go/params/mca"
)

// planner runs a coll component.
type planner struct {
	*guest
	component coll.Component
	modules   map[uint64]module
}

type module struct {
	coll.Module
	absent error
}

func (p *planner) register(factory framework.Factory, set *mca.Set) error {
	stack, err := create(coll.Framework, factory, set)
	if err == nil {
		p.component = stack.Entries()[0].Component
	}
	return err
}

func (p *planner) handlers() []grpc.MethodDesc {
	return []grpc.MethodDesc{handler(p.guest, protocol.Plan, p.plan)}
}

func (p *planner) open(host framework.Host) (opened protocol.Opened, err error) {
	if err := p.component.Open(&host); err != nil {
		return opened, err
	}
	if u, ok := p.component.(coll.Uniform); ok {
		opened.Uniform = u.UniformSettings()
	}
	opened.Note = note(p.component)
	return opened, nil
}

func (p *planner) start(protocol.None) (protocol.None, error) { return start(p.component) }

func (p *planner) plan(q protocol.Question) (answer protocol.Answer, err error) {
	for _, id := range q.Freed {
		p.free(id)
	}
	m, known := p.modules[q.Module]
	if q.Comm != nil {
		m.Module, m.absent = p.component.Module(comm{d: q.Comm})
		p.modules[q.Module] = m
	} else if !known {
		return answer, errors.New("the communicator was never described")
	}
	if m.absent != nil {
		return answer, m.absent
	}
	plan, err := m.Plan(&q.Call)
	if err == nil && (plan.Direct != nil || plan.General != nil) {
		err = framework.Decline("its algorithm %q is direct, which takes a component that is compiled in", plan.Algorithm)
	}
	return protocol.Answer{Algorithm: plan.Algorithm, Schedule: plan.Schedule}, err
}

func (p *planner) free(id uint64) {
	if freer, ok := p.modules[id].Module.(coll.Freer); ok && p.modules[id].absent == nil {
		freer.Free()
	}
	delete(p.modules, id)
}

func (p *planner) close(protocol.Closing) (protocol.None, error) {
	for id := range p.modules {
		p.free(id)
	}
	return protocol.None{}, p.component.Close()
}

// comm is a coll.Comm from its description.
type comm struct {
	sealed.Mark
	d *protocol.Comm
}

func (c comm) Rank() int            { return c.d.Rank }
func (c comm) Size() int            { return len(c.d.Processes) }
func (c comm) RemoteSize() int      { return c.d.RemoteSize }
func (c comm) Process(rank int) int { return c.d.Processes[rank] }
func (c comm) Context() uint64      { return c.d.Context }
func (c comm) Node(rank int) int    { return c.d.Nodes[rank] }
func (c comm) NUMA(rank int) int    { return c.d.NUMA[rank] }
func (c comm) Err() error           { return nil }

func (c comm) Info(key string) (string, bool) {
	value, ok := c.d.Info[key]
	return value, ok
}

func (c comm) Subgroup(g coll.Group) coll.Subgroup {
	if int(g) < len(c.d.Subgroups) {
		return c.d.Subgroups[g]
	}
	return coll.Subgroup{Rank: coll.NoRank}
}

func (comm) AddSubgroup([]int) (coll.Group, error) {
	return 0, errors.New("a plugin cannot add subgroups; compile the component in")
}

func (comm) FailedAllreduces() int { return 0 } // only a direct algorithm has use for it

func (comm) All(coll.Group, bool) (bool, error) {
	return false, errors.New("only a direct algorithm may ask all ranks, and a plugin has none")
}
