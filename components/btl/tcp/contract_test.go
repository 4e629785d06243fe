package tcp

import (
	"testing"

	"github.com/ompi-go/ompi-go/framework/btl/btltest"
)

func TestContract(t *testing.T) {
	eachVariant(t, func(t *testing.T, v variant) {
		if err := btltest.Check(v.factory(), v.params()...); err != nil {
			t.Error(err)
		}
	})
}
