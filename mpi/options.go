package mpi

import (
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/params/mca"
)

// Option changes how a session starts.
type Option func(*core.Options)

// WithParam sets an MCA parameter. Only the administrator's override file is stronger.
func WithParam(name, value string) Option {
	return func(o *core.Options) { o.Params = append(o.Params, mca.Setting{Name: name, Value: value}) }
}

// WithComponents adds compiled-in components, which are configured and chosen
// just as the built-in ones are.
func WithComponents(extra ...framework.Factory) Option {
	return func(o *core.Options) { o.Components = append(o.Components, extra...) }
}

// WithName names a session. The ranks' sessions of one name make a World together, each rank's
// first with the others' first, and so on. A library should give its own, so that its sessions
// pair up whatever else each rank has opened, and in whatever order.
func WithName(name string) Option {
	return func(o *core.Options) { o.Name = name }
}

// final says that no Init will follow the last Finalize, which spares the cost of being able to rejoin the job.
func final(o *core.Options) { o.Final = true }

func gather(opts []Option) (options core.Options) {
	for _, opt := range opts {
		if opt != nil {
			opt(&options)
		}
	}
	return options
}
