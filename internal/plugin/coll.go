package plugin

import (
	"errors"
	"fmt"
	"maps"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/base/schedule"
	"github.com/ompi-go/ompi-go/internal/plugin/protocol"
)

// planner stands in for a coll plugin. The rank caches its plans like any
// others, so the plugin hears of each shape of call once for each communicator.
type planner struct {
	*plugin
	uniform map[string]string
	modules uint64   // how many the plugin has been told of
	freed   []uint64 // it has yet to be told of these
}

func (p *planner) Open(host *framework.Host) error {
	opened, err := p.open(host)
	p.uniform = map[string]string{}
	maps.Copy(p.uniform, opened.Uniform)
	p.uniform[fmt.Sprintf("the SHA-256 of the plugin mca_coll_%s", p.name)] = p.checksum
	return err
}

// UniformSettings implements coll.Uniform.
func (p *planner) UniformSettings() map[string]string { return p.uniform }

// Module asks nothing: if the plugin declines the communicator, it declines each call.
func (p *planner) Module(comm coll.Comm) (coll.Module, error) {
	return &module{planner: p, comm: comm}, nil
}

func (p *planner) Close() error { return p.close(false) }

type module struct {
	planner *planner
	comm    coll.Comm
	id      uint64 // 0 until the first call
}

// Plan never turns a failure into a refusal: this rank alone would then go on to another algorithm.
func (m *module) Plan(call *coll.Call) (coll.Plan, error) {
	p := m.planner
	q := protocol.Question{Freed: p.freed, Call: *call}
	if p.freed = nil; m.id == 0 {
		p.modules++
		m.id, q.Comm = p.modules, describeComm(m.comm)
	}
	q.Module = m.id
	answer, err := ask(p.process, protocol.Plan, q)
	if err != nil {
		return coll.Plan{}, local(err)
	}
	return p.accept(answer, call)
}

func (p *plugin) accept(answer protocol.Answer, call *coll.Call) (coll.Plan, error) {
	if err := schedule.Validate(&answer.Schedule, call); err != nil {
		return coll.Plan{}, local(fmt.Errorf("plugin %s gave a schedule that cannot be run: %w", p.path, err))
	}
	return coll.Plan{Algorithm: answer.Algorithm, Schedule: answer.Schedule}, nil
}

// local makes any error but a refusal a coll.LocalError: the other ranks' plugins may not have failed.
func local(err error) error {
	if errors.As(err, new(*framework.Refusal)) {
		return err
	}
	return coll.LocalError{Err: err}
}

func (m *module) Free() {
	if m.id != 0 {
		m.planner.freed = append(m.planner.freed, m.id)
	}
}
