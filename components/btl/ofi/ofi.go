// Package ofi is the BTL over libfabric (OFI), which reaches InfiniBand, EFA,
// Slingshot and more. It needs cgo and the build tag libfabric, and otherwise declines.
//
// A rank has one reliable datagram endpoint. A frame is copied into a buffer and sent as
// one message (send.go), and frames are numbered, since providers complete them in any
// order (receive.go). Long data moves by remote memory (access.go, regions.go).
//
// Providers say little or nothing of a peer's death. So a rank that has reason to
// wonder opens a TCP connection beside the fabric, and learns it there (lifeline.go).
package ofi

import (
	"math"
	"time"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/peernet"
	"github.com/ompi-go/ompi-go/params"
)

// Factory returns the component's factory.
func Factory() framework.Factory {
	info := framework.Info{Name: "ofi", Priority: 200, Help: "InfiniBand, EFA, Slingshot and other fabrics, through libfabric"}
	return btl.Framework.Factory(info, func(scope *params.Scope) btl.Component { return &component{settings: declare(scope)} })
}

// settings are the component's parameters.
type settings struct {
	library           string
	include, exclude  []string // providers
	domains           []string
	limits            btl.Limits
	limitsAreSet      bool
	receives          int
	remoteMemory      bool
	completionTimeout time.Duration
	sockets           peernet.Config // of the lifelines
}

const (
	// largestFrame is well within a window.
	largestFrame = 1 << 20

	// Over the tcp provider each message is a system call, and buffers lock no memory, so frames
	// are longer. With its headers, one fills two of TCP's largest segments.
	tcpFrame = 127 << 10
)

func declare(scope *params.Scope) settings {
	s := settings{
		library: scope.String("library", "libfabric.so.1", "The library to load, as a name for the loader or a path", params.Level(3)),
		include: scope.List("provider_include", nil,
			"Providers that may be used, best first, such as cxi or tcp; empty means those of hardware, or any if the btl list allows no other network",
			params.Level(1)),
		exclude: scope.List("provider_exclude", nil, "Providers that may not be used", params.Level(1)),
		domains: scope.List("domain_include", nil,
			"Cards that the ranks of a node take in turn, by the names of their domains, such as cxi0,cxi1; empty means the provider's first", params.Level(2)),
		limits: btl.Limits{
			Eager: scope.Size("eager_limit", 32<<10,
				"Largest message that is sent before its receive is posted. Unless this or max_send_size is set, both are 127k over the provider tcp",
				params.Range(0, largestFrame)),
			Frame: scope.Size("max_send_size", 32<<10, "Size of the pieces in which data that is not contiguous is sent; it is raised to the eager limit",
				params.Range(btl.MinFrame, largestFrame)),
		},
		receives:     scope.Int("num_recvs", 64, "Receive buffers, shared by all peers", params.Range(1, 1<<16), params.Level(5)),
		remoteMemory: scope.Bool("remote_memory", true, "Move long messages and windows' data by the provider's reads and writes", params.Level(5)),
		completionTimeout: scope.Duration("completion_timeout", 30*time.Second,
			"How long the fabric may carry nothing to a peer that is running, and how long closing waits for transfers",
			params.Range(int(time.Millisecond), math.MaxInt), params.Level(3)),
		sockets: peernet.DeclarePlain(scope, "btl_ofi"),
	}
	s.limits.Frame = max(s.limits.Frame, s.limits.Eager)
	s.limitsAreSet = scope.IsSet("eager_limit") || scope.IsSet("max_send_size")
	return s
}
