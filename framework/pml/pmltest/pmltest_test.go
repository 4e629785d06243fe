package pmltest_test

import (
	"errors"
	"iter"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/components"
	"github.com/ompi-go/ompi-go/components/pml/monitoring"
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/pml/pmltest"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/params"
)

func TestBuiltins(t *testing.T) {
	settings := map[string][]params.Setting{
		"monitoring": {{Name: "pml_monitoring_enable", Value: "true"}, {Name: "pml_monitoring_enable_output", Value: "none"}},
	}
	for _, factory := range components.Builtin() {
		if factory.Framework() == pml.Framework.Name {
			if err := pmltest.Check(factory, settings[factory.Info().Name]...); err != nil {
				t.Error(err)
			}
		}
	}
}

// relay is a stranger's PML. It carries each request by one of its own, so it
// never sets Sending, and it has no quick way. Its hooks break it.
type relay struct {
	next   pml.Module
	before func(inner *pml.Request)
	after  func(outer *pml.Request) (completions int)
	hide   bool // from Pending
}

func (m relay) factory() framework.Factory {
	return pml.Framework.Factory(framework.Info{Name: "relay"}, func(*params.Scope) pml.Component { return new(m) })
}

func (*relay) Open(*pml.Host) error { return nil }
func (*relay) Close() error         { return nil }

type module relay

func (m *relay) Module(next func() (pml.Module, error)) (pml.Module, error) {
	var err error
	m.next, err = next()
	return (*module)(m), err
}

func (*module) TrySend(*pml.Envelope, int, datatype.Data) bool        { return false }
func (*module) TryRecv(*pml.Envelope, int, datatype.Data) (int, bool) { return 0, false }
func (m *module) Send(r *pml.Request)                                 { m.next.Send(m.carry(r, true)) }
func (m *module) Recv(r *pml.Request)                                 { m.next.Recv(m.carry(r, false)) }
func (m *module) Unmatched() iter.Seq[pml.Status]                     { return m.next.Unmatched() }

func (m *module) Cancel(r *pml.Request, cause error) {
	inner, _ := r.State.(*pml.Request)
	m.next.Cancel(inner, cause)
}

func (m *module) Pending() iter.Seq[*pml.Request] {
	return func(yield func(*pml.Request) bool) {
		for inner := range m.next.Pending() {
			if c, _ := inner.Owner.(carrier); !m.hide && !yield(c.outer) {
				return
			}
		}
	}
}

func (m *module) carry(r *pml.Request, sending bool) *pml.Request {
	inner := &pml.Request{Envelope: r.Envelope, Sending: sending, Mode: r.Mode, Peer: r.Peer, Data: r.Data, Message: r.Message, Owner: carrier{m, r}}
	if r.State = inner; m.before != nil {
		m.before(inner)
	}
	return inner
}

type carrier struct {
	*module
	outer *pml.Request
}

func (c carrier) Complete(inner *pml.Request) {
	r, completions := c.outer, 1
	if r.Status, r.Err, r.Message = inner.Status, inner.Err, inner.Message; c.after != nil {
		completions = c.after(r)
	}
	for range completions {
		r.Owner.Complete(r)
	}
}

func TestAPMLNeedNotSetSending(t *testing.T) {
	if err := pmltest.Check(relay{}.factory()); err != nil {
		t.Error(err)
	}
}

func once(change func(r *pml.Request)) func(*pml.Request) int {
	return func(r *pml.Request) int {
		change(r)
		return 1
	}
}

func TestBrokenOnesFail(t *testing.T) {
	for want, broken := range map[string]relay{
		"sizes, on 1 node(s): rank":     {before: func(r *pml.Request) { r.Flags = 0 }},
		"matching, on 1 node(s): rank":  {before: func(r *pml.Request) { r.Context &^= 1 }},
		"completed twice":               {after: func(*pml.Request) int { return 2 }},
		"Pending must yield":            {hide: true},
		"with nothing to match it":      {before: func(r *pml.Request) { r.Mode = replace(r.Mode, pml.Synchronous, pml.Standard) }},
		"must set a Message":            {after: once(func(r *pml.Request) { r.Message = nil })},
		"wrong data":                    {after: once(func(r *pml.Request) { r.Data.Slice(60_000, 60_001).Unpack([]byte{0}) })},
		"and give mpierr.Truncate":      {after: once(func(r *pml.Request) { r.Err = without(r.Err, mpierr.Truncate) })},
		"though its peer is lost":       {after: once(func(r *pml.Request) { r.Err = without(r.Err, mpierr.ProcAborted) })},
		"panic: the PML has a bug here": {before: func(r *pml.Request) { panicIf(r.Mode == pml.Matched) }},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			if err := pmltest.Check(broken.factory()); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func replace(mode, old, with pml.Mode) pml.Mode {
	if mode == old {
		return with
	}
	return mode
}

func without(err, class error) error {
	if errors.Is(err, class) {
		return nil
	}
	return err
}

func panicIf(bug bool) {
	if bug {
		panic("the PML has a bug here")
	}
}

func TestWhatCannotBeCheckedIsAFinding(t *testing.T) {
	mute := relay{after: func(*pml.Request) int { return 0 }}.factory()
	for want, err := range map[string]error{
		"stalled, with rank 0 in":           pmltest.Check(mute, params.Setting{Name: "pmltest_patience", Value: "300ms"}),
		"pml_monitoring_enable is not set":  pmltest.Check(monitoring.Factory()),
		"pmltest_patience must be a time":   pmltest.Check(mute, params.Setting{Name: "pmltest_patience", Value: "3"}),
		"pml_relay_typo":                    pmltest.Check(relay{}.factory(), params.Setting{Name: "pml_relay_typo", Value: "3"}),
		"not made by pml.Framework.Factory": pmltest.Check(framework.Factory{}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
