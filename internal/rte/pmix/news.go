package pmix

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/ompi-go/ompi-go/internal/rte/modex"
)

// A Watcher is told what the launcher knows of the job. Its methods must not wait for the client.
type Watcher interface {
	RankDied(rank int, cause error)

	// LauncherLost says that the connection has broken before Finalize or Abort.
	LauncherLost(cause error)
}

// fates has the events that tell of a death. A server sends only those that are asked for by number.
var fates = map[status]string{
	statusAborted:     "it has aborted",
	statusNoFinalize:  "it has exited without finalizing",
	statusKilled:      "its launcher has killed it",
	statusNotStarted:  "it could not be started",
	statusSignaled:    "it was killed by a signal",
	statusExitedBadly: "it has exited with an error",
}

type death struct {
	rank  int
	cause error
}

// news is what the server has said unasked.
type news struct {
	mu      sync.Mutex
	watcher Watcher
	deaths  []death
	lost    error
	left    bool
	spawns  map[*jobEnds]bool

	signals map[int]chan struct{} // by rank or modex.AnyRank; closed by the death
}

func newNews() news { return news{spawns: map[*jobEnds]bool{}, signals: map[int]chan struct{}{}} }

// Watch tells w what has happened, and all that will.
func (c *Client) Watch(w Watcher) {
	n := &c.news
	n.mu.Lock()
	defer n.mu.Unlock()
	n.watcher = w
	for _, d := range n.deaths {
		w.RankDied(d.rank, d.cause)
	}
	if n.lost != nil {
		w.LauncherLost(n.lost)
	}
}

func (c *Client) registerEvents() error {
	body := request(cmdRegisterEvents).field(1).length(len(fates) + 1).field(len(fates) + 1).signed(int(statusJobEnded))
	for code := range fates {
		body = body.signed(int(code))
	}
	// Under a server that has no events, the ranks still notice deaths by themselves.
	if _, err := c.conn.call(body.infos(), nil); err != nil && !errors.Is(err, statusUnsupported) {
		return fmt.Errorf("asking for the news of deaths: %w", err)
	}
	return nil
}

func (c *Client) listen() {
	c.conn.receive(c.event)
	n := &c.news
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.left {
		return
	}
	if n.lost = c.conn.err; n.watcher != nil {
		n.watcher.LauncherLost(n.lost)
	}
}

// event acts on as much of an event as can be read.
func (c *Client) event(d *decoder) {
	d.field(1).byte()
	code := d.field(1).status()
	d.field(1).proc() // who tells
	infos := d.infos()
	affected := infos.find("pmix.evproc").proc
	if code == statusJobEnded {
		c.news.jobEnded(affected.namespace)
	}
	if fate, dead := fates[code]; dead && affected.namespace == c.self.namespace && affected.rank < modex.MaxRanks {
		if exit := infos.find("pmix.exit.code"); exit.isNumber() && exit.number > 0 {
			fate += fmt.Sprintf(" (exit code %d)", exit.number)
		}
		c.news.died(death{int(affected.rank), errors.New(fate)})
	}
}

func (n *news) died(d death) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.find(d.rank) != nil {
		return
	}
	if len(n.deaths) == 0 {
		close(n.signal(modex.AnyRank))
	}
	close(n.signal(d.rank))
	n.deaths = append(n.deaths, d)
	if n.watcher != nil && !n.left {
		n.watcher.RankDied(d.rank, d.cause)
	}
}

// find returns the death of a rank, or nil.
func (n *news) find(rank int) *death {
	if i := slices.IndexFunc(n.deaths, func(d death) bool { return rank == modex.AnyRank || rank == d.rank }); i >= 0 {
		return &n.deaths[i]
	}
	return nil
}

func (n *news) signal(rank int) chan struct{} {
	if n.signals[rank] == nil {
		n.signals[rank] = make(chan struct{})
	}
	return n.signals[rank]
}

// deathOf is closed once a rank is known to be dead. Then explain says how it died.
func (n *news) deathOf(rank int) <-chan struct{} {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.signal(rank)
}

func (n *news) explain(rank int) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	d := n.find(rank)
	return fmt.Errorf("rank %d is gone: %w", d.rank, d.cause)
}

// leave ends the news.
func (n *news) leave() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.left = true
}

// jobEnds has the jobs that have ended since a Spawn began.
type jobEnds struct {
	jobs    []string
	changed chan struct{}
}

func (n *news) watchJobs() *jobEnds {
	n.mu.Lock()
	defer n.mu.Unlock()
	ends := &jobEnds{changed: make(chan struct{}, 1)}
	n.spawns[ends] = true
	return ends
}

func (n *news) unwatchJobs(ends *jobEnds) {
	n.mu.Lock()
	defer n.mu.Unlock()
	delete(n.spawns, ends)
}

func (n *news) jobEnded(job string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for ends := range n.spawns {
		ends.jobs = append(ends.jobs, job)
		select {
		case ends.changed <- struct{}{}:
		default:
		}
	}
}

func (n *news) hasEnded(ends *jobEnds, job string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Contains(ends.jobs, job)
}
