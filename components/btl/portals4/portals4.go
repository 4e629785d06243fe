// Package portals4 is the BTL over the Portals 4 network interface.
//
// Open takes an interface and publishes its physical id, and nothing more: a
// logical interface allows little else until it has its map. The first AddProcs
// sets the map, and only then makes the event queues, the portals and the
// receive blocks.
//
// A short frame is a put into the peer's receive blocks. A long one is a put of
// its header, after which the peer gets the payload. An overloaded peer refuses
// puts, and they are sent again; frames are numbered, so that neither this nor
// the order in which transfers complete can reorder them.
//
// A region of remote memory is a match entry, and an access is one put, get or atomic.
//
// The interface comes from libportals, in a build with the tag portals4, or from
// a software provider. Either is used only when asked for.
package portals4

import (
	"fmt"
	"math"
	"time"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/peernet"
	"github.com/ompi-go/ompi-go/params"
)

// Factory returns the component's factory.
func Factory() framework.Factory { return factory(openProvider) }

func factory(open func(*btl.Host, *settings) (*provider, error)) framework.Factory {
	info := framework.Info{Name: "portals4", Priority: 100, Help: "Portals 4, through libportals or a software provider"}
	return btl.Framework.Factory(info, func(scope *params.Scope) btl.Component {
		return &component{settings: declare(scope), openProvider: open}
	})
}

// The values of btl_portals4_provider.
const (
	anyProvider = iota
	libraryProvider
	softwareProvider
)

// settings are the component's parameters.
type settings struct {
	providerChoice    int
	logical           bool
	limits            btl.Limits
	blockCount        int
	blockSize         int
	arrivalEvents     int
	maxPending        int
	completionTimeout time.Duration
	sockets           peernet.Config // of the software provider
}

func declare(scope *params.Scope) settings {
	const largest = 1 << 30
	s := settings{
		providerChoice: scope.Enum("provider", anyProvider,
			[]params.Choice{{Value: anyProvider, Name: "auto"}, {Value: libraryProvider, Name: "libportals"}, {Value: softwareProvider, Name: "software"}},
			"What implements Portals; auto needs the btl list to name portals4, and is then libportals in a build with the tag portals4, and otherwise software",
			params.Level(2)),
		logical: scope.Bool("use_logical", true, "Address peers by rank, through a map of the whole job; otherwise by physical id", params.Level(5)),
		limits: btl.Limits{
			Eager: scope.Size("eager_limit", 32<<10, "Largest message that is sent before its receive is posted", params.Range(0, largest)),
			Frame: scope.Size("max_send_size", 32<<10, "Largest put; it is raised to the eager limit", params.Range(btl.MinFrame, largest)),
			Loan:  scope.Size("max_msg_size", 4<<20, "Largest get or access to remote memory; longer ones take several", params.Range(0, largest)),
		},
		blockCount: scope.Int("recv_md_num", 8, "Number of receive blocks", params.Range(1, 1<<16), params.Level(5)),
		blockSize:  scope.Size("recv_md_size", 256<<10, "Size of each receive block", params.Range(0, 2*largest), params.Level(5)),
		arrivalEvents: scope.Int("eq_recv_size", 4096, "Events that may wait for this rank to poll, before senders are refused",
			params.Range(8, 1<<24), params.Level(5)),
		maxPending: scope.Int("max_pending_ops", 2048, "Most frames under way to all peers together", params.Range(1, 1<<20), params.Level(5)),
		completionTimeout: scope.Duration("completion_timeout", 30*time.Second,
			"How long closing, or dropping a failed peer, waits for transfers that are under way",
			params.Range(int(time.Millisecond), math.MaxInt), params.Level(5)),
		sockets: peernet.Declare(scope, "btl_portals4"),
	}
	s.limits.Frame = max(s.limits.Frame, s.limits.Eager)
	if !scope.IsSet("recv_md_size") {
		s.blockSize = max(s.blockSize, 2*s.largestPut())
	} else if s.blockSize < s.largestPut() {
		scope.Reject("recv_md_size", fmt.Errorf(
			"a block must hold the largest put, of %d bytes; raise it, or lower eager_limit and max_send_size", s.largestPut()))
	}
	return s
}

func (s *settings) largestPut() int { return btl.HeaderSize + s.limits.Frame }
