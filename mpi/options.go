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
