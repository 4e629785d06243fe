package launch

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/metrics"
	"github.com/ompi-go/ompi-go/internal/rte/control"
	"github.com/ompi-go/ompi-go/internal/rte/pmi"
)

// A link carries commands to a host.
type link interface {
	// Do never blocks. It keeps the command's Data, which must not change afterwards.
	Do(node.Command)
	// Close waits for the host to tidy up, and Cut does not.
	Close()
	Cut()
}

type localLink struct{ *node.Node }

func (localLink) Close() {}
func (localLink) Cut()   {}

type host struct {
	name     string
	link     link // nil if it could not be reached
	hardware place.Hardware
	env      []string   // what its ranks get of the launcher's environment
	spec     *node.Spec // nil if it has no ranks
	index    int        // in the layout, if it has ranks
	running  bool
	world    *world
	first    atomic.Int32 // of that, for the goroutines that bring its events
}

type hostEvent struct {
	from *host
	node.Event
}

type rankState struct {
	host    *host
	aborted bool
	last    pmi.Status // once its world has been let go
	pid     int        // as of the latest inquiry; 0 if unknown
}

// A supervisor holds a job's state. Once the job runs, only the goroutine in supervise touches it,
// but for the printer and the channels.
type supervisor struct {
	*world // the first

	worlds    []*world // those that have started, and if spawned have not ended
	started   int      // how many there have been
	preparing []*world
	prepared  chan *world
	closing   sync.WaitGroup // links

	events   chan hostEvent
	released chan struct{} // closed when nobody takes events any more
	input    *input        // nil if no rank reads standard input

	ranks   []rankState
	nowhere host // of the ranks whose worlds have been let go
	running int  // hosts that are not done
	ending  ending
	inquiry inquiry
	causes  causes

	suspension suspension
	deadline   time.Time // of --timeout, once the job runs

	casualties []cause // the deaths that the job has gone on after

	endpoint *metrics.Endpoint   // nil without --metrics-listen
	metrics  *metrics.Aggregator // likewise
}

func newSupervisor(job Job) *supervisor {
	s := &supervisor{
		prepared: make(chan *world),
		events:   make(chan hostEvent, 64),
		released: make(chan struct{}),
	}
	job.agent = os.Executable
	s.world = &world{
		job: job, builder: new(builder), printer: newPrinter(os.Stdout, os.Stderr, job.Settings.Output), receive: s.receive, hosts: map[string]*host{},
	}
	return s
}

func (s *supervisor) newWorld(job Job) *world {
	return &world{job: job, printer: s.printer, receive: s.receive, hosts: map[string]*host{}}
}

func (s *supervisor) release() {
	close(s.released)
	s.endpoint.Close()
	s.closeLinks(s.world)
	for _, w := range s.worlds {
		s.closeLinks(w)
	}
	s.closing.Wait()
	s.builder.remove()
}

// receive takes an event on one of a host's goroutines.
func (s *supervisor) receive(from *host, e node.Event) {
	if e.Rank += int(from.first.Load()); e.Kind == node.Stdout || e.Kind == node.Stderr {
		err := s.printer.print(e)
		if err == nil {
			return
		}
		e = node.Event{Kind: node.Failed, Number: failureCode, Data: fmt.Appendf(nil, "cannot pass on the ranks' output: %v", err)}
		if errors.Is(err, syscall.EPIPE) { // As in "mpirun-go ... | head": end quietly, like any program.
			e.Number, e.Data = signalCode+int(syscall.SIGPIPE), nil
		}
	}
	select {
	case s.events <- hostEvent{from, e}:
	case <-s.released:
	}
}

func (s *supervisor) supervise(signals <-chan os.Signal) error {
	s.start(s.world)
	s.forwardStdin()
	var timeout <-chan time.Time
	if s.job.Timeout > 0 {
		timeout, s.deadline = time.After(s.job.Timeout), time.Now().Add(s.job.Timeout)
	}
	for s.running > 0 || len(s.preparing) > 0 && !s.ending.abandoned {
		select {
		case w := <-s.prepared:
			s.worldPrepared(w)
		case e := <-s.events:
			s.handle(e.from, e.Event)
		case sig := <-signals:
			number, _ := sig.(syscall.Signal)
			s.signalled(number)
		case <-s.suspension.due:
			s.suspension.stop(signals)
		case <-timeout:
			s.timedOut()
		case <-s.inquiry.check:
			s.checkForStall()
		case <-s.inquiry.over:
			s.conclude()
		case <-s.ending.next:
			s.escalate()
		}
	}
	s.countCasualties()
	s.warnOfAbsentRanks()
	return s.ending.result()
}

func (s *supervisor) handle(from *host, e node.Event) {
	if !from.running || from.world.calledOff() && e.Kind != node.Done {
		return
	}
	switch e.Kind {
	case node.Reported:
		s.hostReported(from, *e.Report)
	case node.Aborted:
		s.rankAborted(e.Rank, control.Aborting{Code: e.Number})
	case node.OtherMPI:
		s.refuseOtherMPI(e.Rank)
	case node.BadRequest:
		s.brokeProtocol(e.Rank, errors.New(string(e.Data)))
	case node.FromControl:
		s.serveControl(e.Rank, e.Data)
	case node.StdinTaken:
		s.input.taken(e.Rank, e.Number)
	case node.Exited, node.Killed:
		s.rankEnded(e)
	case node.Failed:
		s.hostFailed(from, e)
	case node.Notice:
		s.printer.announce("mpirun-go: " + s.fromHost(from, string(e.Data)))
	case node.Identified:
		s.hostIdentified(from, e.PIDs)
	case node.Lost:
		s.hostLost(from, e)
	case node.Done:
		s.hostDone(from)
	case node.Hello, node.Stdout, node.Stderr: // These never come this way.
	}
	s.releaseStuck(from.world)
}

func (s *supervisor) hostReported(h *host, r pmi.Report) {
	h.world.pmi.Take(h.index, r)
	for rank, status := range r.Changes {
		if rank += h.world.first; status.Left {
			s.rankEnded(node.Event{Kind: node.Exited, Rank: rank})
		}
		if s.knownState(rank) != "" {
			s.awaitNoAnswer(rank)
		}
	}
}

// serveControl acts on a message from a rank. A new kind of message gets a case here.
func (s *supervisor) serveControl(rank int, frame []byte) {
	m, err := control.Decode(frame)
	if err != nil && !errors.Is(err, control.ErrUnknownKind) {
		s.brokeProtocol(rank, err)
	}
	switch m := m.(type) {
	case control.Metrics:
		if err := s.metrics.Take(rank, m); err != nil {
			s.brokeProtocol(rank, err)
		}
	case control.Aborting:
		s.rankAborted(rank, m)
	case control.Cause:
		s.rankToldCause(rank, m)
	case control.CauseWanted:
		s.printCauses()
	case control.Spawn:
		s.rankSpawns(rank, m)
	case control.Unspawn:
		s.rankUnspawns(rank, m)
	case control.Stalled:
		s.rankStalled(m)
	case control.Inspected:
		s.rankInspected(rank, m)
	}
}

func (s *supervisor) brokeProtocol(rank int, err error) {
	s.rankFailed(rank, cause{code: failureCode, reason: "broke the protocol: " + err.Error(), certainty: likely})
}
