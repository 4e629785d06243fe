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

// deathEvents has the events that tell of a death. A server sends only those that are asked for by number.
var deathEvents = map[status]string{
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

// events holds what the server's event notifications have told.
type events struct {
	mu      sync.Mutex
	watcher Watcher
	deaths  []death
	lost    error
	left    bool
	spawns  map[*jobEnds]bool

	signals map[int]chan struct{} // by rank or modex.AnyRank; closed by the death
}

func newEvents() events { return events{spawns: map[*jobEnds]bool{}, signals: map[int]chan struct{}{}} }

// Watch tells w what has happened, and all that will.
func (c *Client) Watch(w Watcher) {
	e := &c.events
	e.mu.Lock()
	defer e.mu.Unlock()
	e.watcher = w
	for _, d := range e.deaths {
		w.RankDied(d.rank, d.cause)
	}
	if e.lost != nil {
		w.LauncherLost(e.lost)
	}
}

func (c *Client) registerEvents() error {
	body := request(cmdRegisterEvents).field(1).length(len(deathEvents) + 1).field(len(deathEvents) + 1).signed(int(statusJobEnded))
	for code := range deathEvents {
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
	e := &c.events
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.left {
		return
	}
	if e.lost = c.conn.err; e.watcher != nil {
		e.watcher.LauncherLost(e.lost)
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
		c.events.jobEnded(affected.namespace)
	}
	if how, dead := deathEvents[code]; dead && affected.namespace == c.self.namespace && affected.rank < modex.MaxRanks {
		if exit := infos.find("pmix.exit.code"); exit.isNumber() && exit.number > 0 {
			how += fmt.Sprintf(" (exit code %d)", exit.number)
		}
		c.events.died(death{int(affected.rank), errors.New(how)})
	}
}

func (e *events) died(d death) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.find(d.rank) != nil {
		return
	}
	if len(e.deaths) == 0 {
		close(e.signal(modex.AnyRank))
	}
	close(e.signal(d.rank))
	e.deaths = append(e.deaths, d)
	if e.watcher != nil && !e.left {
		e.watcher.RankDied(d.rank, d.cause)
	}
}

// find returns the death of a rank, or nil.
func (e *events) find(rank int) *death {
	if i := slices.IndexFunc(e.deaths, func(d death) bool { return rank == modex.AnyRank || rank == d.rank }); i >= 0 {
		return &e.deaths[i]
	}
	return nil
}

func (e *events) signal(rank int) chan struct{} {
	if e.signals[rank] == nil {
		e.signals[rank] = make(chan struct{})
	}
	return e.signals[rank]
}

// deathOf is closed once a rank is known to be dead. Then explain says how it died.
func (e *events) deathOf(rank int) <-chan struct{} {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.signal(rank)
}

func (e *events) explain(rank int) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	d := e.find(rank)
	return fmt.Errorf("rank %d is gone: %w", d.rank, d.cause)
}

// leave stops telling the watcher.
func (e *events) leave() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.left = true
}

// jobEnds has the jobs that have ended since a Spawn began.
type jobEnds struct {
	jobs    []string
	changed chan struct{}
}

func (e *events) watchJobs() *jobEnds {
	e.mu.Lock()
	defer e.mu.Unlock()
	ends := &jobEnds{changed: make(chan struct{}, 1)}
	e.spawns[ends] = true
	return ends
}

func (e *events) unwatchJobs(ends *jobEnds) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.spawns, ends)
}

func (e *events) jobEnded(job string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for ends := range e.spawns {
		ends.jobs = append(ends.jobs, job)
		select {
		case ends.changed <- struct{}{}:
		default:
		}
	}
}

func (e *events) hasEnded(ends *jobEnds, job string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Contains(ends.jobs, job)
}
