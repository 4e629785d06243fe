package btltest_test

import (
	"testing"

	"github.com/ompi-go/ompi-go/components"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/btl/btltest"
)

func TestBuiltins(t *testing.T) {
	for _, factory := range components.Builtin() {
		if factory.Framework() != btl.Framework.Name || factory.Info().Name == "ofi" { // which needs a library, and checks itself
			continue
		}
		t.Run(factory.Info().Name, func(t *testing.T) {
			t.Parallel()
			if err := btltest.Check(factory); err != nil {
				t.Error(err)
			}
		})
	}
}
