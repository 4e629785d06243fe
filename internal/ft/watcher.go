// Package ft is the failure detector: it notices the deaths of ranks, spreads the news by
// gossip, and lets the survivors agree, as ULFM needs. It needs nothing from the launcher.
//
// The ranks form a ring, node by node, and each watches the next that lives.
// Whoever learns of a death or a revocation passes it on, to its two neighbours
// and to the ranks 2, 4, 8, ... places ahead. The ring closes over the dead, so
// what one survivor knows, all come to know.
//
// One rank's word is enough, since nobody can tell a dead rank from one that is
// out of reach. A rank that hears of its own death gives up all the others.
//
// A rank makes its Watcher once the BTLs are open, and calls Start once they have started.
// Leave is the barrier of Finalize, and Close follows it.
//
// Everything in the package needs the instance's lock.
package ft

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/base/routing"
	"github.com/ompi-go/ompi-go/internal/core/ranks"
	"github.com/ompi-go/ompi-go/mpierr"
)

// A rank is given up a little after its death is known. Meanwhile its last
// messages arrive, and the news gets ahead of the ranks that will end because of
// it. The time is counted in ticks, in case this process is kept from running.
const (
	graceTicks = 5
	graceTick  = 10 * time.Millisecond
)

// Memory is what a Watcher needs of the node's shared memory.
type Memory interface {
	Off() error
	Failed(proc int) error
	Finalized(proc int) bool
}

// Host is a Watcher's view of its instance.
type Host struct {
	Rank, Size int
	Procs      *proc.Table
	Topology   *node.Topology
	Engine     *progress.Engine
	Router     *routing.Router
	Memory     Memory

	// Recovery says that the job means to outlive a death. Then Leave does not
	// report one, and a later death is not put down to the first.
	Recovery bool
}

// Watcher is one rank's part in all this.
type Watcher struct {
	Host
	drop func(peer int, err error)
	err  error // why this rank takes no part any more

	deaths   map[int]*death
	first    *death
	dying    []*death // those whose grace is running, oldest first
	excluded atomic.Bool

	revocations
	gossip
	ties
	partial map[int][]byte // by peer: the start of a payload that takes several frames
	series  map[seriesKey]*series
	calling []*series  // those that have calls
	last    *agreement // that of Leave
	onNote  func(peer int, kind uint8, note []byte)
}

type death struct {
	rank     int
	reporter int // who noticed it, or noReporter
	cause    error
	ticks    int
}

const noReporter = -1

// New returns a Watcher, through which all losses of the router's go from now on.
func New(host Host) *Watcher {
	w := &Watcher{
		Host: host, deaths: map[int]*death{},
		revocations: revocations{revoked: NewContextSet(host.Size), overlaps: map[uint64]revocation{}},
		gossip:      gossip{told: map[int]told{}, heartbeats: map[int]*message{}},
		ties:        ties{ties: map[proc.Job]*Tie{}, subscribers: map[int]bool{}},
		partial:     map[int][]byte{}, series: map[seriesKey]*series{},
	}
	w.drop = w.Router.Screen(func(peer int, cause error) { w.learn(&death{rank: peer, reporter: w.Rank, cause: cause}) })
	w.Router.Handle(btl.KindControl, w)
	w.Router.OnLost(w.lost)
	return w
}

// Close ends all waits.
func (w *Watcher) Close() {
	if w.timer != nil {
		w.timer.Stop()
	}
	w.err, w.dying = errFinalized, nil
	w.serveCalls()
}

var errFinalized = mpierr.New(mpierr.Session, "the session has been finalized")

// Died takes the launcher's word for a death, which says more than a BTL's.
func (w *Watcher) Died(rank int, cause error) {
	if d := w.deaths[rank]; d != nil {
		d.reporter, d.cause = noReporter, cause
		return
	}
	w.learn(&death{rank: rank, reporter: noReporter, cause: cause})
}

// Err returns why this rank has no part in the job any more, or nil.
func (w *Watcher) Err() error { return w.err }

// Blame returns the error of a member that has died, though it has not been given up yet.
func (w *Watcher) Blame(members ranks.List) error {
	for rank := range members.Len() {
		if d := w.deaths[members.Proc(rank)]; d != nil {
			return w.explain(d)
		}
	}
	return mpierr.New(mpierr.ProcFailed, "a member of the group could not be reached")
}

// Excluded reports whether the other ranks count this one as dead. It needs no lock.
func (w *Watcher) Excluded() bool { return w.excluded.Load() }

// learn records a death. It sends nothing yet: a BTL may be calling from its Send.
func (w *Watcher) learn(d *death) {
	if w.err != nil || w.deaths[d.rank] != nil {
		return
	}
	if w.unconnected(d.rank) {
		w.drop(d.rank, btl.ErrDeparted)
		if errors.Is(d.cause, btl.ErrJobEnded) { // of its other ranks there may never be news
			first, size := w.Procs.Span(w.Procs.Name(d.rank).Job)
			for peer := first; peer < first+size; peer++ {
				w.Router.Directory.Forget(peer)
			}
		}
		return
	}
	w.tellOfDeath(d)
	w.deaths[d.rank] = d
	if w.first == nil {
		w.first = d
	}
	if d.rank == w.Rank {
		w.excluded.Store(true)
		w.err = mpierr.New(mpierr.ProcFailed, "rank %d, which is this one, has been cut off from the job: %w", d.rank, w.evidence(d))
		w.Review()
	}
	if w.dying = append(w.dying, d); len(w.dying) == 1 {
		w.after(graceTick, w.tick)
	}
}

func (w *Watcher) after(d time.Duration, f func()) *time.Timer {
	return time.AfterFunc(d, func() { w.Engine.Post(f) })
}

func (w *Watcher) tick() {
	for _, d := range w.dying {
		d.ticks++
	}
	for ; len(w.dying) > 0 && w.dying[0].ticks >= graceTicks; w.dying = w.dying[1:] {
		w.giveUp(w.dying[0])
	}
	if len(w.dying) > 0 {
		w.after(graceTick, w.tick)
	}
}

func (w *Watcher) giveUp(d *death) {
	switch {
	case d.rank == w.Rank:
		for peer := range w.Router.Peers() {
			if peer != w.Rank {
				w.drop(peer, w.err)
			}
		}
	case w.othersMayHaveLeft():
		w.drop(d.rank, errFinalized)
	default:
		w.drop(d.rank, w.explain(d))
	}
}

// explain returns the error of the operations that need a dead rank.
func (w *Watcher) explain(d *death) error {
	name := w.Procs.Describe
	if d == w.first || w.Recovery || w.unconnected(w.first.rank) {
		return mpierr.New(mpierr.ProcFailed, "%s is gone: %w", name(d.rank), w.evidence(d))
	}
	return mpierr.New(mpierr.ProcFailed, "%s is gone: %w; %s ended after it", name(w.first.rank), w.evidence(w.first), name(d.rank))
}

func (w *Watcher) evidence(d *death) error {
	if d.reporter == noReporter || d.reporter == w.Rank {
		return d.cause
	}
	return fmt.Errorf("%w (as %s reports)", d.cause, w.Procs.Describe(d.reporter))
}

// lost is called once the router has let go of a peer.
func (w *Watcher) lost(peer int, err error) {
	if w.err == nil && mpierr.ClassOf(err) == mpierr.ProcAborted {
		w.err = err
	}
	w.Review()
	delete(w.partial, peer)
	if peer >= w.Size {
		delete(w.subscribers, peer)
		delete(w.told, peer)
	}
	for _, s := range w.series {
		if s.open != nil {
			s.open.advance()
		}
	}
}
