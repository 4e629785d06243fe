package node

import (
	"errors"
	"sync"
	"time"

	"github.com/ompi-go/ompi-go/internal/rte/pmi"
)

// A pmiService runs the host's PMI server, and tells the launcher how the ranks fare.
//
// News that asks for nothing, such as that a rank has joined or ended well, waits for the next
// event or for the spec's ReportDelay. So the launcher hears from a host a few times, however many its ranks.
type pmiService struct {
	events *Queue[Event] // keeps their order, and never blocks under mu
	delay  time.Duration

	mu     sync.Mutex
	server *pmi.Server
	procs  map[int]*process // those that have not ended
	due    *time.Timer      // nil unless news waits
}

func newPMIService(spec *Spec, emit func(Event)) *pmiService {
	s := &pmiService{events: NewQueue(emit), delay: spec.ReportDelay, procs: map[int]*process{}}
	programs := map[int]int{}
	for _, r := range spec.Ranks {
		programs[r.Rank] = spec.Programs[r.Program].AppNum
	}
	s.server = pmi.NewServer(spec.Job, programs, s.reply, func(r pmi.Report) { s.events.Push(Event{Kind: Reported, Report: &r}) })
	return s
}

func (s *pmiService) reply(rank int, line string) {
	if p := s.procs[rank]; p != nil {
		p.toPMI.Push([]byte(line))
	}
}

func (s *pmiService) add(p *process) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.procs[p.rank] = p
}

func (s *pmiService) serve(rank int, line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.server.Handle(rank, line)
	switch abort, aborted := errors.AsType[*pmi.AbortError](err); {
	case err == nil:
		s.reportLater()
	case aborted:
		s.tell(Event{Kind: Aborted, Rank: rank, Number: abort.Code})
	case errors.Is(err, pmi.ErrOtherMPI):
		s.tell(Event{Kind: OtherMPI, Rank: rank})
	default:
		s.tell(Event{Kind: BadRequest, Rank: rank, Data: []byte(err.Error())})
	}
}

func (s *pmiService) take(a pmi.Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.server.Take(a)
}

// broadcast sends a control message to every rank that has joined the job and is still in it.
func (s *pmiService) broadcast(frame []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for rank, p := range s.procs {
		if s.server.Unfinished(rank) {
			p.toControl.Push(frame)
		}
	}
}

// ended takes the event of a rank's end.
func (s *pmiService) ended(rank int, end Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.procs, rank)
	if end.Kind != Exited || end.Number != 0 || s.server.Unfinished(rank) {
		s.tell(end)
		return
	}
	s.server.Left(rank)
	s.reportLater()
}

// close sends Done, after all else.
func (s *pmiService) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.due != nil {
		s.due.Stop()
	}
	s.tell(Event{Kind: Done})
}

// tell sends an event after the news that waits. The caller holds s.mu.
func (s *pmiService) tell(e Event) {
	s.server.Flush()
	s.events.Push(e)
}

// reportLater needs s.mu.
func (s *pmiService) reportLater() {
	if s.due != nil {
		return
	}
	s.due = time.AfterFunc(s.delay, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.due = nil
		s.server.Flush()
	})
}
