package ft

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/framework/btl"
)

const (
	// watchDelay keeps the watch's connection out of start-up, and out of short jobs.
	watchDelay = 250 * time.Millisecond

	// heartbeatInterval is how often a heartbeat goes to a peer whose end only a failed send would show.
	heartbeatInterval = 500 * time.Millisecond
)

// gossip is whom a rank watches, and what it has told to whom.
type gossip struct {
	started    bool // until then no frame can be sent, and the news waits
	watching   bool
	timer      *time.Timer // for the next round of heartbeats, if one is due
	heartbeats map[int]*message

	watched, neighbors []int // nil until needed, and after a death

	news      []notice     // of deaths
	told      map[int]told // by neighbour
	accused   []*death     // those to be told of their own death, in case they live
	spreading bool
}

// told is how many of each kind of news a neighbour has been sent.
type told struct {
	deaths, revocations int
}

// notice is the news of a death, ready to be sent.
type notice struct {
	header  btl.Header
	payload []byte
}

// Start follows that of the BTLs. It passes on the news so far, and begins the watch a little later.
func (w *Watcher) Start() {
	if w.started = true; len(w.news)+len(w.unsent) > 0 {
		w.spread()
	}
	if w.Size > 1 {
		w.timer = w.after(watchDelay, w.onTimer)
	}
}

func (w *Watcher) onTimer() {
	w.timer, w.watching = nil, true
	if w.err != nil {
		return
	}
	w.watch()
	if w.last != nil {
		w.askWhoHasLeft()
	}
}

func (w *Watcher) needHeartbeat() {
	if w.timer == nil {
		w.timer = w.after(heartbeatInterval, w.onTimer)
	}
}

// findNeighbors finds whom this rank watches and whom it tells, in the ring of the living.
func (w *Watcher) findNeighbors() {
	if w.neighbors != nil {
		return
	}
	ring := make([]int, w.Size)
	for rank := range ring {
		ring[rank] = rank
	}
	slices.SortStableFunc(ring, func(a, b int) int { return cmp.Compare(w.Topology.Node(a), w.Topology.Node(b)) })
	here := slices.Index(ring, w.Rank)
	ahead := slices.Concat(ring[here+1:], ring[:here])

	// Ranks die by the node, so the longer the gap, the further the watch looks beyond it.
	gap := slices.IndexFunc(ahead, func(rank int) bool { return w.deaths[rank] == nil })
	ahead = slices.DeleteFunc(ahead, func(rank int) bool { return w.deaths[rank] != nil })
	w.watched = slices.Clone(ahead[:min(max(gap, 1), len(ahead))])

	w.neighbors = []int{}
	for distance := 1; distance < len(ahead); distance *= 2 {
		w.neighbors = append(w.neighbors, ahead[distance-1])
	}
	if len(ahead) > 0 {
		w.neighbors = append(w.neighbors, ahead[len(ahead)-1])
	}
}

// watch sees to it that the death of the next rank does not go unnoticed.
func (w *Watcher) watch() {
	w.findNeighbors()
	for _, peer := range w.watched {
		if w.sharesMemory(peer) {
			_ = w.Memory.Failed(peer) // takes a socket, but no ring to be polled
			continue
		}
		link := w.Router.Link(peer)
		if link.Err() != nil {
			continue
		}
		if !w.Router.Watches(peer) {
			w.needHeartbeat()
		} else if w.heartbeats[peer] != nil {
			continue
		}
		w.sendHeartbeat(peer)
	}
}

func (w *Watcher) sharesMemory(peer int) bool {
	return w.Topology.IsLocal(peer) && w.Memory.Off() == nil
}

// sendHeartbeat sends a frame that says nothing, unless the last one is still waiting.
func (w *Watcher) sendHeartbeat(peer int) {
	if last := w.heartbeats[peer]; last == nil || last.sent {
		w.heartbeats[peer] = w.send(peer, btl.Header{Op: opHeartbeat}, nil)
	}
}

func (w *Watcher) noticeOf(d *death) notice {
	dead, reporter := w.Procs.Name(d.rank), noReporter
	if d.reporter != noReporter && w.Procs.Name(d.reporter).Job == dead.Job {
		reporter = w.Procs.Name(d.reporter).Rank
	}
	header := btl.Header{Op: opDied, Context: uint64(dead.Job), Dest: int32(dead.Rank), Source: int32(reporter)}
	return notice{header, fmt.Appendf(nil, "%.*s", maxReason, d.cause)}
}

// tellOfDeath must be called while the rank still counts as alive.
func (w *Watcher) tellOfDeath(d *death) {
	w.findNeighbors()
	if d.rank != w.Rank && d.reporter != noReporter && (d.reporter == w.Rank || slices.Contains(w.neighbors, d.rank)) {
		w.accused = append(w.accused, d)
	}
	w.watched, w.neighbors = nil, nil
	w.news = append(w.news, w.noticeOf(d))
	w.spreadSoon()
}

func (w *Watcher) spreadSoon() {
	if !w.spreading {
		w.spreading = true
		w.Engine.Defer((*spreader)(w))
	}
}

type spreader Watcher

func (s *spreader) Run() {
	s.spreading = false
	(*Watcher)(s).spread()
}

// spread sends each neighbour the news that it lacks: to a new one, all of it.
func (w *Watcher) spread() {
	if !w.started || w.err != nil && !w.Excluded() {
		return
	}
	accused := w.accused
	w.accused = nil
	for _, d := range accused {
		news := w.noticeOf(d)
		w.send(d.rank, news.header, news.payload)
	}
	w.findNeighbors()
	unsent := w.unsent
	w.unsent = nil
	for _, peer := range slices.Concat(w.neighbors, w.foreignNeighbors()) {
		before := w.told[peer]
		w.told[peer] = told{len(w.news), w.count}
		for _, news := range w.news[before.deaths:] {
			w.send(peer, news.header, news.payload)
		}
		if before.revocations < w.count {
			w.tellOfRevocations(peer, before.revocations, unsent)
		}
	}
	if w.watching && w.err == nil {
		w.watch()
	}
}
