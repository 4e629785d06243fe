package launch

import (
	"os"
	"os/exec"
	"sync"

	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/launch/plm"
	"github.com/ompi-go/ompi-go/internal/rte/control"
	"github.com/ompi-go/ompi-go/internal/rte/pmi"
)

// Hosted is a launcher inside a program that was started with none, and now wants to spawn.
// The program is the one rank of its first world.
type Hosted struct {
	OneHost bool // spawned jobs stay on this host unless they name another

	events *node.Queue[node.Event]
	done   func()

	mu      sync.Mutex
	waiting bool
	ended   chan error
}

// Host starts such a launcher. It passes its messages for the rank to deliver. If the job fails before
// Wait is called, it calls fail when the spawned ranks have ended. Signals remain the program's.
func Host(settings plm.Settings, deliver func(control.Message), fail func(error)) *Hosted {
	s := newSupervisor(Job{Programs: make([]Program, 1), StdinRank: NoRank, Settings: settings})
	s.job.agent = func() (string, error) { return exec.LookPath("mpirun-go") }
	s.job.SpawnPolicy, s.job.Settings.DryRun = place.Policy{}.ForSpawning(settings.Placement), false
	s.programs = make([]node.Program, 1)
	s.findHosts()
	s.layout = place.Layout{Hosts: []string{localhost}, Nodes: []int{0}, Programs: []int{0}, Affinities: make([]place.Affinity, 1)}
	own := &host{name: place.DisplayName(localhost)}
	h := &Hosted{events: node.NewQueue(func(e node.Event) { s.receive(own, e) }), ended: make(chan error, 1), OneHost: s.onOneHost()}
	h.done = sync.OnceFunc(func() { h.events.Push(node.Event{Kind: node.Done}) })
	own.link, s.hosts[localhost] = ownLink{h, node.NewQueue(deliver)}, own
	h.report(pmi.Status{Joined: true})
	go func() {
		err := s.supervise(nil)
		s.release()
		s.printer.finish()
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.ended <- err; !h.waiting {
			fail(err)
		}
	}()
	return h
}

// findHosts lets the program spawn where mpirun-go would start ranks: in its allocation, on the default hosts, or here.
func (s *supervisor) findHosts() {
	allocation, warnings, err := s.job.Settings.Hosts.Allocation(os.Getenv)
	if err != nil {
		warnings = append(warnings, err.Error()+"; spawned jobs stay on this host")
	}
	for _, warning := range warnings {
		s.printer.announce("ompi-go: warning: " + warning)
	}
	s.job.Allocation = allocation
	s.pool, _ = allocation.Choose(nil, nil) // Only named hosts can be at fault.
}

func (h *Hosted) report(status pmi.Status) {
	h.events.Push(node.Event{Kind: node.Reported, Report: &pmi.Report{Changes: map[int]pmi.Status{0: status}}})
}

// Send passes the rank's message to the launcher, as [control.Conn.Send] does.
func (h *Hosted) Send(m control.Message) error {
	frame, err := control.Encode(m)
	if err == nil {
		h.events.Push(node.Event{Kind: node.FromControl, Data: frame})
	}
	return err
}

// Wait says that the rank has left the job, and returns when the spawned ones have ended. Unless it has left in good order, they are made to.
func (h *Hosted) Wait(orderly bool) error {
	h.mu.Lock()
	h.waiting = true
	h.mu.Unlock()
	if !orderly {
		h.events.Push(node.Event{Kind: node.Failed, Number: failureCode})
	}
	h.report(pmi.Status{Joined: true, Finalized: true, Left: true})
	h.done()
	if err := <-h.ended; orderly {
		return err
	}
	return nil
}

type ownLink struct {
	hosted   *Hosted
	messages *node.Queue[control.Message]
}

func (l ownLink) Do(c node.Command) {
	switch c.Kind {
	case node.ToControl, node.Broadcast:
		if m, err := control.Decode(c.Data); err == nil {
			l.messages.Push(m)
		}
	case node.Identify:
		l.hosted.events.Push(node.Event{Kind: node.Identified, PIDs: map[int]int{0: os.Getpid()}})
	case node.Stop:
		l.hosted.done()
	default:
	}
}

func (ownLink) Close() {}
func (ownLink) Cut()   {}
