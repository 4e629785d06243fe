package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
	"github.com/ompi-go/ompi-go/internal/callsite"
	"github.com/ompi-go/ompi-go/internal/ft"
)

// finalizeTurn stands for Finalize, the first collective of no communicator.
var finalizeTurn = Turn{Count: 1}

// Where the messages of partitioned sends lie among a communicator's contexts.
const (
	HeaderContext    = 2
	PartitionContext = 3
)

// maxGroups bounds the communicators whose places go into a report.
const maxGroups = 4096

// State lists the waits of the goroutines that have left traces, and the other requests and messages.
func (s *Snapshot) State(traces []progress.Trace) State {
	d := &description{Snapshot: s, awaited: map[*Request]bool{}}
	for _, trace := range traces {
		d.addWaiter(trace)
	}
	for _, call := range s.FileCalls {
		if !call.Collective || len(traces) == 0 { // or else it most likely waits for other ranks, and has a line
			d.waits.Add(Text("in " + call.Call + " on " + s.label(call.Comm) + ", waiting for the file system"))
		}
	}
	var pending Tally
	for _, r := range s.Requests {
		if r.DoneAt != nil {
			d.addWait("on the Done channel of ", s.requestLine(r), s.Sites.Of(r.DoneAt, 0))
		} else if !d.awaited[r] {
			pending.Add(s.requestLine(r))
		}
	}
	state := State{Waits: d.waits.Lines(), Pending: pending.Lines(), Unmatched: s.unmatched(true), Locks: s.locks()}
	if state.Entered = []Turn{finalizeTurn}; s.Open {
		state.Entered[0] = Turn{}
	}
	for _, c := range s.Comms[:min(len(s.Comms), maxGroups)] {
		state.Entered = append(state.Entered, c.turn())
	}
	return state
}

// Leftovers returns a warning for what is unfinished once all ranks have called Finalize.
func (s *Snapshot) Leftovers() []string {
	warnings := slices.Clone(s.Unseen)
	for _, line := range s.unmatched(false) {
		warnings = append(warnings, "a message that was never received: "+line.String())
	}
	var pending Tally
	for _, r := range s.Requests {
		if r.Comm != nil && s.Unwanted(r.Comm.Context) {
			continue
		}
		line := s.requestLine(r)
		line.Turn = nil
		pending.Add(line)
	}
	for _, line := range pending.Lines() {
		warnings = append(warnings, "a request that was never completed: "+line.String())
	}
	return warnings
}

// description is a State in the making.
type description struct {
	*Snapshot
	awaited map[*Request]bool
	waits   Tally
}

func (d *description) addWait(prefix string, line Line, site callsite.Site) {
	line.Before, line.After = prefix+line.Before, line.After+site.Place
	d.waits.Add(line)
}

func (d *description) addWaiter(trace progress.Trace) {
	site := d.Sites.Of(trace.Callers, trace.Foreign)
	if trace.Event == nil {
		d.addPoller(site)
		return
	}
	if wait, ok := trace.Condition.(*onesided.Wait); ok {
		d.addWindowWait("in ", wait, site)
		return
	}
	found := false
	for _, r := range d.Requests {
		switch {
		case trace.Event == r.Event:
			line := d.requestLine(r)
			if site.Place != "" { // the application may have called RecvValue, say, and never Mprobe
				line.Before = strings.Replace(line.Before, r.Call, site.Call, 1)
			}
			d.addWait("in ", line, site)
		case slices.Contains(r.Watchers, trace.Event):
			d.addWait("in "+site.Call+" for ", d.requestLine(r), site)
		default:
			continue
		}
		found, d.awaited[r] = true, true
	}
	if found {
		return
	}
	line := Text(site.Call)
	if site.Call == "Finalize" {
		line.Turn = &finalizeTurn
	} else if c := d.blockedAt(trace.Event); c != nil {
		line = d.collectiveLine(c, site.Call, c.turn())
	}
	d.addWait("in ", line, site)
}

// addPoller is for a loop of probes or tests. Any request may be the one that it tests.
func (d *description) addPoller(site callsite.Site) {
	if site.Call == "Win.Test" {
		d.addWindowPoller(site)
		return
	}
	if p := d.Probe; p != nil && (site.Call == "Iprobe" || site.Call == "Improbe") {
		d.addWait("polling with ", d.receiveLine(p.Comm, site.Call, p.Envelope), site)
		return
	}
	for _, r := range d.Requests {
		if r.Event == nil {
			d.awaited[r] = true
			d.addWait("polling with "+site.Call+" for ", d.requestLine(r), site)
		}
	}
}

// blockedAt returns the communicator of the blocking collective that waits for an event.
// A direct algorithm has no event of its own, so it is known only if there is just one.
func (s *Snapshot) blockedAt(event *progress.Event) *Comm {
	var direct []*Comm
	for _, c := range s.Comms {
		if c.Collectives == nil {
			continue
		}
		switch blocked, on := c.Collectives.Blocked(); {
		case on == event:
			return c
		case blocked && on == nil:
			direct = append(direct, c)
		}
	}
	if len(direct) != 1 {
		return nil
	}
	return direct[0]
}

// unmatched lists the application's messages that wait for a receive, and perhaps the library's own.
func (s *Snapshot) unmatched(own bool) []Line {
	const contextsPerComm = ft.ContextStep / 2 // the others are those of its shadow
	var tally Tally
	for m := range s.Messages {
		if m.Context < ft.ContextStep || s.Unwanted(m.Context) { // the job's own, or about to be withdrawn
			continue
		}
		c := s.commOf(m.Context - m.Context%ft.ContextStep)
		line := Line{Before: fmt.Sprintf("%d bytes from ", m.Bytes), Peer: m.Peer}
		switch {
		case m.Context == c.Context:
			line.After = envelopeText(m.Tag, s.label(c), m.Source, m.Peer)
		case m.Context == c.Context+PartitionContext:
			line.After = ", a partition, on " + s.label(c)
		case own && m.Context == c.Context+HeaderContext:
			line = Line{Before: "a PsendInit from ", Peer: m.Peer, After: envelopeText(m.Tag, s.label(c), m.Source, m.Peer)}
		case own && !collective.IsCheck(m.Context%contextsPerComm):
			line.After = ", for a collective on " + s.label(c)
		default:
			continue
		}
		tally.Add(line)
	}
	return tally.Lines()
}

// commOf returns a communicator with no name if the rank has freed that of the context, or has yet to make it.
func (s *Snapshot) commOf(context uint64) *Comm {
	if i := slices.IndexFunc(s.Comms, func(c *Comm) bool { return c.Context == context }); i >= 0 {
		return s.Comms[i]
	}
	return &Comm{Context: context}
}
