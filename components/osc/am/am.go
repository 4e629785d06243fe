// Package am is the osc component that sends accesses as active messages, over
// any BTL. Ranks whose memory the window maps are accessed directly.
package am

import (
	"github.com/ompi-go/ompi-go/components/osc/internal/active"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/params"
)

// Factory returns the component's factory.
func Factory() framework.Factory {
	info := framework.Info{Name: "am", Priority: 20, Help: "Active messages over any BTL, for any window"}
	return osc.Framework.Factory(info, func(scope *params.Scope) osc.Component {
		return component{active.Declare(scope, params.SharedWith("rdma"))}
	})
}

type component struct{ *active.Service }

func (c component) Module(w osc.Window) (osc.Module, error) {
	m := c.NewModule(w)
	w.Register(m)
	return m, nil
}
