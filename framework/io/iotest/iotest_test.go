package iotest_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/components"
	"github.com/ompi-go/ompi-go/components/io/posix"
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/io"
	"github.com/ompi-go/ompi-go/framework/io/iotest"
	"github.com/ompi-go/ompi-go/params"
)

func TestBuiltins(t *testing.T) {
	for _, factory := range components.Builtin() {
		if factory.Framework() == io.Framework.Name {
			if err := iotest.Check(factory, filepath.Join(t.TempDir(), "file")); err != nil {
				t.Error(err)
			}
		}
	}
}

// wrapper is a stranger's component: io posix with its modules wrapped.
type wrapper struct {
	io.Component
	wrap func(io.Module) io.Module
}

func (c wrapper) Module(f io.File) (io.Module, error) {
	module, err := c.Component.Module(f)
	return c.wrap(module), err
}

func wrapping(wrap func(io.Module) io.Module) framework.Factory {
	return io.Framework.Factory(framework.Info{Name: "wrapper"}, func(scope *params.Scope) io.Component {
		inner, _ := posix.Factory().New(scope).(io.Component)
		return wrapper{inner, wrap}
	})
}

type deafToTheEnd struct{ io.Module }

func (m deafToTheEnd) Read(a io.Access) (int, error) {
	_, err := m.Module.Read(a)
	return a.Len(), err
}

type fillsGaps struct{ io.Module }

func (m fillsGaps) WriteAll(a io.Access) error {
	lo, hi := a.Span()
	image := make([]byte, hi-lo)
	a.Insert(image, lo)
	return m.Write(io.Contiguous(lo, datatype.Bytes(image)))
}

type shortens struct{ io.Module }

func (m shortens) Allocate(size int) error { return m.Truncate(size) }

type leaves struct{ io.Module }

func (leaves) Remove() error { return nil }

func TestBrokenComponentsFail(t *testing.T) {
	for _, c := range []struct {
		wrap func(io.Module) io.Module
		want string
	}{
		{func(m io.Module) io.Module { return deafToTheEnd{m} }, "random accesses"},
		{func(m io.Module) io.Module { return fillsGaps{m} }, "random accesses"},
		{func(m io.Module) io.Module { return shortens{m} }, "the size is 10"},
		{func(m io.Module) io.Module { return leaves{m} }, "should give no such file"},
	} {
		if err := iotest.Check(wrapping(c.wrap), filepath.Join(t.TempDir(), "file")); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
