package onesided_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/components/osc/am"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
	"github.com/ompi-go/ompi-go/params"
)

// wrapper is osc am, with another way to make a module.
type wrapper struct {
	osc.Component
	wrap func(inner osc.Component, w osc.Window) (osc.Module, error)
}

func (c wrapper) Module(w osc.Window) (osc.Module, error) { return c.wrap(c.Component, w) }

// putAcrossNodes has each of two ranks put a 7 into the other, and returns why the job failed.
func putAcrossNodes(wrap func(osc.Component, osc.Window) (osc.Module, error)) (failure any) {
	factory := osc.Framework.Factory(framework.Info{Name: "wrapper", Priority: 200}, func(scope *params.Scope) osc.Component {
		inner, _ := am.Factory().New(scope).(osc.Component)
		return wrapper{inner, wrap}
	})
	defer func() { failure = recover() }()
	mpitest.Main(2, func(world *mpi.Comm) error {
		w, mine, err := mpi.WinAllocate[int](world, 1, nil)
		if err == nil {
			err = cmp.Or(w.Fence(), w.Put(mpi.Slice([]int{7}), mpi.Target{Rank: 1 - world.Rank()}), w.Fence(), w.Free())
		}
		if err == nil && mine[0] != 7 {
			err = fmt.Errorf("got %d, want 7", mine[0])
		}
		return err
	}, mpi.WithComponents(factory), mpi.WithParam("topo_virtual_nodes", "2"))
	return nil
}

func TestAWrappedModuleStillGetsItsFrames(t *testing.T) {
	for name, embed := range map[string]func(osc.Module) osc.Module{
		"the module": func(m osc.Module) osc.Module { return struct{ osc.Module }{m} },
		"both interfaces": func(m osc.Module) osc.Module {
			handler, _ := m.(btl.Handler)
			return struct {
				osc.Module
				btl.Handler
			}{m, handler}
		},
	} {
		failure := putAcrossNodes(func(inner osc.Component, w osc.Window) (osc.Module, error) {
			m, err := inner.Module(w)
			return embed(m), err
		})
		if failure != nil {
			t.Errorf("embedding %s: %v", name, failure)
		}
	}
}

// unregistered keeps a module from registering.
type unregistered struct{ osc.Window }

func (unregistered) Register(osc.Module) {}

func TestAFrameWithoutAHandlerEndsTheJob(t *testing.T) {
	failure := putAcrossNodes(func(inner osc.Component, w osc.Window) (osc.Module, error) {
		m, err := inner.Module(unregistered{w})
		return struct{ osc.Module }{m}, err
	})
	if want := "osc wrapper has no handler"; !strings.Contains(fmt.Sprint(failure), want) {
		t.Errorf("the job ended with %v, want %q", failure, want)
	}
}
