package osctest_test

import (
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/components"
	"github.com/ompi-go/ompi-go/components/osc/am"
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/framework/osc/osctest"
	"github.com/ompi-go/ompi-go/op"
	"github.com/ompi-go/ompi-go/params"
)

func TestBuiltins(t *testing.T) {
	for _, factory := range components.Builtin() {
		if factory.Framework() == osc.Framework.Name {
			t.Run(factory.Info().Name, func(t *testing.T) {
				t.Parallel()
				if err := osctest.Check(factory); err != nil {
					t.Error(err)
				}
			})
		}
	}
}

// wrapper is osc am with its modules wrapped. It takes created windows only.
type wrapper struct {
	osc.Component
	wrap func(osc.Module) osc.Module
}

func wrapping(wrap func(osc.Module) osc.Module) framework.Factory {
	return osc.Framework.Factory(framework.Info{Name: "wrapper"}, func(scope *params.Scope) osc.Component {
		inner, _ := am.Factory().New(scope).(osc.Component)
		return wrapper{inner, wrap}
	})
}

func (c wrapper) Module(w osc.Window) (osc.Module, error) {
	if c.wrap == nil || w.Flavor() != osc.FlavorCreate {
		return nil, framework.Decline("it is choosy")
	}
	module, err := c.Component.Module(w)
	return c.wrap(module), err
}

func TestAWrapperThatOnlyEmbedsPasses(t *testing.T) {
	t.Parallel()
	if err := osctest.Check(wrapping(func(m osc.Module) osc.Module { return struct{ osc.Module }{m} })); err != nil {
		t.Error(err)
	}
}

// Each of these breaks one rule.
type (
	shortPut   struct{ osc.Module }
	noLock     struct{ osc.Module }
	noWait     struct{ osc.Module }
	onlySums   struct{ osc.Module }
	alwaysSwap struct{ osc.Module }
	tellsTwice struct{ osc.Module }
	neverTells struct{ osc.Module }
)

func (m shortPut) Put(origin datatype.Data, at osc.Target, done osc.Completion) error {
	return m.Module.Put(origin.Slice(0, osc.MaxPiece), at, done)
}

func (m noLock) Lock(rank int, _ osc.LockKind) error { return m.Module.Lock(rank, osc.Unchecked) }

func (noWait) Completed(int) bool { return true }

func (m onlySums) Accumulate(u osc.Update, at osc.Target, done osc.Completion) error {
	if u.Op == op.Prod {
		u.Op = op.Sum
	}
	return m.Module.Accumulate(u, at, done)
}

func (m alwaysSwap) Accumulate(u osc.Update, at osc.Target, done osc.Completion) error {
	u.Compare = datatype.Data{}
	return m.Module.Accumulate(u, at, done)
}

func (m tellsTwice) Put(origin datatype.Data, at osc.Target, done osc.Completion) error {
	if done != nil {
		done.Done(nil)
	}
	return m.Module.Put(origin, at, done)
}

func (m neverTells) Accumulate(u osc.Update, at osc.Target, _ osc.Completion) error {
	return m.Module.Accumulate(u, at, nil)
}

func TestBrokenOnesFail(t *testing.T) {
	for want, wrap := range map[string]func(osc.Module) osc.Module{
		"after a Put: element":           func(m osc.Module) osc.Module { return shortPut{m} },
		"a lock was granted":             func(m osc.Module) osc.Module { return noLock{m} },
		"the result of NoOp after Prod":  func(m osc.Module) osc.Module { return onlySums{m} },
		"the results of swapping":        func(m osc.Module) osc.Module { return alwaysSwap{m} },
		"a Completion was told twice":    func(m osc.Module) osc.Module { return tellsTwice{m} },
		"their Completions were not":     func(m osc.Module) osc.Module { return neverTells{m} },
		"serves no window: it is choosy": nil,

		// Either end may notice first: the target misses the data, and the origin's Put is refused.
		"in Post, Start, Complete and Wait": func(m osc.Module) osc.Module { return noWait{m} },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			if err := osctest.Check(wrapping(wrap)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

type neverPosted struct{ osc.Module }

func (neverPosted) Posted(int) bool { return false }

func TestAHangIsAFinding(t *testing.T) {
	t.Parallel()
	err := osctest.Check(wrapping(func(m osc.Module) osc.Module { return neverPosted{m} }), params.Setting{Name: "osctest_patience", Value: "1s"})
	if want := "stalled, with rank 0 in"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}
