package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/rte"
)

// selection answers --select, as rank 0 of a job sees it.
type selection struct {
	Ranks int            `json:"ranks"`
	Nodes int            `json:"nodes"`
	Hosts int            `json:"hosts"`
	RTE   *decision      `json:"rte,omitempty"` // nil without a launcher
	PML   decision       `json:"pml"`
	BTL   []decision     `json:"btl"`
	Coll  []collDecision `json:"coll"`
}

// decision is the component that was chosen for something, and why no other was.
type decision struct {
	For    string  `json:"for"`
	Chosen string  `json:"chosen"` // empty if none can serve
	Lost   []loser `json:"lost"`
}

type loser struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// selection joins the launcher's job if there is one, and otherwise runs a trial.
func (c *command) selection() (report, error) {
	var found report
	rank := func(opts core.Options) error {
		s, err := takePart(opts)
		if s != nil {
			found = s
		}
		return err
	}
	var err error
	switch launched := rte.Launched(c.sources.Environ); {
	case launched && c.ranks != 0:
		err = errors.New("-n does not apply under a launcher, which sets the number of ranks")
	case launched:
		err = rank(core.Options{Sources: &c.sources, Logs: c.stderr})
	default:
		var config *core.Config
		if config, err = c.configure(); err == nil {
			err = trial(cmp.Or(c.ranks, trialRanks), rankSources(config, c.sources.Environ), c.stderr, rank)
		}
	}
	return found, err
}

// takePart is one rank of the job. Rank 0 speaks for all: another that failed
// for want of a BTL would have the launcher end the job before the report is out.
func takePart(opts core.Options) (*selection, error) {
	j, err := core.Start(opts)
	switch {
	case err != nil && opts.World == nil:
		j.Abort(1, err) // so that the launcher reports it once
	case err != nil:
		opts.World.Abort(err)
		_ = j.Abandon() // the first error is the one that matters
		return nil, err
	}
	var s *selection
	if j.Rank == 0 {
		s = inspect(j)
		err = s.unserved()
	}
	// Nobody leaves while another is still starting or being inspected. Only a
	// launcher needs an orderly end, for which the ranks would have to connect.
	if err = cmp.Or(j.Fence(), err); err != nil || opts.World != nil {
		_ = j.Abandon()
		return s, err
	}
	if err := j.Finalize(nil); j.Rank == 0 {
		return s, err
	}
	return nil, nil
}

func inspect(j *core.Instance) *selection {
	j.Progress.Lock()
	defer j.Progress.Unlock()
	s := &selection{Ranks: j.Size, Nodes: j.Topology.Nodes(), Hosts: j.Topology.Hosts()}
	if offered := j.RTEs.Usable(); len(offered) > 0 {
		s.RTE = new(decide("joining the job", j.RTEs.Statuses(), nil, offered[0].Name))
	}
	s.PML = decide("all ranks", j.PMLs.Statuses(), nil, j.PMLNames...)
	s.BTL, s.Coll = chooseBTLs(j), chooseColls(j)
	return s
}

// decide gives each component that was not chosen its reason. Refusals are the
// words of those that were asked, as "name: reason".
func decide(subject string, statuses []registry.Status, refusals []string, chosen ...string) decision {
	d := decision{For: subject, Chosen: strings.Join(chosen, " over "), Lost: []loser{}}
	var best registry.Status
	for _, s := range statuses { // best first
		refusal := slices.IndexFunc(refusals, func(r string) bool { return strings.HasPrefix(r, s.Name+": ") })
		reason := s.Reason
		switch {
		case slices.Contains(chosen, s.Name):
			best = s
			continue
		case !s.Open:
		case refusal >= 0:
			reason = strings.TrimPrefix(refusals[refusal], s.Name+": ")
		case best.Name == "":
			reason = "the choice ended in an error"
		case s.Priority == best.Priority:
			reason = fmt.Sprintf("it has the same priority as %s (%d), whose name comes first", best.Name, s.Priority)
		default:
			reason = fmt.Sprintf("its priority is below %s's (%d < %d)", best.Name, s.Priority, best.Priority)
		}
		d.Lost = append(d.Lost, loser{s.Name, reason})
	}
	return d
}

// chooseBTLs asks for a link to one peer on each node, and keeps the answers that differ.
func chooseBTLs(j *core.Instance) []decision {
	var decisions []decision
	asked, answered := map[int]bool{}, map[string]bool{}
	for peer := range j.Size {
		kind, node := "itself", j.Topology.Node(peer)
		switch {
		case peer == j.Rank:
		case asked[node]:
			continue
		case j.Topology.IsLocal(peer):
			kind = "a rank on its node"
		case j.Topology.Host(peer) == j.Topology.Host(j.Rank):
			kind = "a rank on another virtual node"
		default:
			kind = "a rank on another host"
		}
		asked[node] = peer != j.Rank
		name, refusals := j.Router.Choice(peer)
		if !answered[kind+name] {
			answered[kind+name] = true
			decisions = append(decisions, decide(fmt.Sprintf("%s (rank %d)", kind, peer), j.BTLs.Statuses(), refusals, name))
		}
	}
	return decisions
}

// unserved returns an error if a job with these choices could not work.
func (s *selection) unserved() error {
	for _, d := range s.BTL {
		if d.Chosen == "" {
			return fmt.Errorf("no BTL reaches %s", d.For)
		}
	}
	for _, d := range s.Coll {
		if d.err != nil {
			return d.err
		}
	}
	return nil
}

func (s *selection) writeText(w *bytes.Buffer) {
	fmt.Fprintf(w, "Choices of rank 0 (ranks %d, nodes %d, hosts %d)\n", s.Ranks, s.Nodes, s.Hosts)
	if s.RTE != nil {
		writeDecisions(w, "rte", *s.RTE)
	}
	writeDecisions(w, "pml", s.PML)
	writeDecisions(w, "btl", s.BTL...)
	writeColls(w, s.Coll)
}

func writeDecisions(w *bytes.Buffer, framework string, decisions ...decision) {
	w.WriteString("\n")
	for _, d := range decisions {
		fmt.Fprintf(w, "%s for %s: %s\n", framework, d.For, cmp.Or(d.Chosen, "none"))
		for _, l := range d.Lost {
			fmt.Fprintf(w, "    not %s: %s\n", l.Name, l.Reason)
		}
	}
}
