package launch

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/rte/control"
)

// A job that fails goes through these phases, each cut short when no rank is left.
type phase int

const (
	running     phase = iota
	lingering         // the cause is known, and ranks have a moment to finish what they are saying
	terminating       // ranks were sent a signal that they can catch
	killing           // ranks were sent SIGKILL; a host that still does not finish is given up
)

const (
	// abortLinger lets a rank that aborts print and exit, and the failure behind its abort arrive.
	abortLinger = 500 * time.Millisecond
	// closeGrace is how long a host, ssh or the compiler has to end when there is nothing left to do.
	closeGrace = 5 * time.Second
	// readerGrace is how long a write may wait for its reader once the user or the timeout wants the end.
	readerGrace = time.Second
)

// One failure sets off others, and news of them can overtake it. A cause gives way to a surer one.
type certainty int

const (
	consequence certainty = iota // the rank said that it only reacts to another's failure
	likely                       // an exit code or an abort
	certain                      // a signal that the launcher did not send, a lost host, the user's wish
)

type cause struct {
	code      int
	reason    string
	certainty certainty
	linger    time.Duration
	rank      int // or NoRank
}

type ending struct {
	phase       phase
	next        <-chan time.Time // when the next phase begins
	cause       *cause
	sent        []string // the signals that the launcher sent to end the job
	interrupted bool     // the user or the timeout asked for the end
	abandoned   bool     // some host never finished
}

func (e *ending) result() error {
	if e.cause == nil {
		return nil
	}
	return &Failure{e.cause.code, e.cause.reason}
}

func (s *supervisor) rankEnded(e node.Event) {
	state, w := &s.ranks[e.Rank], s.worldOf(e.Rank)
	w.pmi.Left(e.Rank - w.first)
	s.metrics.Left(e.Rank)
	c := cause{code: e.Number, certainty: likely}
	switch {
	case state.aborted:
		if first := s.ending.cause; s.ending.phase == lingering && first.rank == e.Rank && first.certainty != consequence {
			s.escalate()
		}
		return
	case e.Kind == node.Killed:
		c.code, c.reason = signalCode+e.Number, "was killed by "+describeSignal(string(e.Data))
		// Programs raise SIGABRT and meet SIGPIPE because of other ranks.
		if name := string(e.Data); !slices.Contains(s.ending.sent, name) && name != "SIGABRT" && name != "SIGPIPE" {
			c.certainty = certain
		}
	case e.Number != 0:
		c.reason = fmt.Sprintf("exited with code %d", e.Number)
	case s.status(e.Rank).Unfinished():
		c.code, c.reason = failureCode, "exited without calling Finalize"
	case w.spawn != nil && !s.status(e.Rank).Joined:
		c.code, c.reason = failureCode, "exited without calling Init"
	default:
		return
	}
	if s.ending.phase >= terminating && c.certainty != certain {
		return // It ended because it was told to.
	}
	if s.status(e.Rank).Finalized {
		c.linger = s.job.Settings.KillGrace // The others need nothing more from it, and may be writing their results.
	}
	s.rankFailed(e.Rank, c)
}

func describeSignal(name string) string {
	if name == "SIGKILL" {
		return "SIGKILL (by a user, or for lack of memory)"
	}
	return name
}

func (s *supervisor) rankAborted(rank int, m control.Aborting) {
	// A rank says so on the control channel, with a reason, and through PMI. Either may come first.
	if s.ranks[rank].aborted {
		if m.Reason == "" && !m.PeerFailed || s.ending.cause.rank != rank {
			return
		}
		s.ending.cause = nil
	}
	s.ranks[rank].aborted = true
	c := cause{code: m.Code & 0xff, reason: fmt.Sprintf("aborted the job with code %d", m.Code), certainty: likely, linger: abortLinger}
	if c.code == 0 && m.Code != 0 {
		c.code = failureCode // An exit code has eight bits, and 256 must not read as success.
	}
	if m.PeerFailed {
		c.certainty = consequence
	}
	if m.Reason != "" {
		c.reason += ": " + strings.TrimSpace(m.Reason)
	}
	s.rankFailed(rank, c)
}

// rankFailed is where every failure of a rank arrives. c.reason continues "rank R ...".
func (s *supervisor) rankFailed(rank int, c cause) {
	w := s.worldOf(rank)
	if s.ending.phase == running && s.status(rank).Left && !s.status(rank).Finalized {
		w.broadcast(control.RankDied{Rank: rank - w.first, Reason: c.reason})
	}
	c.rank, c.reason = rank, fmt.Sprintf("%s%s %s", s.name(rank), s.where(s.ranks[rank].host), c.reason)
	if s.spawnFailed(w, c.reason) {
		return
	}
	if s.causes.awaited() {
		c.linger = max(c.linger, abortLinger)
	}
	if s.status(rank).Left && s.mayLose(rank) {
		s.goOnAfter(c)
		return
	}
	s.fail(c)
}

// where names a host, unless the job is all on the launcher's.
func (s *supervisor) where(h *host) string {
	if slices.Equal(h.world.layout.Hosts, []string{localhost}) {
		return ""
	}
	return " on " + h.name
}

// fromHost puts a host's name before its words.
func (s *supervisor) fromHost(h *host, text string) string {
	if where := s.where(h); where != "" && text != "" {
		return where[1:] + ": " + text
	}
	return text
}

func (s *supervisor) hostFailed(h *host, e node.Event) {
	if reason := s.fromHost(h, string(e.Data)); !s.spawnFailed(h.world, reason) {
		s.fail(cause{code: e.Number, reason: reason, certainty: certain, rank: NoRank})
	}
}

// fail records why the job ends, and begins to end it.
func (s *supervisor) fail(c cause) {
	e := &s.ending
	if e.cause != nil && c.certainty <= e.cause.certainty {
		return
	}
	e.cause = &c
	if e.phase > lingering {
		return
	}
	e.phase, e.next = lingering, time.After(c.linger)
	if c.linger == 0 {
		s.escalate()
	}
}

func (s *supervisor) signalled(sig syscall.Signal) {
	e := &s.ending
	switch {
	case sig == syscall.SIGQUIT:
		s.reportRequested()
	case sig == syscall.SIGTSTP:
		if s.suspension.request() {
			s.signalRanks(node.Signal, sig)
		}
	case sig == syscall.SIGCONT:
		s.suspension.cancel()
		s.signalRanks(node.Signal, sig)
	case !endsJob(sig):
		s.signalRanks(node.Signal, sig)
	case e.phase < terminating:
		if e.cause == nil {
			failure := interruption(sig)
			e.cause = &cause{code: failure.Code, reason: failure.Text, certainty: certain, rank: NoRank}
		}
		e.interrupted = true
		s.terminate(sig)
	default: // The user insists.
		e.interrupted = true
		s.escalate()
	}
}

func (s *supervisor) terminate(sig syscall.Signal) {
	s.signalRanks(node.Stop, sig)
	for _, w := range s.preparing {
		w.callOff()
	}
	s.ending.phase, s.ending.next = terminating, time.After(s.job.Settings.KillGrace)
}

// escalate begins the next phase.
func (s *supervisor) escalate() {
	switch e := &s.ending; {
	case e.phase < terminating:
		s.terminate(syscall.SIGTERM)
	case e.phase == terminating:
		s.signalRanks(node.Stop, syscall.SIGKILL)
		e.phase, e.next = killing, time.After(closeGrace)
		if e.interrupted && s.printer.blockedFor(readerGrace) {
			e.next = time.After(readerGrace)
		}
	case s.printer.recentlyBusy() && !e.interrupted: // The hosts only wait for whoever reads our output.
		e.next = time.After(closeGrace)
	default:
		s.abandon()
	}
}

func (s *supervisor) abandon() {
	var names []string
	for h := range s.runningHosts {
		names = append(names, h.name)
		h.link.Cut()
	}
	s.ending.cause.reason += "\ngave up waiting for the ranks on " + strings.Join(names, ", ") + " to end and their output to be read"
	s.ending.abandoned, s.running = true, 0
}

// sayLastWords writes what output is left, and why the job failed. It returns err without the text.
func (s *supervisor) sayLastWords(err error) error {
	if !s.ending.abandoned && !s.inTime(s.printer.finish) && err == nil {
		err = &Failure{timeoutCode, fmt.Sprintf("the job's output was still unread at its time limit of %v", s.job.Timeout)}
	}
	if err == nil {
		return nil
	}
	if text := err.Error(); text != "" {
		s.inTime(func() { s.printer.say("mpirun-go: " + text) })
	}
	return &Failure{Code: ExitCode(err)}
}

// inTime reports whether write returns before the launcher must end. Its reader may never read.
func (s *supervisor) inTime(write func()) bool {
	var late <-chan time.Time
	if s.ending.interrupted {
		late = time.After(readerGrace)
	} else if !s.deadline.IsZero() {
		late = time.After(max(readerGrace, time.Until(s.deadline)))
	}
	done := make(chan struct{})
	go func() {
		write()
		close(done)
	}()
	for {
		select {
		case <-done:
			return true
		case <-late:
			if s.printer.blockedFor(readerGrace / 2) {
				return false
			}
			late = time.After(readerGrace) // It is the machine that is slow, not the reader.
		}
	}
}

func (s *supervisor) signalRanks(kind node.CommandKind, sig syscall.Signal) {
	name := unix.SignalName(sig)
	if kind == node.Stop {
		s.ending.sent = append(s.ending.sent, name)
	}
	for h := range s.runningHosts {
		h.link.Do(node.Command{Kind: kind, Data: []byte(name)})
	}
}
