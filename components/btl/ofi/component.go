//go:build libfabric && cgo

package ofi

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/components/btl/ofi/internal/fi"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/peernet"
)

var errSelf = errors.New("it reaches only other processes")

type component struct {
	settings
	host     *btl.Host
	endpoint *fi.Endpoint
	own      address
	noRemote error // why it offers no remote memory

	peers   []*peer // nil until they are used
	regions map[uint64]*region
	serial  uint64 // of the last region
	header  btl.Header

	slots
	poller
	lifelines

	started, closing bool
}

func (c *component) Open(host *btl.Host) error {
	rivals := host.Rivals()
	if host.Topology.Nodes() == 1 && slices.Contains(rivals, "shm") && !host.Named && len(c.include) == 0 {
		return framework.Decline("the job is on one node, so libfabric was not loaded") // which can take 0.2 s
	}
	network, err := peernet.Listen(c.sockets, &host.Host)
	if err != nil {
		return c.refuse(err)
	}
	choice := chooser{
		settings: &c.settings, alone: !slices.ContainsFunc(rivals, func(name string) bool { return name != "shm" }),
		hosts: host.Topology.Hosts(), localRank: host.Topology.LocalRank(host.Rank),
	}
	for _, place := range network.Places() {
		choice.addresses = append(choice.addresses, place.Addr())
	}
	if choice.addresses[0].IsLoopback() { // it is the last resort
		choice.addresses = append(choice.addresses[1:], choice.addresses[0])
	}
	if err := c.openEndpoint(&choice); err != nil {
		network.Close()
		if choice.found && !choice.alone && len(c.include) == 0 { // nothing else would tell why the job is slow
			host.Log.Warn("this rank cannot use the host's card; btl = ^ofi does without it", "reason", err)
		}
		return c.refuse(err)
	}
	c.host, c.peers, c.regions = host, make([]*peer, host.Size), map[uint64]*region{}
	if c.noRemote = c.endpoint.RegistersSafely(); !c.remoteMemory {
		c.noRemote = errors.New("btl_ofi_remote_memory is off")
	} else if c.noRemote != nil && host.Rank == 0 {
		host.Log.Warn("long messages will be copied", "reason", c.noRemote)
	}
	c.lifelines.init(network)
	c.poller.init(host.Progress)
	c.own = address{
		fixed: fixed{
			Cookie: rand.Uint32() & cookieMask, Format: c.endpoint.Format,
			Eager: uint32(c.limits.Eager), Frame: uint32(c.limits.Frame), Remote: c.noRemote == nil,
		},
		provider: c.endpoint.Provider, name: c.endpoint.Name, contact: network.Address(),
	}
	host.Publish(c.own.encode())
	return nil
}

func (c *component) openEndpoint(choice *chooser) (err error) {
	if c.endpoint, err = fi.Open(c.library, choice.choose); err != nil {
		return err
	}
	if c.endpoint.Core() == "tcp" && !c.limitsAreSet {
		c.limits.Eager, c.limits.Frame = tcpFrame, tcpFrame
	}
	c.limits.Frame = min(c.limits.Frame, c.endpoint.MaxSize-frameStart)
	if err := c.makeReceives(); err != nil {
		return errors.Join(err, c.endpoint.Close())
	}
	return nil
}

// refuse declines, unless the user has named a provider: a job must not fall back on tcp behind that user's back.
func (c *component) refuse(err error) error {
	if len(c.include) > 0 {
		return err
	}
	return framework.Decline("%w", err)
}

// Describe implements framework.Describer.
func (c *component) Describe() string {
	return fmt.Sprintf("using the provider %s of libfabric %s, on %s", c.endpoint.Provider, c.endpoint.Version, c.endpoint.Domain)
}

func (c *component) AddProcs(ranks []int) []btl.Route {
	if !c.started { // only now can a caller's address be looked up
		c.started = true
		c.serveLifelines()
		c.engine.Watch(c)
	}
	routes := make([]btl.Route, len(ranks))
	for i, rank := range ranks {
		if rank == c.host.Rank {
			routes[i].Err = errSelf
		} else if p := c.peer(rank); p.resolve() != nil {
			routes[i].Err = p.unreachable
		} else {
			routes[i].Endpoint = p
		}
	}
	return routes
}

func (c *component) DelProcs(ranks []int) {
	if !c.started {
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
	if c.closing = true; c.started {
		c.engine.Unwatch(c)
		unsent = c.finish()
	}
	c.closeLifelines()
	for _, timer := range []*time.Timer{c.alarm, c.ticker} {
		if timer != nil {
			timer.Stop()
		}
	}
	c.started = false
	if err := c.endpoint.Close(); err != nil { // providers leak what a peer's death has interrupted, and no data is lost by that
		c.host.Log.Info("libfabric has not let go of everything", "reason", err)
	}
	return unsent
}

// finish waits until the living peers have all that was sent to them.
func (c *component) finish() error {
	for _, p := range c.peers {
		if p == nil {
			continue
		}
		if p.takeEarly(); p.sent != p.acked {
			p.tell(kindClosing, 0)
		}
		p.prompt = true
		p.acknowledge()
	}
	unfinished := func() int {
		return slices.IndexFunc(c.monitored, func(p *peer) bool { return p.err == nil && p.owes() })
	}
	if c.await(func() bool { return unfinished() < 0 }) {
		return nil
	}
	return fmt.Errorf("rank %d has not taken its last messages within btl_ofi_completion_timeout (%v)", c.monitored[unfinished()].rank, c.completionTimeout)
}
