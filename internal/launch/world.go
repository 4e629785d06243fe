package launch

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/rte/control"
	"github.com/ompi-go/ompi-go/internal/rte/pmi"
)

// A world is the ranks that start together: those of the command line, or of one spawn. It has its
// own links to its hosts. The supervisor numbers the ranks of all worlds in one row, in the order of their start.
type world struct {
	job      Job
	builder  *builder
	printer  *printer
	receive  func(*host, node.Event)
	programs []node.Program
	layout   place.Layout
	hosts    map[string]*host
	pool     []place.Host // those that it may use, with their slots
	spawn    *spawn       // nil for the first

	number  int // from 1
	first   int // of its ranks
	pmi     *pmi.Coordinator
	running int // hosts that are not done
}

func (w *world) size() int { return len(w.layout.Nodes) }

// start gives each host its part.
func (s *supervisor) start(w *world) {
	answer := func(host int, a pmi.Answer) {
		w.hosts[w.layout.Hosts[host]].link.Do(node.Command{Kind: node.Answered, Answer: &a})
	}
	if w.pmi = pmi.NewCoordinator(w.size(), len(w.layout.Hosts), answer); w.spawn != nil {
		w.pmi.ShareNames(s.pmi)
	}
	s.started++
	w.number, w.first, s.worlds = s.started, len(s.ranks), append(s.worlds, w)
	for _, n := range w.layout.Nodes {
		s.ranks = append(s.ranks, rankState{host: w.hosts[w.layout.Hosts[n]]})
	}
	s.printer.expect(w.number, w.rankHosts())
	s.serveScrapes(w)
	for _, name := range w.layout.Hosts {
		h := w.hosts[name]
		h.world, h.running = w, true
		h.first.Store(int32(w.first))
		w.running++
		s.running++
		h.link.Do(node.Command{Kind: node.Start, Spec: h.spec})
	}
}

// hostDone lets go of a spawned world with its last host, since there may be any number of them.
func (s *supervisor) hostDone(h *host) {
	w := h.world
	h.running = false
	s.running--
	s.hostIdentified(h, nil)
	if w.spawn == nil {
		s.input.hostDone(h.spec)
	}
	if w.running--; w.running > 0 {
		return
	}
	if err := s.printer.closeFiles(w.first, w.size()); err != nil {
		s.fail(cause{code: failureCode, reason: "cannot keep the ranks' output: " + err.Error(), certainty: certain, rank: NoRank})
	}
	if w.spawn == nil {
		return
	}
	s.worlds = slices.DeleteFunc(s.worlds, func(other *world) bool { return other == w })
	s.closeLinks(w)
	s.printer.forget(w.first, w.size())
	s.metrics.Forget(w.first, w.size())
	for rank := range w.size() {
		s.ranks[w.first+rank] = rankState{host: &s.nowhere, last: w.pmi.Status(rank)}
	}
	w.hosts = nil
}

func (s *supervisor) closeLinks(w *world) {
	for _, h := range w.hosts {
		if h.link != nil {
			s.closing.Go(h.link.Close)
		}
		h.link, h.spec = nil, nil
	}
}

// runningHosts yields those of all worlds.
func (s *supervisor) runningHosts(yield func(*host) bool) {
	for _, w := range s.worlds {
		for _, name := range w.layout.Hosts {
			if h := w.hosts[name]; h.running && !yield(h) {
				return
			}
		}
	}
}

// liveRanks yields those of the first world, and of the others that have not ended.
func (s *supervisor) liveRanks(yield func(int) bool) {
	for _, w := range s.worlds {
		for rank := range w.size() {
			if !yield(w.first + rank) {
				return
			}
		}
	}
}

// worldOf returns nil once a spawned world has ended.
func (s *supervisor) worldOf(rank int) *world { return s.ranks[rank].host.world }

func (s *supervisor) status(rank int) pmi.Status {
	if w := s.worldOf(rank); w != nil {
		return w.pmi.Status(rank - w.first)
	}
	return s.ranks[rank].last
}

// name calls a rank what it calls itself.
func (s *supervisor) name(rank int) string {
	w := s.worldOf(rank)
	if w.spawn == nil {
		return fmt.Sprintf("rank %d", rank)
	}
	return fmt.Sprintf("rank %d of %s", rank-w.first, w.name())
}

func (w *world) name() string {
	return fmt.Sprintf("spawned job %d (%s)", w.number, filepath.Base(w.spawn.command))
}

// tell sends a message to a rank.
func (s *supervisor) tell(rank int, m control.Message) {
	if h := s.ranks[rank].host; h.running {
		h.link.Do(node.Command{Kind: node.ToControl, Rank: rank - h.world.first, Data: frameOf(m)})
	}
}

// broadcast sends a message to every rank that has joined the world and is still in it.
func (w *world) broadcast(m control.Message) {
	frame := frameOf(m)
	for _, h := range w.hosts {
		if h.running {
			h.link.Do(node.Command{Kind: node.Broadcast, Data: frame})
		}
	}
}

func frameOf(m control.Message) []byte {
	frame, _ := control.Encode(m) // Only the length can be at fault, and the launcher's messages are short.
	return frame
}
