package ft

import (
	"slices"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/internal/core/ranks"
)

// The ring ends with the job. So for as long as a process shares a communicator with another
// job, it subscribes to a partner there: the two pass each other all their news, and notice
// each other's death. If the partner dies, the next takes its place.
//
// No process leaves while it has a subscriber. So connected jobs end together, as the
// standard asks, and those that have freed what they shared end apart.

// Tie says that this process is connected to another job, in the standard's sense.
type Tie struct {
	job      proc.Job
	uses     int   // by communicators
	members  []int // its processes that those have held, in ascending order
	first    int   // the first partner
	partners map[int]bool
	answered bool // by any of them
}

type ties struct {
	ties         map[proc.Job]*Tie
	subscribers  map[int]bool
	unsubscribes []*message // those that end subscriptions, and may not have left yet
}

// Tie notes that a communicator holds some processes, and returns what Untie needs.
func (w *Watcher) Tie(members ranks.List) (made []*Tie) {
	for job, peers := range w.foreign(members) {
		t := w.use(job)
		if len(t.members) == 0 {
			t.first = peers[w.Rank%len(peers)]
		}
		t.members = append(t.members, peers...)
		slices.Sort(t.members)
		t.members, made = slices.Compact(t.members), append(made, t)
		w.subscribe(t)
	}
	return made
}

// Expect is Tie for processes that may not know this one yet. It sends nothing, but from now on their end is a death.
func (w *Watcher) Expect(members ranks.List) (made []*Tie) {
	for job := range w.foreign(members) {
		made = append(made, w.use(job))
	}
	return made
}

func (w *Watcher) use(job proc.Job) *Tie {
	if w.ties.ties[job] == nil {
		w.ties.ties[job] = &Tie{job: job, partners: map[int]bool{}}
	}
	w.ties.ties[job].uses++
	return w.ties.ties[job]
}

// foreign returns the members of other jobs.
func (w *Watcher) foreign(members ranks.List) map[proc.Job][]int {
	if w.Router.Peers() == w.Size {
		return nil
	}
	byJob := map[proc.Job][]int{}
	for rank := range members.Len() {
		if peer := members.Proc(rank); peer >= w.Size {
			job := w.Procs.Name(peer).Job
			byJob[job] = append(byJob[job], peer)
		}
	}
	return byJob
}

// subscribe finds a tie enough living partners. As in the ring, the longer the gap, the more.
func (w *Watcher) subscribe(t *Tie) {
	start, _ := slices.BinarySearch(t.members, t.first)
	for i, gap, living := 0, 0, 0; i < len(t.members) && living < max(gap, 1) && w.err == nil; i++ {
		peer := t.members[(start+i)%len(t.members)]
		if w.deaths[peer] != nil || w.Router.Lost(peer) != nil {
			if living == 0 {
				gap++
			}
			continue
		}
		if living++; t.partners[peer] {
			continue
		}
		t.partners[peer] = true
		if err := w.Router.Link(peer).Err(); err != nil {
			w.Router.Lose(peer, err)
			continue
		}
		w.send(peer, btl.Header{Op: opSubscribe}, nil)
		w.spreadSoon()
	}
}

// AwaitTies returns when each has a partner that knows of it, or has lost one. It gives up the lock while it waits.
func (w *Watcher) AwaitTies(ties []*Tie) error {
	for _, t := range ties {
		if err := w.await(func() bool { return t.answered || w.Router.Lost(t.first) != nil || w.ties.ties[t.job] != t }); err != nil {
			return err
		}
	}
	return nil
}

// Untie undoes Tie.
func (w *Watcher) Untie(ties []*Tie) {
	for _, t := range ties {
		if t.uses--; t.uses == 0 && w.ties.ties[t.job] == t {
			w.disconnect(t)
		}
	}
}

func (w *Watcher) disconnect(t *Tie) {
	delete(w.ties.ties, t.job)
	w.unsubscribes = slices.DeleteFunc(w.unsubscribes, func(m *message) bool { return m.sent })
	for peer := range t.partners {
		if w.err == nil {
			w.unsubscribes = append(w.unsubscribes, w.send(peer, btl.Header{Op: opUnsubscribe}, nil))
		}
		if !w.subscribers[peer] {
			delete(w.told, peer)
		}
	}
}

// disconnectAll ends all ties, and waits until the other jobs have ended theirs.
func (w *Watcher) disconnectAll() error {
	for _, t := range w.ties.ties {
		w.disconnect(t)
	}
	if len(w.subscribers)+len(w.unsubscribes) == 0 {
		return nil
	}
	return w.await(func() bool {
		return len(w.subscribers) == 0 && allSent(w.unsubscribes)
	})
}

func (w *Watcher) handleTie(peer int, op uint8) {
	switch {
	case peer < w.Size || w.Router.Lost(peer) != nil:
	case op == opSubscribe:
		w.subscribers[peer] = true
		w.send(peer, btl.Header{Op: opSubscribed}, nil)
		w.spreadSoon()
	case op == opUnsubscribe:
		if delete(w.subscribers, peer); w.tieOf(peer) == nil {
			delete(w.told, peer)
		}
	case w.tieOf(peer) != nil:
		w.tieOf(peer).answered = true
	}
}

func (w *Watcher) tieOf(peer int) *Tie { return w.ties.ties[w.Procs.Name(peer).Job] }

// unconnected reports whether a process is of another job, and nothing ties this one to it.
func (w *Watcher) unconnected(peer int) bool {
	return peer >= w.Size && !w.subscribers[peer] && w.tieOf(peer) == nil
}

// foreignNeighbors returns the living processes of other jobs that get this one's news.
func (w *Watcher) foreignNeighbors() (peers []int) {
	for _, t := range w.ties.ties {
		w.subscribe(t)
		for peer := range t.partners {
			peers = append(peers, peer)
		}
	}
	for peer := range w.subscribers {
		peers = append(peers, peer)
	}
	return slices.DeleteFunc(peers, func(peer int) bool { return w.deaths[peer] != nil })
}

// TiedJobs returns those that this process shares communicators with.
func (w *Watcher) TiedJobs() (jobs []proc.Job) {
	for job := range w.ties.ties {
		jobs = append(jobs, job)
	}
	return jobs
}
