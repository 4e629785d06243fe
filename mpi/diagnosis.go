package mpi

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
	"github.com/ompi-go/ompi-go/internal/diagnose"
)

// What a session says in reports. All that this file does needs the lock.

// clues are what a session keeps for reports alone.
type clues struct {
	channels uint64 // how many Done has made

	// The last probe that found nothing, and the engine's activity then.
	probe    pml.Envelope
	prober   *Comm
	probedAt uint64
}

// makeChannel is for Done, whose caller may wait where the engine cannot see it.
func (o *operation) makeChannel() {
	o.done = make(chan struct{})
	o.session.clues.channels++
	runtime.Callers(2, o.doneAt[:])
}

// missedProbe notes a probe that found nothing, in case it is part of a loop.
func (c *Comm) missedProbe(envelope pml.Envelope) {
	s := c.session
	s.clues.probe, s.clues.prober, s.clues.probedAt = envelope, c, s.instance.Waits.Activity()
}

func (v *view) Channels() (made uint64, open bool) {
	return v.clues.channels, slices.ContainsFunc(v.operations.all, func(o *operation) bool { return o.done != nil && !o.isAlarm() })
}

// isAlarm tells the receive that Threads keeps posted, for which nobody waits.
func (o *operation) isAlarm() bool {
	return o.comm != nil && o.comm.context%contextStep == alarmContext
}

// finalizeTurn stands for Finalize, the first collective of no communicator.
var finalizeTurn = diagnose.Turn{Count: 1}

// maxGroups bounds the communicators whose places go into a report.
const maxGroups = 4096

func (v *view) Describe(traces []progress.Trace) diagnose.State {
	d := v.newDescription()
	for _, trace := range traces {
		d.addWaiter(trace)
	}
	var pending diagnose.Tally
	for _, o := range d.operations {
		if o.done != nil {
			d.addWait("on the Done channel of ", d.operation(o), diagnose.SiteOf(o.doneAt[:]))
		} else if !d.awaited[o] {
			pending.Add(d.operation(o))
		}
	}
	state := diagnose.State{Waits: d.waits.Lines(), Pending: pending.Lines(), Unmatched: d.unmatched(true), Locks: d.locks()}
	state.Entered = []diagnose.Turn{{}}
	if !slices.ContainsFunc(v.siblings(), (*Session).ok) {
		state.Entered[0] = finalizeTurn
	}
	for _, c := range d.comms[:min(len(d.comms), maxGroups)] {
		state.Entered = append(state.Entered, c.turn())
	}
	return state
}

func (v *view) Leftovers() (warnings []string) {
	if len(v.instance.Lost()) > 0 {
		return nil // a failure leaves much behind, and is the thing to report
	}
	for _, s := range v.siblings() {
		warnings = append(warnings, s.unseen.warnings()...)
	}
	d := v.newDescription()
	for _, line := range d.unmatched(false) {
		warnings = append(warnings, "a message that was never received: "+line.String())
	}
	var pending diagnose.Tally
	for _, o := range d.operations {
		if o.comm != nil && v.instance.Unwanted(o.comm.context) {
			continue
		}
		line := d.operation(o)
		line.Turn = nil
		pending.Add(line)
	}
	for _, line := range pending.Lines() {
		warnings = append(warnings, "a request that was never completed: "+line.String())
	}
	return warnings
}

// description is a rank's state in the making.
type description struct {
	*view
	comms      []*Comm
	operations []*operation
	awaited    map[*operation]bool
	waits      diagnose.Tally
}

func (v *view) newDescription() *description {
	d := &description{view: v, awaited: map[*operation]bool{}}
	for _, s := range v.siblings() {
		d.operations = append(d.operations, slices.DeleteFunc(s.operations.active(), (*operation).isAlarm)...)
		d.comms = slices.AppendSeq(d.comms, s.comms.all)
		if s.clues.probedAt > d.clues.probedAt {
			d.view = (*view)(s) // for the latest probe
		}
	}
	return d
}

func (d *description) addWait(prefix string, line diagnose.Line, site diagnose.Site) {
	line.Before, line.After = prefix+line.Before, line.After+site.Place
	d.waits.Add(line)
}

func (d *description) addWaiter(trace progress.Trace) {
	site := diagnose.SiteOf(trace.Callers)
	if trace.Event == nil {
		d.addPoller(site)
		return
	}
	if wait, ok := trace.Condition.(*onesided.Wait); ok {
		d.addWindowWait("in ", wait, site)
		return
	}
	found := false
	for _, o := range d.operations {
		switch {
		case trace.Event == &o.event:
			line := d.operation(o)
			if site.Place != "" { // the application may have called RecvValue, say, and never Mprobe
				line.Before = strings.Replace(line.Before, o.call, site.Call, 1)
			}
			d.addWait("in ", line, site)
		case slices.Contains(o.watchers, trace.Event):
			d.addWait("in "+site.Call+" for ", d.operation(o), site)
		default:
			continue
		}
		found, d.awaited[o] = true, true
	}
	if found {
		return
	}
	line := diagnose.Text(site.Call)
	if site.Call == "Finalize" {
		line.Turn = &finalizeTurn
	} else if c := d.blockedAt(trace.Event); c != nil {
		line = c.collectiveLine(site.Call, c.turn())
	}
	d.addWait("in ", line, site)
}

// addPoller is for a loop of probes or tests. Any request may be the one that it tests.
func (d *description) addPoller(site diagnose.Site) {
	if site.Call == "Win.Test" {
		d.addWindowPoller(site)
		return
	}
	if c := &d.clues; c.prober != nil && c.probedAt == d.instance.Waits.Activity() && (site.Call == "Iprobe" || site.Call == "Improbe") {
		d.addWait("polling with ", c.prober.receiveLine(site.Call, c.probe), site)
		return
	}
	for _, o := range d.operations {
		if o.slab != nil {
			d.awaited[o] = true
			d.addWait("polling with "+site.Call+" for ", d.operation(o), site)
		}
	}
}

// blockedAt returns the communicator of the blocking collective that waits for an event.
// A direct algorithm has no event of its own, so it is known only if there is just one.
func (d *description) blockedAt(event *progress.Event) *Comm {
	var direct []*Comm
	for _, c := range d.comms {
		if c.stack == nil {
			continue
		}
		switch blocked, on := c.stack.Blocked(); {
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

func (d *description) operation(o *operation) diagnose.Line {
	switch c := o.comm; {
	case c != nil && o.Sending:
		return c.peerLine(fmt.Sprintf("%s of %d bytes to ", o.call, o.Data.Len()), o.Dest, o.Tag)
	case c != nil:
		return c.receiveLine(o.call, o.Envelope)
	}
	for _, c := range d.comms {
		if c.stack == nil {
			continue
		}
		if count, running := c.stack.Running(o); running {
			return c.collectiveLine(o.call, diagnose.Turn{Group: c.turn().Group, Count: count})
		}
	}
	return d.accessLine(o)
}

// unmatched lists the application's messages that wait for a receive, and perhaps the library's own.
func (d *description) unmatched(own bool) []diagnose.Line {
	var tally diagnose.Tally
	for m := range d.pml.Unmatched() {
		if m.Context < contextStep || d.instance.Unwanted(m.Context) { // the job's own, or about to be withdrawn
			continue
		}
		context := m.Context - m.Context%contextStep
		label := d.contextLabel(context)
		if i := slices.IndexFunc(d.comms, func(c *Comm) bool { return c.context == context }); i >= 0 {
			label = d.comms[i].label()
		}
		line := diagnose.Line{Before: fmt.Sprintf("%d bytes from ", m.Bytes), Peer: m.Peer}
		switch {
		case m.Context == context:
			line.After = envelopeText(m.Tag, label, m.Source, m.Peer)
		case own && !collective.IsCheck(m.Context%contextsPerComm):
			line.After = ", for a collective on " + label
		default:
			continue
		}
		tally.Add(line)
	}
	return tally.Lines()
}

func (c *Comm) receiveLine(call string, e pml.Envelope) diagnose.Line {
	if e.Source == pml.Any {
		return diagnose.Text(call + " from any rank" + envelopeText(e.Tag, c.label(), pml.Any, pml.Any))
	}
	return c.peerLine(call+" from ", e.Source, e.Tag)
}

func (c *Comm) peerLine(before string, peer, tag int32) diagnose.Line {
	proc := c.peers.Proc(int(peer))
	return diagnose.Line{Before: before, Peer: proc, After: envelopeText(tag, c.label(), peer, proc)}
}

// envelopeText follows the name of a process, which has the given rank in the communicator.
func envelopeText(tag int32, comm string, rank int32, proc int) string {
	text := fmt.Sprintf(", tag %d, on %s", tag, comm)
	if tag == pml.Any {
		text = ", any tag, on " + comm
	}
	if int(rank) != proc {
		text += fmt.Sprintf(" (where that is rank %d)", rank)
	}
	return text
}

func (c *Comm) collectiveLine(call string, turn diagnose.Turn) diagnose.Line {
	line := diagnose.Text(call + " on " + c.label())
	if turn.Count > 0 { // the start of a persistent one has no place in the order
		line.Turn = &turn
	}
	return line
}

// turn returns the last collective that this rank has entered on c.
func (c *Comm) turn() diagnose.Turn {
	turn := diagnose.Turn{Group: diagnose.Group{Context: c.context, First: min(c.members.Proc(0), c.peers.Proc(0))}}
	if c.stack != nil {
		turn.Count = c.stack.Entered()
	}
	return turn
}

func (c *Comm) label() string {
	switch {
	case c.windowOf != 0:
		return c.windowLabel()
	case c.name == "":
		return (*view)(c.session).contextLabel(c.context)
	case c == c.session.world || c == c.session.self:
		return fmt.Sprintf("%.64s", c.name)
	}
	return fmt.Sprintf("%.64q", c.name)
}

// contextLabel names a communicator in the same way on all its ranks.
func (v *view) contextLabel(context uint64) string {
	return "communicator " + strconv.FormatInt(v.instance.Contexts.Number(context), 10)
}
