package osctest

import (
	"errors"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/internal/testing/kit"
	"github.com/ompi-go/ompi-go/params"
)

// factory makes the rank a component that is asked first, and asks the one under test.
func (r *rank) factory() framework.Factory {
	info := framework.Info{Name: "osctest", Priority: kit.First, Always: true}
	return osc.Framework.Factory(info, func(*params.Scope) osc.Component { return spy{r} })
}

type spy struct{ *rank }

func (spy) Open(*osc.Host) error { return nil }
func (spy) Close() error         { return nil }

func (s spy) Module(w osc.Window) (osc.Module, error) {
	module, err := s.ask(w)
	if _, declined := errors.AsType[*framework.Refusal](err); declined {
		s.outcome.reason.Store(new(err.Error()))
		s.outcome.declined.Store(true)
	}
	if err != nil {
		return nil, err
	}
	s.outcome.served.Store(true)
	w.Register(module)
	s.module = &watched{Module: module, rank: s.rank}
	return s.module, nil
}

func (s spy) ask(w osc.Window) (osc.Module, error) {
	for _, e := range s.Instance.OSCs.Entries() {
		if e.Name == s.component && e.Open {
			return e.Component.Module(w)
		} else if e.Name == s.component {
			return nil, framework.Decline("%s", e.Reason)
		}
	}
	return nil, errors.New("it is not among the components")
}

// watched is the module under test, with an account of its Completions.
type watched struct {
	osc.Module
	rank *rank
	owed int
}

func (m *watched) Put(origin datatype.Data, at osc.Target, done osc.Completion) error {
	return m.access(done, func(done osc.Completion) error { return m.Module.Put(origin, at, done) })
}

func (m *watched) Get(result datatype.Data, at osc.Target, done osc.Completion) error {
	return m.access(done, func(done osc.Completion) error { return m.Module.Get(result, at, done) })
}

func (m *watched) Accumulate(u osc.Update, at osc.Target, done osc.Completion) error {
	return m.access(done, func(done osc.Completion) error { return m.Module.Accumulate(u, at, done) })
}

func (m *watched) access(done osc.Completion, start func(osc.Completion) error) error {
	if done == nil {
		return start(nil)
	}
	d := &debt{Completion: done, module: m}
	m.owed++
	err := start(d)
	if err != nil {
		d.settle("an access told its Completion, and failed too")
	}
	return err
}

// debt is a Completion that is yet to be told.
type debt struct {
	osc.Completion
	module  *watched
	settled bool
}

func (d *debt) settle(fault string) (first bool) {
	if d.settled {
		d.module.rank.Report("%s", fault)
		return false
	}
	d.settled = true
	d.module.owed--
	return true
}

func (d *debt) Done(err error) {
	if d.settle("a Completion was told twice, or after its access had failed") {
		d.Completion.Done(err)
	}
}
