// Package posix is the io component in which each rank reads and writes by itself, in collective calls too.
package posix

import (
	"github.com/ompi-go/ompi-go/components/io/internal/disk"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/io"
	"github.com/ompi-go/ompi-go/params"
)

// Factory returns the component's factory.
func Factory() framework.Factory {
	info := framework.Info{Name: "posix", Priority: 10, Help: "Independent reads and writes, with data sieving, for any file"}
	return io.Framework.Factory(info, func(scope *params.Scope) io.Component {
		return component{disk.Declare(scope, params.SharedWith("twophase"))}
	})
}

type component struct{ disk.Driver }

func (component) Open(*framework.Host) error { return nil }
func (component) Close() error               { return nil }

func (c component) Module(f io.File) (io.Module, error) { return c.Driver.Open(f) }
