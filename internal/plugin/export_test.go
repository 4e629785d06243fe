package plugin

import (
	"os"
	"time"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/params"
)

// TransportAt returns a factory whose every component starts the plugin as it is opened.
func TransportAt(path, name string) framework.Factory {
	return btl.Framework.Factory(framework.Info{Name: name}, func(*params.Scope) btl.Component {
		return lateTransport{&transport{plugin: &plugin{framework: "btl", name: name, path: path}}}
	})
}

type lateTransport struct{ *transport }

func (t lateTransport) Open(host *btl.Host) error {
	t.err = t.start(options{timeout: time.Minute}, os.Stderr)
	return t.transport.Open(host)
}
