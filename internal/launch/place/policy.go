package place

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ompi-go/ompi-go/internal/hw"
)

// A Policy says how a program's ranks are mapped to hosts and their parts, numbered, and bound.
// The zero Policy fills each host's slots in turn, and leaves the ranks unbound.
type Policy struct {
	BySlot  bool     // fill each host in turn, even if Binding names a part
	ByNode  bool     // deal ranks to the hosts one at a time
	Part    hw.Level // when set, deal a host's ranks to its parts of this kind
	Span    bool     // deal to the parts of all hosts, as if they were one
	PerHost int      // when set, each host takes this many, whatever its slots
	PerPart int      // likewise, for each Part
	Rounds  bool     // once each host has PerHost ranks, any that are left go round again
	Resumes bool     // the round is that which earlier programs began
	Pins    []Pin    // when set, where each rank of the job goes

	Width     int   // the CPUs that a rank takes; 0 means 1, and asks for no binding
	HWThreads bool  // a CPU is a hardware thread, and not a core
	CPUs      []int // when set, the only ones to use on each host, by their logical numbers
	Ordered   bool  // each rank takes the next of CPUs

	Oversubscribe Permission
	NoLocal       bool  // keep off the launcher's host
	Inherit       bool  // spawned jobs are placed alike
	Slots         Slots // of a host that has no count

	Ranking Ranking
	Binding Binding
}

// Permission is what the user has said of more ranks than slots.
type Permission int8

// The permissions. Unless it is refused, a job may have more ranks than slots.
const (
	Unsaid Permission = iota
	Allowed
	Refused
)

// Slots says how many slots a host has: N, or one for each of its parts of a kind. The zero Slots is one for each CPU.
type Slots struct {
	N    int
	Part hw.Level
}

// A Ranking is the order in which mapped processes get their ranks.
type Ranking struct {
	Order Order
	Part  hw.Level // what Turns, Fill and Span go by; "" is the part that was mapped to
}

// An Order is one way of ranking.
type Order string

// The orders.
const (
	AsMapped Order = ""      // whichever follows the mapping
	BySlot   Order = "slot"  // host by host
	ByNode   Order = "node"  // one from each host in turn
	Turns    Order = "turns" // host by host, one from each part in turn
	Fill     Order = "fill"  // part by part
	Span     Order = "span"  // one from each part of all hosts in turn
	ByRound  Order = "round" // as they were dealt
)

// A Binding is what --bind-to says.
type Binding struct {
	Given       bool
	To          hw.Level // "" is none
	Overload    bool     // ranks may share a CPU
	IfSupported bool     // a host that cannot bind runs them unbound

	// Hydra's bindings, which go by the system's numbers of CPUs and by no part.
	Sets   [][]int // when set, the CPUs of a host's first rank, of its second, and so on
	InTurn bool    // each rank takes the next CPU
}

func (b Binding) byNumbers() bool { return b.Sets != nil || b.InTurn }

// Directives are a policy as options and parameters spell it. An empty field says nothing.
type Directives struct {
	MapBy, RankBy, BindTo string
	CPUSet, Rankfile      string
	DefaultSlots          string
	PerHost, Width        int
	Oversubscribe         Permission

	NoLocal, HWThreads, Inherit bool
	Rounds, Resumes             bool // as in a Policy
	Physical                    bool // a rankfile has the system's numbers of CPUs
}

// Over returns d, completed from weaker directives. A mapping replaces a weaker one whole, unless it has only modifiers.
func (d Directives) Over(weaker Directives) Directives {
	if onlyModifiers := d.MapBy == "" || d.MapBy[0] == ':'; onlyModifiers && d.PerHost == 0 && d.Rankfile == "" {
		d.MapBy, d.PerHost, d.Rankfile = weaker.MapBy+d.asModifiers()+d.MapBy, weaker.PerHost, weaker.Rankfile
		d.Rounds, d.Resumes = weaker.Rounds, weaker.Rounds // Rounds that are inherited go on from the earlier programs'.
	}
	d.RankBy, d.BindTo, d.CPUSet = cmp.Or(d.RankBy, weaker.RankBy), cmp.Or(d.BindTo, weaker.BindTo), cmp.Or(d.CPUSet, weaker.CPUSet)
	d.DefaultSlots, d.Width = cmp.Or(d.DefaultSlots, weaker.DefaultSlots), cmp.Or(d.Width, weaker.Width)
	d.Oversubscribe = cmp.Or(d.Oversubscribe, weaker.Oversubscribe)
	d.NoLocal, d.HWThreads = d.NoLocal || weaker.NoLocal, d.HWThreads || weaker.HWThreads
	d.Inherit, d.Physical = d.Inherit || weaker.Inherit, d.Physical || weaker.Physical
	return d
}

// asModifiers spells those directives that must have the last word over a weaker mapping's modifiers.
func (d Directives) asModifiers() string {
	text := map[Permission]string{Allowed: ":oversubscribe", Refused: ":nooversubscribe"}[d.Oversubscribe]
	if d.Width > 0 {
		text += fmt.Sprint(":pe=", d.Width)
	}
	return text
}

// Check reports what is wrong with the directives' own words. It reads no file.
func (d Directives) Check() error {
	_, err := d.parse()
	return err
}

// Policy reads the directives, and the file that they may name. The mapping "seq" follows mentions, unless it names a file.
func (d Directives) Policy(mentions []Host) (Policy, error) {
	p, err := d.parse()
	switch {
	case err != nil:
	case p.Ordered && p.CPUs == nil:
		err = errors.New("ORDERED needs a list of CPUs, from --cpu-set or pe-list")
	case p.listed == "rankfile" && p.file == "":
		err = errors.New("mapping by rankfile needs the file: rankfile:FILE=PATH")
	case p.listed == "rankfile":
		p.Pins, err = ReadRankfile(p.file, d.Physical)
	case p.listed == "seq":
		p.Pins, err = sequence(p.file, mentions)
	case p.file != "":
		err = errors.New("FILE= is only for mapping by rankfile or seq")
	}
	return p.Policy, err
}

// ForSpawning returns the policy of the jobs that one with p spawns: that of the parameters, unless
// they inherit p. Either way they keep to its hosts and CPUs, and have no pins.
func (p Policy) ForSpawning(parameters Directives) Policy {
	defaults, _ := parameters.parse() // checked where they are declared
	child := defaults.Policy
	if p.Inherit {
		child = p
	}
	child.Pins, child.Oversubscribe, child.NoLocal = nil, cmp.Or(p.Oversubscribe, child.Oversubscribe), p.NoLocal || child.NoLocal
	if p.CPUs != nil {
		child.CPUs, child.HWThreads = p.CPUs, p.unit() == hw.HWThread
	}
	child.Ordered = child.Ordered && child.CPUs != nil
	return child
}

// settled fills in what follows from the rest of p.
func (p Policy) settled() Policy {
	p.HWThreads = p.unit() == hw.HWThread
	if mapped := p.BySlot || p.ByNode || p.Part != "" || p.PerHost > 0 || p.Pins != nil || p.Ordered; !mapped && p.Width == 0 {
		p.Part = p.Binding.To
	}
	if p.Width > 1 && p.PerPart == 0 && (p.Part == hw.Core && !p.HWThreads || p.Part == hw.HWThread) {
		p.Part = "" // no such part has several CPUs
	}
	switch {
	case p.Binding.Given:
	case p.Width > 0 || p.Ordered:
		p.Binding.To = p.unit()
	default:
		p.Binding.To = p.Part
	}
	switch {
	case p.Ranking.Order != AsMapped:
	case p.ByNode:
		p.Ranking.Order = ByNode
	case p.Span:
		p.Ranking.Order = Span
	case p.Rounds:
		p.Ranking.Order = ByRound
	default:
		p.Ranking.Order = Fill
	}
	return p
}

// unit returns what counts as a CPU.
func (p Policy) unit() hw.Level {
	if p.HWThreads || p.Part == hw.HWThread || p.Binding.To == hw.HWThread {
		return hw.HWThread
	}
	return hw.Core
}

func (p Policy) width() int { return max(1, p.Width) }

// countsParts reports whether a host's parts decide how many ranks it takes.
func (p Policy) countsParts() bool {
	return p.PerPart > 0 || p.Span && p.Part != "" || p.Width > 0 || p.CPUs != nil
}

// usesParts reports whether they matter at all.
func (p Policy) usesParts() bool {
	return p.countsParts() || p.Part != "" || p.Binding.To != "" || p.Binding.byNumbers() || p.Ranking.Part != "" ||
		slices.ContainsFunc(p.Pins, func(pin Pin) bool { return pin.Slots != nil })
}

// Describe says in Open MPI's words what p comes to.
func (p Policy) Describe() string {
	p = p.settled()
	mapping := cmp.Or(partName(p.Part), "slot")
	switch {
	case p.Pins != nil:
		mapping = "rankfile"
	case p.PerPart > 0:
		mapping = fmt.Sprintf("ppr:%d:%s", p.PerPart, mapping)
	case p.PerHost > 0:
		mapping = fmt.Sprintf("ppr:%d:node", p.PerHost)
	case p.ByNode:
		mapping = "node"
	case p.Span:
		mapping += ":span"
	}
	if p.Width > 0 {
		mapping += fmt.Sprint(":pe=", p.Width)
	}
	ranking := string(p.Ranking.Order)
	switch {
	case p.Ranking.Order == Turns:
		ranking = partName(p.Ranking.Part)
	case p.Ranking.Part != "":
		ranking = partName(p.Ranking.Part) + ":" + ranking
	case p.Ranking.Order == Fill && p.Part == "":
		ranking = string(BySlot)
	}
	binding := cmp.Or(partName(p.Binding.To), "none")
	if p.Binding.byNumbers() {
		binding = "user"
	}
	text := fmt.Sprintf("Mapping policy: %s  Ranking policy: %s  Binding policy: %s", mapping, ranking, binding)
	if p.CPUs != nil {
		text += "  Cpu set: " + hw.FormatList(p.CPUs)
	}
	return text
}
