// Package components lists the components that come with the library.
package components

import (
	"github.com/ompi-go/ompi-go/components/btl/ofi"
	"github.com/ompi-go/ompi-go/components/btl/portals4"
	"github.com/ompi-go/ompi-go/components/btl/self"
	"github.com/ompi-go/ompi-go/components/btl/shm"
	"github.com/ompi-go/ompi-go/components/btl/tcp"
	"github.com/ompi-go/ompi-go/components/coll/basic"
	"github.com/ompi-go/ompi-go/components/coll/han"
	collself "github.com/ompi-go/ompi-go/components/coll/self"
	collshm "github.com/ompi-go/ompi-go/components/coll/shm"
	"github.com/ompi-go/ompi-go/components/coll/tuned"
	"github.com/ompi-go/ompi-go/components/io/posix"
	"github.com/ompi-go/ompi-go/components/io/twophase"
	"github.com/ompi-go/ompi-go/components/osc/am"
	"github.com/ompi-go/ompi-go/components/osc/rdma"
	oscshm "github.com/ompi-go/ompi-go/components/osc/shm"
	"github.com/ompi-go/ompi-go/components/pml/monitoring"
	"github.com/ompi-go/ompi-go/components/pml/ob1"
	"github.com/ompi-go/ompi-go/framework"
)

// Builtin returns their factories.
func Builtin() []framework.Factory {
	return []framework.Factory{
		self.Factory(),
		shm.Factory(),
		ofi.Factory(),
		portals4.Factory(),
		tcp.Factory(),

		monitoring.Factory(),
		ob1.Factory(),

		basic.Factory(),
		collself.Factory(),
		collshm.Factory(),
		han.Factory(),
		tuned.Factory(),

		oscshm.Factory(),
		rdma.Factory(),
		am.Factory(),

		twophase.Factory(),
		posix.Factory(),
	}
}
