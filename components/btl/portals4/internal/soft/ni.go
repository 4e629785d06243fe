// Package soft is a Portals 4 provider in pure Go, over stream connections.
//
// It is stricter than hardware need be, so that a mistake of its user shows: it
// refuses any call that must not precede SetMap, enforces its limits, and lets
// short messages overtake long ones.
//
// One lock guards an NI. Its goroutines touch the user's memory only with that
// lock held, a chunk at a time, so ending a transfer takes effect at once.
package soft

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
)

// ErrNoMap is the answer of a logical NI to a call that must follow SetMap.
var ErrNoMap = errors.New("a logical interface needs PtlSetMap first")

// Network connects the processes of a job, and vouches for who they are.
type Network interface {
	// Dial connects to the process with a physical id.
	Dial(ctx context.Context, id ptl.Process) (net.Conn, error)

	// Serve has accept called with each connection that a peer makes. It does not wait.
	Serve(accept func(id ptl.Process, conn net.Conn))

	// Close returns when accept will be called no more.
	Close() error
}

// Config describes an NI.
type Config struct {
	ID      ptl.Process
	Logical bool
	Limits  ptl.Limits
	Network Network // closed by Fini
}

// DefaultLimits returns the limits that the reference library has.
func DefaultLimits() ptl.Limits {
	return ptl.Limits{Entries: 1024, ListLength: 1024, MDs: 1024, EQs: 1024, HighestPT: 63, MessageSize: 4 << 30}
}

// NI implements ptl.NI and ptl.Connected.
type NI struct {
	config     Config
	goroutines sync.WaitGroup
	departed   atomic.Bool // departures is not empty

	// Only the user's calls change these, so they read them without the lock.
	ids    []ptl.Process
	queues []*queue
	closed bool

	mu            sync.Mutex
	ranks         map[ptl.Process]int
	portals       map[ptl.PT]*portal
	entries       map[ptl.ME]*entry
	linked        int
	descriptors   map[ptl.MD]*descriptor
	handles       uint64
	links         map[ptl.Process]*link
	departures    []ptl.Departure
	wake          func()
	goodbyeStatus ptl.Status
}

// NIInit opens an interface.
func NIInit(config Config) *NI {
	ni := &NI{
		config: config, portals: map[ptl.PT]*portal{}, entries: map[ptl.ME]*entry{},
		descriptors: map[ptl.MD]*descriptor{}, links: map[ptl.Process]*link{},
	}
	config.Network.Serve(ni.accept)
	return ni
}

// usable returns why the NI cannot take an ordinary call.
func (ni *NI) usable() error {
	switch {
	case ni.closed:
		return ptl.ErrNoInit
	case ni.config.Logical && ni.ids == nil:
		return ErrNoMap
	}
	return nil
}

// Limits implements ptl.NI.
func (ni *NI) Limits() ptl.Limits { return ni.config.Limits }

// GetPhysID implements ptl.NI.
func (ni *NI) GetPhysID() (ptl.Process, error) {
	if ni.closed {
		return ptl.Process{}, ptl.ErrNoInit
	}
	return ni.config.ID, nil
}

// SetMap implements ptl.NI.
func (ni *NI) SetMap(ids []ptl.Process) error {
	ni.mu.Lock()
	defer ni.mu.Unlock()
	switch {
	case ni.closed:
		return ptl.ErrNoInit
	case !ni.config.Logical:
		return fmt.Errorf("%w: a physical interface has no map", ptl.ErrArgInvalid)
	case ni.ids != nil:
		return ptl.ErrIgnored
	case !slices.Contains(ids, ni.config.ID):
		return fmt.Errorf("%w: the map lacks this process", ptl.ErrArgInvalid)
	}
	ni.ids, ni.ranks = slices.Clone(ids), make(map[ptl.Process]int, len(ids))
	for rank, id := range ids {
		ni.ranks[id] = rank
	}
	return nil
}

// GetMap implements ptl.NI.
func (ni *NI) GetMap() ([]ptl.Process, error) {
	switch {
	case ni.closed:
		return nil, ptl.ErrNoInit
	case !ni.config.Logical:
		return nil, ptl.ErrArgInvalid
	case ni.ids == nil:
		return nil, ptl.ErrNoSpace
	}
	return slices.Clone(ni.ids), nil
}

// physical returns the id of the process that the user calls p.
func (ni *NI) physical(p ptl.Process) (id ptl.Process, ok bool) {
	if !ni.config.Logical {
		return p, true
	}
	if int(p.NID) >= len(ni.ids) {
		return ptl.Process{}, false
	}
	return ni.ids[p.NID], true
}

// name is the inverse of physical.
func (ni *NI) name(id ptl.Process) (p ptl.Process, ok bool) {
	if !ni.config.Logical {
		return id, true
	}
	rank, ok := ni.ranks[id]
	return ptl.Rank(rank), ok
}

func (ni *NI) newHandle() uint64 {
	ni.handles++
	return ni.handles
}

// Abandon implements ptl.Connected.
func (ni *NI) Abandon() {
	ni.mu.Lock()
	defer ni.mu.Unlock()
	ni.goodbyeStatus = ptl.Failed
}

// Fini implements ptl.NI. It first sends what is queued, and a goodbye.
func (ni *NI) Fini() error {
	ni.mu.Lock()
	if ni.closed {
		ni.mu.Unlock()
		return ptl.ErrNoInit
	}
	ni.closed, ni.wake = true, nil
	for _, l := range ni.links {
		l.leave()
	}
	ni.mu.Unlock()
	err := ni.config.Network.Close()
	ni.goroutines.Wait()
	return err
}
