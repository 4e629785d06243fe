//go:build libfabric && cgo

package ofi

import (
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/framework/btl/btltest"
	"github.com/ompi-go/ompi-go/internal/testing/standin"
	"github.com/ompi-go/ompi-go/params"
)

// parse takes settings of the form name=value, without the component's prefix.
func parse(text string) (settings []params.Setting) {
	for field := range strings.FieldsSeq(text) {
		name, value, _ := strings.Cut(field, "=")
		settings = append(settings, params.Setting{Name: "btl_ofi_" + name, Value: value})
	}
	return settings
}

func TestContract(t *testing.T) {
	cases := map[string]string{
		"tcp": "provider_include=tcp", "shm": "provider_include=shm", "sockets": "provider_include=sockets",
		"one small buffer": "provider_include=tcp num_recvs=1 eager_limit=0 max_send_size=256",
	}
	for _, card := range standin.Cards() {
		cases["stand-in "+card] = "provider_include=" + card + " library=" + standin.Library(t)
	}
	for name, settings := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if err := btltest.Check(Factory(), parse(settings)...); err != nil {
				t.Fatal(err)
			}
		})
	}
}
