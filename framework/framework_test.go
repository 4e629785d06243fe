package framework_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ompi-go/ompi-go/components/coll/basic"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
	"github.com/ompi-go/ompi-go/params"
	"github.com/ompi-go/ompi-go/params/mca"
)

// counter counts the communicators that another component is asked about.
type counter struct {
	coll.Component
	asked *atomic.Int32
}

func (c counter) Module(comm coll.Comm) (coll.Module, error) {
	c.asked.Add(1)
	return c.Component.Module(comm)
}

func TestAFactoryCanWrapAnother(t *testing.T) {
	var asked atomic.Int32
	wrapper := coll.Framework.Factory(framework.Info{Name: "counter"}, func(scope *params.Scope) coll.Component {
		return counter{basic.Factory().New(scope).(coll.Component), &asked}
	})
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		if sum, err := mpi.AllreduceOne(world, world.Rank(), mpi.Sum); err != nil || sum != 3 || asked.Load() < 3 {
			t.Errorf("got %d, %v, after %d questions", sum, err, asked.Load())
		}
	}, mpi.WithComponents(wrapper), mpi.WithParam("coll", "counter"))
}

func TestUselessFactoriesAreRefused(t *testing.T) {
	info, none := framework.Info{Name: "mine"}, func(*params.Scope) coll.Component { return nil }
	for _, c := range []struct {
		factory framework.Factory
		want    string
	}{
		{framework.Factory{}, "the zero value"},
		{framework.Framework[coll.Component]{Name: "mtl"}.Factory(info, none), "no known framework"},
		{coll.Framework.Factory(info, nil), "coll mine made no coll component"},
		{coll.Framework.Factory(info, none), "coll mine made no coll component"},
	} {
		if _, err := core.Configure(mca.Sources{NoFiles: true}, c.factory); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
