package portals4

import (
	"errors"
	"fmt"
	"time"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
	"github.com/ompi-go/ompi-go/framework/btl"
)

const (
	// Puts go to one portal, which flow control may disable. Gets go to another,
	// so that they never wait for that. Regions have a third, which raises no events.
	putPortal    ptl.PT = 2
	getPortal    ptl.PT = 3
	regionPortal ptl.PT = 4

	// The most long frames that are on offer, and that are being fetched, for
	// all peers together.
	maxOffers  = 256
	maxFetches = 256
)

var (
	errSelf    = errors.New("it reaches only other processes")
	errDeleted = errors.New("the peer has been dropped")
)

type component struct {
	settings
	openProvider func(*btl.Host, *settings) (*provider, error)

	// From Open.
	*provider
	host      *btl.Host
	connected ptl.Connected // nil for hardware
	profile   profile

	// From the first AddProcs.
	added       bool
	setUpErr    error
	arrivals    ptl.EQ // of the put portal
	results     ptl.EQ // of everything else; it cannot overflow
	blocks      []block
	offerLimit  int
	regionLimit int

	peers    map[int]*peer
	frames   map[uint64]*frame // by token, until the provider is done with them
	tokens   uint64
	buffers  bufferPool
	bounce   []byte // for a long frame that has no place yet
	offers   int
	fetches  int
	regions  int
	accesses map[uint64]*access // by token

	// What the next poll must look at.
	disabled bool // the put portal is, or may be
	freed    bool // there may be room for those that are blocked
	blocked  []*peer
	paused   []*peer
	failed   []*peer
	alarm    *time.Timer // for the paused

	event   ptl.Event
	header  btl.Header
	closing bool
	broken  bool
}

func (c *component) Open(host *btl.Host) (err error) {
	if c.provider, err = c.openProvider(host, &c.settings); err != nil {
		return err
	}
	id, err := c.ni.GetPhysID()
	if err != nil {
		return errors.Join(fmt.Errorf("PtlGetPhysId: %w", err), c.ni.Fini())
	}
	c.host, c.peers, c.frames = host, map[int]*peer{}, map[uint64]*frame{}
	c.accesses = map[uint64]*access{}
	c.connected, _ = c.ni.(ptl.Connected)

	largest := c.ni.Limits().MessageSize
	c.limits.Frame = min(c.limits.Frame, largest-btl.HeaderSize)
	c.limits.Eager = min(c.limits.Eager, c.limits.Frame)
	c.limits.Loan = min(c.limits.Loan, largest)
	c.profile = profile{Software: c.network != nil, Logical: c.logical, Frame: uint32(c.limits.Frame), Loan: uint32(c.limits.Loan)}

	own := address{fixed: fixed{id, c.profile}}
	if c.network != nil {
		own.contact = c.network.listener.Address()
	}
	host.Publish(own.encode())
	if c.logical {
		host.RequestWholeJob()
	}
	return nil
}

// Describe implements framework.Describer.
func (c *component) Describe() string { return c.description }

func (c *component) AddProcs(ranks []int) []btl.Route {
	if !c.added {
		c.added = true
		c.setUpErr = c.setMap()
		if c.setUpErr == nil {
			c.setUpErr = c.setUp()
		}
	}
	routes := make([]btl.Route, len(ranks))
	for i, rank := range ranks {
		switch {
		case rank == c.host.Rank:
			routes[i].Err = errSelf
		case c.setUpErr != nil:
			routes[i].Err = c.setUpErr
		default:
			if p := c.peer(rank); p.err != nil {
				routes[i].Err = p.err
			} else {
				routes[i].Endpoint = p
			}
		}
	}
	return routes
}

func (c *component) setMap() (err error) {
	if !c.logical {
		return nil
	}
	ids := make([]ptl.Process, c.host.Size)
	for rank := range ids {
		if ids[rank], err = c.physicalID(rank); err != nil {
			return fmt.Errorf("btl_portals4_use_logical needs the whole job: %w", err)
		}
	}
	if err := c.ni.SetMap(ids); err != nil {
		return fmt.Errorf("PtlSetMap: %w", err)
	}
	return nil
}

// setUp makes all that a logical interface allows only after SetMap.
func (c *component) setUp() (err error) {
	limits := c.ni.Limits()
	if most := min(limits.Entries-1, limits.ListLength); c.blockCount > most {
		return fmt.Errorf("btl_portals4_recv_md_num is %d, but the interface has entries for only %d blocks", c.blockCount, most)
	}
	c.offerLimit = min(maxOffers, limits.Entries-c.blockCount, limits.ListLength)
	c.regionLimit = min(limits.Entries-c.blockCount-c.offerLimit, limits.ListLength)
	if c.arrivals, err = c.ni.EQAlloc(c.arrivalEvents); err != nil {
		return fmt.Errorf("PtlEQAlloc: %w", err)
	}
	if c.results, err = c.ni.EQAlloc(c.resultEvents()); err != nil {
		return fmt.Errorf("PtlEQAlloc: %w", err)
	}
	err = errors.Join(c.ni.PTAlloc(putPortal, c.arrivals, true), c.ni.PTAlloc(getPortal, c.results, false), c.ni.PTAlloc(regionPortal, 0, false))
	if err != nil {
		return fmt.Errorf("PtlPTAlloc: %w", err)
	}
	c.buffers = bufferPool{ni: c.ni, eq: c.results, largest: c.largestPut()}
	if err := c.buffers.grow(smallestBuffer); err != nil {
		return err
	}
	c.blocks = make([]block, c.blockCount)
	for i := range c.blocks {
		c.blocks[i].memory = make([]byte, c.blockSize)
		if err := c.post(i); err != nil {
			return err
		}
	}
	c.host.Progress.Watch(c)
	return nil
}

// resultEvents is the most events that can be waiting in the queue of results.
// A frame raises Send, Ack and perhaps Get, and the Send of one that has ended may be late.
// So it is with an access, but for the Get.
func (c *component) resultEvents() int { return 4*c.maxPending + maxFetches + 3*maxAccesses }

// running reports whether set-up has been done.
func (c *component) running() bool { return c.added && c.setUpErr == nil }

func (c *component) DelProcs(ranks []int) {
	if !c.running() {
		return
	}
	c.drain()
	for _, rank := range ranks {
		if rank != c.host.Rank {
			c.peer(rank).drop()
		}
	}
}

func (c *component) Close() error {
	var unsent error
	if c.running() {
		c.host.Progress.Unwatch(c)
		c.closing = true
		if !c.await(func() bool { return c.unfinished() == nil }) {
			unsent = fmt.Errorf("rank %d has not taken its last messages within btl_portals4_completion_timeout (%v)",
				c.unfinished().rank, c.completionTimeout)
		}
	}
	if c.alarm != nil {
		c.alarm.Stop()
	}
	if c.connected != nil && c.host.Abandoned() {
		c.connected.Abandon()
	}
	// Freeing the portals first would gain nothing, and a put to a portal that
	// is not allocated hangs the reference library.
	err := c.ni.Fini()
	c.closing, c.added, c.blocks, c.buffers, c.bounce = true, false, nil, bufferPool{}, nil
	return errors.Join(unsent, err)
}

// unfinished returns a live peer with which a transfer is under way, or nil.
func (c *component) unfinished() *peer {
	for _, p := range c.peers {
		if p.err == nil && (len(p.window) > 0 || p.fetch != nil || p.accessing > 0) {
			return p
		}
	}
	return nil
}
