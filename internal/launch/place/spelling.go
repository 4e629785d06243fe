package place

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/internal/hw"
)

// parts are Open MPI's names for the parts of a host.
const parts = "hwthread core l1cache l2cache l3cache numa die package socket"

// A draft is a policy whose file is still to be read.
type draft struct {
	Policy
	listed string // "rankfile" or "seq"
	file   string
}

func (d Directives) parse() (draft, error) {
	p := draft{Policy: Policy{
		PerHost: d.PerHost, Width: d.Width, Oversubscribe: d.Oversubscribe, NoLocal: d.NoLocal, HWThreads: d.HWThreads, Inherit: d.Inherit,
		Rounds: d.Rounds, Resumes: d.Resumes,
	}}
	if d.Rankfile != "" {
		p.listed, p.file = "rankfile", d.Rankfile
	}
	for _, directive := range []struct {
		text string
		read func(string) error
	}{{d.CPUSet, p.confine}, {d.MapBy, p.mapBy}, {d.RankBy, p.rankBy}, {d.BindTo, p.bindTo}, {d.DefaultSlots, p.countSlots}} {
		if directive.text != "" {
			if err := directive.read(directive.text); err != nil {
				return p, err
			}
		}
	}
	return p, nil
}

// Complete returns the one of the choices, which spaces separate, that word is or begins. Case does not matter.
func Complete(word, choices string) (string, error) {
	all, start := strings.Fields(choices), strings.ToLower(word)
	if slices.Contains(all, start) {
		return start, nil
	}
	if found := slices.DeleteFunc(slices.Clone(all), func(c string) bool { return !strings.HasPrefix(c, start) }); len(found) == 1 {
		return found[0], nil
	}
	return "", fmt.Errorf("%.40q is none of %s and %s", word, strings.Join(all[:len(all)-1], ", "), all[len(all)-1])
}

// words splits a policy at colons, and as Open MPI 4 does at commas. A list of CPUs and a path keep theirs.
func words(text string) (all []string) {
	for word := range strings.SplitSeq(text, ":") {
		if name, _, _ := strings.Cut(strings.ToLower(word), "="); name == "pe-list" || name == "file" {
			all = append(all, word)
		} else {
			all = append(all, strings.Split(word, ",")...)
		}
	}
	return append(all[:1], slices.DeleteFunc(all[1:], func(word string) bool { return word == "" })...)
}

// partOf returns "" for a name that is not one of parts.
func partOf(name string) hw.Level {
	if level, ok := hw.ParseLevel(name); ok {
		return level
	}
	return ""
}

func partName(level hw.Level) string {
	if level == hw.NUMA {
		return "numa"
	}
	return string(level)
}

func (p *draft) confine(list string) (err error) {
	p.CPUs, err = hw.ParseList(list)
	return err
}

func (p *draft) mapBy(text string) (err error) {
	all := words(text)
	name, list, _ := strings.Cut(all[0], "=")
	if name != "" {
		if name, err = Complete(name, "slot node "+parts+" board ppr pe-list rankfile seq"); err != nil {
			return err
		}
	}
	modifiers := all[1:]
	switch name {
	case "pe-list":
		err = p.confine(list)
	case "ppr":
		if len(modifiers) < 2 {
			return errors.New("ppr needs a number and a part, as in ppr:2:package")
		}
		err, modifiers = p.perResource(modifiers[0], modifiers[1]), modifiers[2:]
	case "rankfile", "seq":
		p.listed = name
	default:
		p.BySlot, p.ByNode, p.Part = name == "slot" || name == "board", name == "node", partOf(name)
	}
	if list != "" && name != "pe-list" {
		return fmt.Errorf("%.40q takes no value; a modifier follows a colon, as in slot:PE=2", name)
	}
	for _, modifier := range modifiers {
		err = cmp.Or(err, p.modify(modifier))
	}
	return err
}

func (p *draft) perResource(count, resource string) error {
	n, err := ParseCount(count)
	if err != nil {
		return fmt.Errorf("ppr: %w", err)
	}
	if resource, err = Complete(resource, "node "+parts+" board"); err != nil {
		return fmt.Errorf("ppr: %w", err)
	}
	if p.PerHost != 0 && (p.PerHost != n || partOf(resource) != "") {
		return fmt.Errorf("%d ranks on each host and ppr:%d:%s disagree", p.PerHost, n, resource)
	}
	if p.Part = partOf(resource); p.Part == "" {
		p.PerHost = n
	} else {
		p.PerPart = n
	}
	return nil
}

func (p *draft) modify(modifier string) error {
	name, value, _ := strings.Cut(modifier, "=")
	name, err := Complete(name, "pe span oversubscribe nooversubscribe nolocal hwtcpus corecpus inherit noinherit ordered file")
	switch name {
	case "":
		return fmt.Errorf("the modifier %w", err)
	case "pe":
		if p.Width, err = ParseCount(value); err != nil {
			return fmt.Errorf("PE: %w", err)
		}
	case "span":
		p.Span = true
	case "oversubscribe":
		p.Oversubscribe = Allowed
	case "nooversubscribe":
		p.Oversubscribe = Refused
	case "nolocal":
		p.NoLocal = true
	case "hwtcpus", "corecpus":
		p.HWThreads = name == "hwtcpus"
	case "inherit", "noinherit":
		p.Inherit = name == "inherit"
	case "ordered":
		p.Ordered = true
	case "file":
		p.file = value
	}
	return nil
}

// rankBy takes Open MPI 5's orders, and the parts that 4 ranks by.
func (p *draft) rankBy(text string) error {
	all := words(text)
	name, err := Complete(all[0], "slot node fill span "+parts+" board")
	switch part := partOf(name); {
	case name == "board":
		p.Ranking = Ranking{Order: BySlot}
	case part == "":
		p.Ranking = Ranking{Order: Order(name)}
	default:
		p.Ranking = Ranking{Order: Turns, Part: part}
	}
	for _, modifier := range all[1:] {
		order, bad := Complete(modifier, "fill span")
		if err = cmp.Or(err, bad); p.Ranking.Part != "" {
			p.Ranking.Order = Order(order)
		}
	}
	return err
}

func (p *draft) bindTo(text string) error {
	if sets, ok := strings.CutPrefix(text, "user:"); ok {
		return p.bindToSets(sets)
	}
	all := words(text)
	if strings.EqualFold(all[0], "cpulist") {
		all[0] = "cpu-list"
	}
	name, err := Complete(cmp.Or(all[0], "none"), "none "+parts+" board machine cpu-list rr")
	if err != nil {
		return err
	}
	p.Binding = Binding{Given: all[0] != "" && name != "cpu-list", To: partOf(name), InTurn: name == "rr"}
	for _, modifier := range all[1:] {
		if n, err := ParseCount(modifier); err == nil && (p.Binding.To == hw.Core || p.Binding.To == hw.HWThread) {
			p.Width = n // Hydra's core:N
			continue
		}
		switch modifier, err = Complete(modifier, "overload-allowed no-overload if-supported ordered"); modifier {
		case "":
			return fmt.Errorf("the modifier %w", err)
		case "overload-allowed", "no-overload":
			p.Binding.Overload = modifier == "overload-allowed"
		case "if-supported":
			p.Binding.IfSupported = true
		case "ordered":
			p.Ordered = true
		}
	}
	return nil
}

// bindToSets reads Hydra's "0+2,4-7": a comma leads to the next rank's CPUs.
func (p *draft) bindToSets(text string) error {
	p.Binding = Binding{Given: true}
	for set := range strings.SplitSeq(strings.TrimSuffix(text, ","), ",") {
		cpus, err := hw.ParseList(strings.ReplaceAll(set, "+", ","))
		if err != nil {
			return fmt.Errorf("%.40q is no set of CPUs, as in user:0+2,4-7", set)
		}
		p.Binding.Sets = append(p.Binding.Sets, cpus)
	}
	return nil
}

func (p *draft) countSlots(text string) error {
	if n, err := ParseCount(text); err == nil {
		p.Slots.N = n
		return nil
	}
	name, err := Complete(text, "hwthreads cores numas packages sockets")
	if err != nil {
		return fmt.Errorf("%w, nor a number", err)
	}
	p.Slots.Part = partOf(strings.TrimSuffix(name, "s"))
	return nil
}
